package experiment

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// WritePDF writes the plot of [Results.WritePlot] as PDF, with its fonts embedded.
func (r *Results) WritePDF(w io.Writer) error {
	return r.draw(w, func(width, height vg.Length) vg.CanvasWriterTo { return pdfCanvas{vgpdf.New(width, height)} })
}

// A pdfCanvas draws text that is not ASCII, such as ℓ, by its outlines. The
// library would write its bytes as if each were a character.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, text)
		return
	}
	for i, r := range text {
		c.Fill(outline(face, r, at.Add(vg.Point{X: face.Width(text[:i])})))
	}
}

// outline returns the glyph for r, or the font's mark for a missing one.
func outline(face font.Face, r rune, at vg.Point) (path vg.Path) {
	const em = 1024 // large, so that rounding to the font's grid does not show
	index, _ := face.Face.GlyphIndex(nil, r)
	segments, _ := face.Face.LoadGlyph(nil, index, fixed.I(em), nil)
	scale := face.Font.Size / vg.Length(fixed.I(em))
	for _, s := range segments {
		var p [3]vg.Point
		for i, arg := range s.Args {
			p[i] = at.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(scale))
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(p[0], p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
	}
	return path
}

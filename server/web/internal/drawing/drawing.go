// Package drawing turns a small directed graph into the shapes of an SVG picture.
// Gonum places the nodes, and this package routes the arrows between them.
package drawing

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"gonum.org/v1/gonum/spatial/r2"
)

// Lengths, in the units of the picture, whose text is 13 high.
const (
	radius     = 17
	headLength = 9
	// letterWidth is that of a monospaced character.
	letterWidth = 8
	// bend is how far an arrow's control point lies to its left, as a share of its
	// length. It parts the two arrows between a pair of nodes.
	bend = 0.16
)

// A Node is a circle.
type Node struct {
	// Label stands inside it, and Note beside it.
	Label, Note string
	// Double and Marked are for the page to render.
	Double, Marked bool
}

// An Edge is an arrow between two nodes, by their index. No two have the same ends.
type Edge struct {
	From, To int
	// Label is short, and Title is the whole.
	Label, Title string
	Marked       bool
}

// A Drawing has the shapes of a graph whose first node is its start.
type Drawing struct {
	// ViewBox and Width are those of the SVG element.
	ViewBox string
	Width   int
	Circles []Circle
	// Arrows has one for each edge, and then the one into the start.
	Arrows []Arrow
}

// A Circle is a node with the places of its centre and its note.
type Circle struct {
	Node
	At, NoteAt r2.Vec
}

// An Arrow is an edge with two SVG paths, and the place of its label.
type Arrow struct {
	Edge
	Shaft, Head string
	LabelAt     r2.Vec
}

// A pen draws, and remembers what is taken.
type pen struct {
	Drawing
	at []r2.Vec
	// taken has, for each node, the angles at which something leaves it.
	taken [][]float64
	// extent has points that the picture must contain.
	extent []r2.Vec
}

// Draw lays out a connected graph. It is legible up to a dozen nodes or so.
func Draw(nodes []Node, edges []Edge) *Drawing {
	p := &pen{at: place(len(nodes), edges), taken: make([][]float64, len(nodes))}
	for _, e := range edges {
		if e.From != e.To {
			p.arc(e)
		}
	}
	start := p.free(0)
	for _, e := range edges {
		if e.From == e.To {
			p.loop(e)
		}
	}
	tail := toward(p.at[0], start, 2.5*radius)
	p.arrow(Edge{}, tail, tail, tail, tail, toward(p.at[0], start, radius))
	for i, n := range nodes {
		c := Circle{Node: n, At: rounded(p.at[i])}
		if n.Note != "" {
			c.NoteAt = p.label(n.Note, p.at[i], p.free(i), radius)
		}
		p.Circles = append(p.Circles, c)
		p.extent = append(p.extent, r2.Sub(p.at[i], r2.Vec{X: radius, Y: radius}), r2.Add(p.at[i], r2.Vec{X: radius, Y: radius}))
	}
	const margin = 6
	box := bounds(p.extent)
	p.Width = int(box.Size().X + 2*margin)
	p.ViewBox = fmt.Sprintf("%.0f %.0f %d %.0f", box.Min.X-margin, box.Min.Y-margin, p.Width, box.Size().Y+2*margin)
	return &p.Drawing
}

// free takes, and returns, the angle in the middle of the widest gap around a node.
func (p *pen) free(node int) float64 {
	angles := slices.Sorted(slices.Values(p.taken[node]))
	middle, widest := math.Pi, 0.0
	for i, a := range angles {
		next := angles[0] + 2*math.Pi
		if i+1 < len(angles) {
			next = angles[i+1]
		}
		if next-a > widest {
			middle, widest = math.Remainder((a+next)/2, 2*math.Pi), next-a
		}
	}
	p.taken[node] = append(p.taken[node], middle)
	return middle
}

func (p *pen) arc(e Edge) {
	from, to := p.at[e.From], p.at[e.To]
	left, length := angle(r2.Sub(to, from))-math.Pi/2, r2.Norm(r2.Sub(to, from))
	middle := r2.Scale(0.5, r2.Add(from, to))
	control := toward(middle, left, bend*length)
	out, in := angle(r2.Sub(control, from)), angle(r2.Sub(control, to))
	p.taken[e.From], p.taken[e.To] = append(p.taken[e.From], out), append(p.taken[e.To], in)
	// A cubic curve with both control points here rises three quarters of the way to them.
	p.arrow(e, p.label(e.Label, middle, left, 0.75*bend*length), toward(from, out, radius), control, control, toward(to, in, radius))
}

func (p *pen) loop(e Edge) {
	const spread, reach = 0.5, 3.2 * radius // of the control points: a loop as large as its node
	at, out := p.at[e.From], p.free(e.From)
	p.arrow(e, p.label(e.Label, at, out, 0.75*reach), toward(at, out-spread, radius),
		toward(at, out-spread, reach), toward(at, out+spread, reach), toward(at, out+spread, radius))
}

// arrow adds the cubic curve from a to d, with the control points b and c.
func (p *pen) arrow(e Edge, label, a, b, c, d r2.Vec) {
	const flare = 0.4 // half the angle of a head
	back := angle(r2.Sub(c, d))
	p.Arrows = append(p.Arrows, Arrow{
		Edge:    e,
		Shaft:   "M" + text(a) + "C" + text(b) + text(c) + text(toward(d, back, headLength/2)),
		Head:    "M" + text(d) + text(toward(d, back-flare, headLength)) + text(toward(d, back+flare, headLength)) + "Z",
		LabelAt: rounded(label),
	})
	p.extent = append(p.extent, a)
}

// label returns the centre for a text that is to start at a distance from a point.
func (p *pen) label(text string, from r2.Vec, angle, distance float64) r2.Vec {
	half := r2.Vec{X: float64(letterWidth*utf8.RuneCountInString(text))/2 + 3, Y: 9}
	edge := toward(from, angle, distance)
	centre := r2.Add(edge, r2.Vec{X: half.X * math.Cos(angle), Y: half.Y * math.Sin(angle)})
	p.extent = append(p.extent, r2.Sub(centre, half), r2.Add(centre, half))
	return rounded(centre)
}

func rounded(v r2.Vec) r2.Vec { return r2.Vec{X: math.Round(v.X), Y: math.Round(v.Y)} }

func text(v r2.Vec) string { return fmt.Sprintf("%.1f,%.1f ", v.X, v.Y) }

package experiment

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	panelWidth, panelHeight = vg.Length(330), vg.Length(230)
	legendLine, margin      = vg.Length(12), vg.Length(10)
	columns                 = 2
)

// palette is Okabe and Ito's, which people with any kind of colour vision can tell apart.
var palette = []color.Color{
	color.RGBA{0, 114, 178, 255}, color.RGBA{213, 94, 0, 255}, color.RGBA{0, 158, 115, 255},
	color.RGBA{204, 121, 167, 255}, color.RGBA{230, 159, 0, 255}, color.RGBA{86, 180, 233, 255}, color.Black,
}

// The marks of a mean, by how its runs ended.
var (
	solvedMark draw.GlyphDrawer = draw.CircleGlyph{}
	spentMark  draw.GlyphDrawer = draw.TriangleGlyph{}
	failedMark draw.GlyphDrawer = draw.CrossGlyph{}
)

// WritePlot writes SVG with each panel's means, confidence intervals and bounds.
func (r *Results) WritePlot(w io.Writer) error {
	var charts []*chart
	entries := 0
	for i := range r.Panels {
		c := r.chart(i)
		charts, entries = append(charts, c), max(entries, c.entries)
	}
	tiles := draw.Tiles{Cols: min(len(charts), columns), Rows: (len(charts) + columns - 1) / columns}
	below := vg.Length(entries)*legendLine + margin
	width, height := vg.Length(tiles.Cols)*panelWidth, vg.Length(tiles.Rows)*(panelHeight+below)
	if len(charts) == 1 {
		width *= 1.5
	}
	svg := vgsvg.New(width, height)
	page := draw.New(svg)
	page.FillPolygon(color.White, []vg.Point{{}, {X: width}, {X: width, Y: height}, {Y: height}})
	for i, c := range charts {
		tile := tiles.At(page, i%columns, i/columns)
		c.Draw(draw.Crop(tile, margin, -margin, below, -margin))
		c.legend.Draw(draw.Crop(tile, 4*margin, 0, 0, -panelHeight))
	}
	_, err := svg.WriteTo(w)
	return err
}

// A chart is a panel being drawn, with its legend kept clear of the curves.
type chart struct {
	*plot.Plot
	legend  plot.Legend
	entries int
	lowest  float64 // of the curves
}

func (c *chart) explain(name string, marks ...plot.Thumbnailer) {
	c.legend.Add(name, marks...)
	c.entries++
}

func (r *Results) chart(index int) *chart {
	panel := r.Panels[index]
	c := &chart{Plot: plot.New(), legend: plot.NewLegend(), lowest: math.Inf(1)}
	// The title names the vertical axis too: a label on a logarithmic one squeezes the plot.
	c.Title.Text = fmt.Sprintf("%.90s\n%s: mean of %d seeds, with 95%% interval", panel.Title, panel.Measure, r.Seeds)
	c.X.Label.Text = panel.Parameter
	c.legend.Left, c.legend.Top, c.legend.Padding = true, true, 2
	for _, style := range []*text.Style{&c.Title.TextStyle, &c.X.Label.TextStyle, &c.X.Tick.Label, &c.Y.Tick.Label, &c.legend.TextStyle} {
		style.Font.Variant, style.Font.Size = "Sans", 9
	}
	c.Title.Padding = 6
	c.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.5}})

	xs := c.placeValues(panel.Values)
	marks := map[draw.GlyphDrawer]bool{}
	for i, series := range panel.Series {
		var means []Summary
		for _, p := range r.Points {
			if p.Panel == index && p.Series == i {
				means = append(means, r.Summarise(p))
				marks[mark(means[len(means)-1])] = true
			}
		}
		line := draw.LineStyle{Color: palette[i%len(palette)], Width: 1.2}
		c.addMeans(series.Name, line, xs, means)
		if series.Bound != nil {
			c.addBound(*series.Bound, line, panel.Values, xs)
		}
	}
	if marks[spentMark] {
		c.explain("some runs hit their budget: the true mean is higher", glyphs(spentMark, color.Black))
	}
	if marks[failedMark] {
		c.explain("some runs failed, and count what they had spent", glyphs(failedMark, color.Black))
	}
	c.scaleCosts()
	if x := panel.Threshold; x != 0 {
		line := &plotter.Line{XYs: plotter.XYs{{X: x, Y: c.Y.Min}, {X: x, Y: c.Y.Max}}}
		line.LineStyle = draw.LineStyle{Color: color.Gray{Y: 100}, Width: 0.8, Dashes: []vg.Length{1, 2}}
		c.Add(line)
		c.explain(fmt.Sprintf("%s = %.3f", panel.Parameter, x), line)
	}
	return c
}

// placeValues sets up the horizontal axis, and returns the place of each value.
// Numbers that at least double from each to the next are spaced evenly, as words are.
func (c *chart) placeValues(values []string) []float64 {
	xs, even := make([]float64, len(values)), false
	doubling := len(values) > 2
	for i, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		xs[i], even = x, even || err != nil || math.IsNaN(x) || math.IsInf(x, 0)
		doubling = doubling && (i == 0 || x > 0 && x >= 2*xs[i-1])
	}
	var ticks plot.ConstantTicks
	for i, value := range values {
		if even || doubling {
			xs[i] = float64(i)
		}
		if len(values) <= 12 || even {
			ticks = append(ticks, plot.Tick{Value: xs[i], Label: fmt.Sprintf("%.24s", value)})
		}
	}
	if ticks != nil {
		c.X.Tick.Marker = ticks
	}
	return xs
}

func mark(s Summary) draw.GlyphDrawer {
	switch {
	case s.Failed > 0:
		return failedMark
	case s.BudgetSpent > 0:
		return spentMark
	}
	return solvedMark
}

func glyphs(shape draw.GlyphDrawer, ink color.Color, at ...plotter.XY) *plotter.Scatter {
	radius := vg.Length(5)
	if shape == solvedMark {
		radius = 2
	}
	return &plotter.Scatter{XYs: at, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: radius, Shape: shape}}
}

// addMeans draws a curve. The axis is logarithmic, so less than one query is
// drawn as one.
func (c *chart) addMeans(name string, style draw.LineStyle, xs []float64, means []Summary) {
	curve := &plotter.Line{LineStyle: style}
	for i, s := range means {
		at := plotter.XY{X: xs[i], Y: max(s.Mean, 1)}
		curve.XYs = append(curve.XYs, at)
		c.Add(glyphs(mark(s), style.Color, at))
		if s.Low < s.High {
			bar := plotter.YErrors{{Low: at.Y - max(s.Low, 1), High: max(s.High, 1) - at.Y}}
			c.Add(&plotter.YErrorBars{XYs: plotter.XYs{at}, YErrors: bar, LineStyle: draw.LineStyle{Color: style.Color, Width: 0.8}, CapWidth: 5})
		}
	}
	c.addLine(curve)
	c.explain(name, curve, glyphs(solvedMark, style.Color))
}

func (c *chart) addBound(b Bound, style draw.LineStyle, values []string, xs []float64) {
	style.Dashes = []vg.Length{5, 3}
	curve := &plotter.Line{LineStyle: style}
	for i, value := range values {
		if x, err := strconv.ParseFloat(value, 64); err == nil && b.At(x) > 0 && !math.IsInf(b.At(x), 0) {
			curve.XYs = append(curve.XYs, plotter.XY{X: xs[i], Y: b.At(x)})
		}
	}
	c.addLine(curve)
	c.explain(fmt.Sprintf("%s: %s", b.Name, b.Kind), curve)
}

func (c *chart) addLine(l *plotter.Line) {
	slices.SortFunc(l.XYs, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
	for _, at := range l.XYs {
		c.lowest = min(c.lowest, at.Y)
	}
	c.Add(l)
}

// scaleCosts makes the vertical axis logarithmic, with a little room at its ends.
// An interval that reaches far below the curves runs off it. It is marked at
// powers of ten and, if there are few, at 2 and 5 times those.
func (c *chart) scaleCosts() {
	c.Y.Scale, c.Y.Min, c.Y.Max = plot.LogScale{}, max(c.Y.Min, c.lowest/5)/1.6, c.Y.Max*1.6
	var ticks plot.ConstantTicks
	for power := 1.0; power <= c.Y.Max; power *= 10 {
		for _, y := range []float64{power, 2 * power, 5 * power} {
			if y == power || c.Y.Max < 300*c.Y.Min {
				ticks = append(ticks, plot.Tick{Value: y, Label: figure(y)})
			}
		}
	}
	c.Y.Tick.Marker = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < c.Y.Min || t.Value > c.Y.Max })
}

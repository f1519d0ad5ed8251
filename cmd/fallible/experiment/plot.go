package experiment

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/fallible/fallible/concepts/show"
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

// markers tell the curves apart in black and white. With the dashes of their
// bounds they repeat after other periods than the palette does.
var (
	markers = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.PlusGlyph{}}
	dashes  = [][]vg.Length{{5, 3}, {2, 2}, {7, 2, 1, 2}}
)

// The marks around a mean whose runs were not all solved.
var (
	spentMark  draw.GlyphDrawer = draw.TriangleGlyph{}
	failedMark draw.GlyphDrawer = draw.CrossGlyph{}
)

const markerRadius, markRadius = 2.5, 7

// WritePlot writes SVG with each panel's means, confidence intervals and bounds.
func (r *Results) WritePlot(w io.Writer) error {
	return r.draw(w, func(width, height vg.Length) vg.CanvasWriterTo { return vgsvg.New(width, height) })
}

func (r *Results) draw(w io.Writer, newCanvas func(width, height vg.Length) vg.CanvasWriterTo) error {
	var charts []*chart
	entries := 0
	for i := range r.Panels {
		c := r.chart(i)
		charts, entries = append(charts, c), max(entries, c.entries)
	}
	if r.second(r.Points[0]) != (Binding{}) {
		shareScale(charts)
	}
	tiles := draw.Tiles{Cols: min(len(charts), columns), Rows: (len(charts) + columns - 1) / columns}
	below := vg.Length(entries)*legendLine + margin
	width, height := vg.Length(tiles.Cols)*panelWidth, vg.Length(tiles.Rows)*(panelHeight+below)
	if len(charts) == 1 {
		width *= 1.5
	}
	canvas := newCanvas(width, height)
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{{}, {X: width}, {X: width, Y: height}, {Y: height}})
	for i, c := range charts {
		tile := tiles.At(page, i%columns, i/columns)
		frame := draw.Crop(tile, margin+legendLine, -margin, below, -margin)
		c.Draw(frame)
		// By hand, since the library's label on a logarithmic axis squeezes the plot.
		upright := c.X.Label.TextStyle
		upright.Rotation, upright.XAlign, upright.YAlign = math.Pi/2, draw.XCenter, draw.YTop
		page.FillText(upright, vg.Point{X: tile.Min.X + margin/2, Y: frame.Center().Y}, c.measure)
		c.legend.Draw(draw.Crop(tile, 4*margin, 0, 0, -panelHeight))
	}
	_, err := canvas.WriteTo(w)
	return err
}

// shareScale gives the panels of a grid one vertical axis, so that they compare.
func shareScale(charts []*chart) {
	low, high := math.Inf(1), 0.0
	for _, c := range charts {
		low, high = min(low, c.Y.Min), max(high, c.Y.Max)
	}
	for _, c := range charts {
		c.Y.Min, c.Y.Max = low, high
		c.markCosts()
	}
}

// A chart is a panel being drawn, with its legend kept clear of the curves.
type chart struct {
	*plot.Plot
	legend  plot.Legend
	entries int
	measure string
	lowest  float64 // of the curves
	named   bool    // the values are words, so nothing lies between them
}

func (c *chart) explain(name string, marks ...plot.Thumbnailer) {
	c.legend.Add(name, marks...)
	c.entries++
}

func (r *Results) chart(index int) *chart {
	panel := r.Panels[index]
	c := &chart{Plot: plot.New(), legend: plot.NewLegend(), lowest: math.Inf(1)}
	c.Title.Text = wrap(panel.Title)
	c.measure = fmt.Sprintf("%s (log scale)", panel.Measure)
	c.X.Label.Text = cmp.Or(panel.Label, panel.Parameter)
	c.legend.Left, c.legend.Top, c.legend.Padding = true, true, 2
	for _, style := range []*text.Style{&c.Title.TextStyle, &c.X.Label.TextStyle, &c.X.Tick.Label, &c.Y.Tick.Label, &c.legend.TextStyle} {
		style.Font.Variant, style.Font.Size = "Sans", 9
	}
	c.Title.Padding = 6
	c.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.5}})

	xs := c.placeValues(panel.Values)
	var all []Summary
	for i, series := range panel.Series {
		var means []Summary
		var at []float64
		for _, p := range r.Points {
			if p.Panel == index && p.Series == i {
				means = append(means, r.Summarise(p))
				at = append(at, xs[slices.Index(panel.Values, p.Value)]+c.aside(i, len(panel.Series)))
			}
		}
		line := draw.LineStyle{Color: palette[i%len(palette)], Width: 1.2}
		c.addMeans(series.Name, line, markers[i%len(markers)], at, means)
		all = append(all, means...)
		if series.Bound != nil {
			line.Dashes = dashes[i%len(dashes)]
			c.addBound(*series.Bound, line, panel.Values, xs)
		}
	}
	c.explainMarks(all, r.Seeds)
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
	xs := make([]float64, len(values))
	doubling := len(values) > 2
	for i, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		xs[i], c.named = x, c.named || err != nil || math.IsNaN(x) || math.IsInf(x, 0)
		doubling = doubling && (i == 0 || x > 0 && x >= 2*xs[i-1])
	}
	var ticks plot.ConstantTicks
	for i, value := range values {
		if c.named || doubling {
			xs[i] = float64(i)
		}
		if len(values) <= 12 || c.named {
			ticks = append(ticks, plot.Tick{Value: xs[i], Label: fmt.Sprintf("%.24s", value)})
		}
	}
	if ticks != nil {
		c.X.Tick.Marker = ticks
	}
	if c.named {
		c.X.Min, c.X.Max = -0.5, float64(len(values))-0.5
	}
	return xs
}

// aside returns how far series i of n stands from a value that is a word, so
// that equal means do not hide each other.
func (c *chart) aside(i, n int) float64 {
	if !c.named {
		return 0
	}
	const spread = 0.4 // of the distance between two values
	return spread * ((float64(i)+0.5)/float64(n) - 0.5)
}

// wrap breaks a title into lines that fit a panel.
func wrap(title string) string {
	const width, most = 70, 200
	var lines []string
	for word := range strings.FieldsSeq(show.Shorten(title, most)) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, show.Shorten(word, width))
		}
	}
	return strings.Join(lines, "\n")
}

func (c *chart) explainMarks(means []Summary, seeds int) {
	const legible = 4 // the radius that fits a line of the legend
	if slices.ContainsFunc(means, func(s Summary) bool { return s.BudgetSpent > 0 }) {
		c.explain("some runs hit their budget: the true mean is higher", glyphs(spentMark, legible, color.Black))
	}
	if slices.ContainsFunc(means, func(s Summary) bool { return s.Failed > 0 }) {
		c.explain("some runs failed, and count what they had spent", glyphs(failedMark, legible, color.Black))
	}
	share := 0.0
	for _, s := range means {
		if s.Unspent > 0 && !s.Censored() {
			share = max(share, s.Unspent/(s.Unspent+s.Faults))
		}
	}
	if share > 0 {
		c.explain(fmt.Sprintf("up to %.0f%% of the teacher's faults went unspent", math.Ceil(100*share)))
	}
	c.explain("means of " + show.Count(seeds, "seed") + ", with 95% confidence intervals")
}

func glyphs(shape draw.GlyphDrawer, radius vg.Length, ink color.Color, at ...plotter.XY) *plotter.Scatter {
	return &plotter.Scatter{XYs: at, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: radius, Shape: shape}}
}

// addMeans draws a curve. The axis is logarithmic, so less than one query is
// drawn as one.
func (c *chart) addMeans(name string, style draw.LineStyle, marker draw.GlyphDrawer, xs []float64, means []Summary) {
	curve := &plotter.Line{LineStyle: style}
	for i, s := range means {
		at := plotter.XY{X: xs[i], Y: max(s.Mean, 1)}
		curve.XYs = append(curve.XYs, at)
		c.Add(glyphs(marker, markerRadius, style.Color, at))
		if s.BudgetSpent > 0 {
			c.Add(glyphs(spentMark, markRadius, style.Color, at))
		}
		if s.Failed > 0 {
			c.Add(glyphs(failedMark, markRadius, style.Color, at))
		}
		if s.Low < s.High {
			bar := plotter.YErrors{{Low: at.Y - max(s.Low, 1), High: max(s.High, 1) - at.Y}}
			c.Add(&plotter.YErrorBars{XYs: plotter.XYs{at}, YErrors: bar, LineStyle: draw.LineStyle{Color: style.Color, Width: 0.8}, CapWidth: 5})
		}
	}
	if c.named {
		curve.Width = 0 // which draws no line
	}
	c.addLine(curve)
	c.explain(name, curve, glyphs(marker, markerRadius, style.Color))
}

func (c *chart) addBound(b Bound, style draw.LineStyle, values []string, xs []float64) {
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
// An interval that reaches far below the curves runs off it.
func (c *chart) scaleCosts() {
	c.Y.Scale, c.Y.Min, c.Y.Max = plot.LogScale{}, max(c.Y.Min, c.lowest/5)/1.6, c.Y.Max*1.6
	c.markCosts()
}

// markCosts marks the axis at powers of ten and, if there are few, at 2 and 5 times those.
func (c *chart) markCosts() {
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

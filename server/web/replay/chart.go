package replay

import (
	"fmt"
	"math"

	"github.com/fallible/fallible/server/web/internal/axis"
)

// grain is the distance, in percent, within which marks would hide each other, and
// so are merged. As time and cost only rise, a chart has at most 200/grain of a kind.
const grain = 0.4

// A chart shows cost over time. Positions are percentages from the top left.
type chart struct {
	Seconds, Costs []axis.Tick
	// Par is negative if it is off the chart.
	Par             float64
	Guesses, Faults marks

	x, y    axis.Axis
	corners marks
	end     mark
}

// A mark stands for Count faults or EQs, the first of them at the query of that Number.
type mark struct {
	X, Y          float64
	Number, Count int
}

type marks []mark

func (ms *marks) add(m mark, count int) {
	if n := len(*ms); n == 0 || max(math.Abs(m.X-(*ms)[n-1].X), math.Abs(m.Y-(*ms)[n-1].Y)) >= grain {
		*ms = append(*ms, m)
	}
	(*ms)[len(*ms)-1].Count += count
}

func newChart(seconds float64, cost, par int) *chart {
	const finest = -4 // seconds, as a power of ten: the least that is written without an exponent
	// A par that is far above the cost would flatten the line.
	c := &chart{x: axis.Linear(seconds, finest), y: axis.Linear(float64(max(cost, min(par, 2*cost))), 0), Par: -1}
	c.Seconds = c.x.Ticks
	for _, t := range c.y.Ticks {
		c.Costs = append(c.Costs, axis.Tick{At: 100 - t.At, Label: t.Label})
	}
	if par > 0 {
		c.Par = 100 - c.y.At(float64(par))
	}
	return c
}

func (c *chart) add(q query) {
	c.end = mark{X: c.x.At(q.seconds), Y: math.Round(1e4-100*c.y.At(float64(q.Cost))) / 100, Number: q.Number}
	c.corners.add(c.end, 1)
	if q.EQ {
		c.Guesses.add(c.end, 1)
	}
	if q.Faults > 0 {
		c.Faults.add(c.end, q.Faults)
	}
}

// Line returns the SVG path of the cost.
func (c *chart) Line() string {
	path := []byte("M0 100")
	for _, m := range append(c.corners, c.end) {
		path = fmt.Appendf(path, "H%.2fV%.2f", m.X, m.Y)
	}
	return string(path)
}

package web

import (
	"fmt"
	"strings"
)

// chartPoints bounds the corners of the line, and the EQs marked on it.
const chartPoints = 400

// A timeChart shows cost over time. Positions are percentages from the top left.
type timeChart struct {
	Seconds, Costs []tick
	Line           string
	// Par is negative if it is off the chart.
	Par             float64
	Guesses, Faults []mark
}

type mark struct {
	X, Y  float64
	Query query
}

func chartTime(r *loaded, faults []query) timeChart {
	var corners, guesses []query
	for _, step := range r.Steps {
		if len(step.Points) == 0 && step.Verdict.Outcome == "" {
			continue // an ending may come hours after the last query
		}
		q := query{Seconds: step.Time.Sub(r.Opened).Seconds(), Cost: step.Cost.Total(r.Setup.Rules.Price)}
		if corners = append(corners, q); step.Verdict.Outcome != "" {
			guesses = append(guesses, q)
		}
	}
	if len(corners) == 0 {
		return timeChart{}
	}
	end := corners[len(corners)-1]
	x, y := linear(end.Seconds, -3), linear(float64(max(end.Cost, min(r.Par, 2*end.Cost))), 0)
	place := func(q query) mark { return mark{x.at(q.Seconds), 100 - y.at(float64(q.Cost)), q} }
	chart := timeChart{Seconds: x.ticks, Par: -1}
	for _, t := range y.ticks {
		chart.Costs = append(chart.Costs, tick{100 - t.At, t.Label})
	}
	if r.Par > 0 {
		chart.Par = 100 - y.at(float64(r.Par))
	}
	var line strings.Builder
	line.WriteString("M0 100")
	for _, q := range append(thin(corners), end) {
		m := place(q)
		fmt.Fprintf(&line, "H%.2fV%.2f", m.X, m.Y)
	}
	chart.Line = line.String()
	for _, q := range thin(guesses) {
		chart.Guesses = append(chart.Guesses, place(q))
	}
	for _, q := range faults {
		chart.Faults = append(chart.Faults, place(q))
	}
	return chart
}

// thin returns at most chartPoints of the queries, evenly spread.
func thin(all []query) (some []query) {
	for i := 0; i < len(all); i += 1 + len(all)/chartPoints {
		some = append(some, all[i])
	}
	return some
}

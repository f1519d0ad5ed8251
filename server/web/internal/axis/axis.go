// Package axis lays out the scales of charts, in percent of their length.
package axis

import (
	"iter"
	"math"

	"github.com/fallible/fallible/concepts/show"
)

// A Tick is a value on an axis, At so many percent of its length.
type Tick struct {
	At    float64
	Label string
}

// An Axis runs between round numbers.
type Axis struct {
	share func(float64) float64
	Ticks []Tick
}

// At returns where a value stands.
func (a Axis) At(x float64) float64 { return math.Round(a.share(x)*1e4) / 100 }

// Tick returns a value with its place and label.
func (a Axis) Tick(x float64) Tick {
	if x == math.Trunc(x) {
		return Tick{a.At(x), show.Sprintf("%.0f", x)}
	}
	return Tick{a.At(x), show.Sprintf("%.3g", x)}
}

// rounds yields 1, 2, 5, 10, 20, 50… times a power of ten, for ever.
func rounds(power int) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for unit := math.Pow10(power); yield(unit) && yield(2*unit) && yield(5*unit); {
			unit *= 10
		}
	}
}

// Linear returns an axis from 0 to at least most, in at most five steps.
func Linear(most float64, finestPower int) Axis {
	var step float64
	for step = range rounds(finestPower) {
		if 5*step >= most {
			break
		}
	}
	steps := max(1, math.Ceil(most/step))
	a := Axis{share: func(x float64) float64 { return x / (steps * step) }}
	for i := range int(steps) + 1 {
		a.Ticks = append(a.Ticks, a.Tick(float64(i)*step))
	}
	return a
}

// Logarithmic returns an axis that covers least to most. Values below 1 stand at 1.
func Logarithmic(least, most float64) Axis {
	var marks []float64
	for x := range rounds(0) {
		if x <= least {
			marks = marks[:0]
		}
		marks = append(marks, x)
		if x >= most && len(marks) > 1 {
			break
		}
	}
	low, high := marks[0], marks[len(marks)-1]
	a := Axis{share: func(x float64) float64 { return math.Log(max(x, low)/low) / math.Log(high/low) }}
	for i := 0; i < len(marks); i += (len(marks) + 5) / 6 {
		a.Ticks = append(a.Ticks, a.Tick(marks[i]))
	}
	return a
}

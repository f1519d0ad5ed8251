// Package experiment measures what learning costs as parameters vary. It
// plays many seeded lessons through the protocol, and writes their costs as a
// table, as CSV and as a plot, beside the bounds that the papers prove.
//
// [Claims] reruns the papers and [Sweep] and [Grid] build any other experiment. A [Lab]
// runs them, with whatever learners and adversaries its catalogs hold.
package experiment

import (
	"cmp"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/challenge"
)

// An Experiment is a figure that has not been measured yet.
type Experiment struct {
	// Name is that of its command and of its files.
	Name, Summary string
	// Seeds is how many lessons go into each mean. Lesson i of every mean has
	// the teacher's seed FirstSeed+i, so methods meet the same targets.
	Seeds     int
	FirstSeed uint64
	// Budget, unless 0, caps the budget of each lesson.
	Budget int
	Panels []Panel
}

// A Panel is one plot: a measure against a parameter.
type Panel struct {
	Title     string
	Parameter string
	// Label, if set, names the horizontal axis in place of the parameter.
	Label string
	// Values are placed by size if all are numbers, and else in order.
	Values  []string
	Measure Measure
	Series  []Series
	// Threshold, unless 0, is a value of the parameter to mark.
	Threshold float64
}

// A Series is one curve of a panel.
type Series struct {
	Name string
	// At returns the lessons to play at a value of the parameter, or the zero Setting
	// if the curve has no point there.
	At func(value string) Setting
	// Bound, unless nil, is what theory says of the curve.
	Bound *Bound
	// Second is the value that a second parameter has along the curve, if there is one.
	Second Binding
}

// A Setting is a teacher, and the method that learns from it.
type Setting struct {
	challenge.Challenge
	Learner, Wrapper string
	// Exec, if set, is the command of a program that learns in their place.
	Exec string
}

// A Measure is what is counted of a lesson.
type Measure string

// The measures. Queries, which the zero Measure means too, counts an EQ at its price.
// Of a machine with outputs, it is resets plus symbols.
const (
	Queries     Measure = "queries"
	Membership  Measure = "membership"
	Equivalence Measure = "equivalence"
	Resets      Measure = "resets"
	Symbols     Measure = "symbols"
)

func (m Measure) of(c concepts.Cost, price int) float64 {
	switch m {
	case Membership:
		return float64(c.Membership)
	case Equivalence:
		return float64(c.Equivalence)
	case Resets:
		return float64(c.Resets)
	case Symbols:
		return float64(c.Symbols)
	}
	return float64(c.Total(price))
}

func (m Measure) String() string {
	if m == Membership || m == Equivalence {
		return string(m) + " queries"
	}
	return string(cmp.Or(m, Queries))
}

// A Bound is a theorem's statement about a series.
type Bound struct {
	Name string
	Kind Kind
	// At returns the bound at a value of the parameter, or NaN if there is none.
	At func(x float64) float64
}

// A Kind says what a bound bounds, and from which side.
type Kind string

// The kinds of bound.
const (
	EveryRunAtMost Kind = "every run at most"
	MeanAtMost     Kind = "mean at most"
	MeanAtLeast    Kind = "mean at least"
)

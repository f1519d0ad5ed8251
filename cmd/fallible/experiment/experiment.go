// Package experiment measures what learning costs as one parameter varies. It
// plays many seeded lessons through the protocol, and writes their costs as a
// table, as CSV and as a plot, beside the bounds that the papers prove.
//
// [Claims] reruns the papers and [Sweep] builds any other experiment. A [Lab]
// runs them, with whatever learners and adversaries its catalogs hold.
package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/catalog"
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
	// At returns the lessons to play at a value of the parameter.
	At func(value string) Setting
	// Bound, unless nil, is what theory says of the curve.
	Bound *Bound
}

// A Setting is a teacher, and the method that learns from it.
type Setting struct {
	challenge.Challenge
	Learner, Wrapper string
}

// A Measure is what is counted of a lesson.
type Measure string

// The measures. Queries, which the zero Measure means too, counts an EQ at its price.
const (
	Queries     Measure = "queries"
	Membership  Measure = "membership"
	Equivalence Measure = "equivalence"
)

func (m Measure) of(c concepts.Cost, price int) float64 {
	switch m {
	case Membership:
		return float64(c.Membership)
	case Equivalence:
		return float64(c.Equivalence)
	}
	return float64(c.Total(price))
}

func (m Measure) String() string {
	if m == Membership || m == Equivalence {
		return string(m) + " queries"
	}
	return string(Queries)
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

// Sweep returns the panel that varies one parameter of a teacher, with a curve
// for each method. A method is LEARNER or LEARNER+WRAPPER; none means "auto".
//
// The parameter is "false-counterexamples", "max-queries", "eq-price", or any
// name that stands in braces in the challenge or in a method: with the parameter
// p, the oracle may be "imq:p={p}".
func Sweep(c challenge.Challenge, parameter string, values []string, methods ...string) (Panel, error) {
	if len(methods) == 0 {
		methods = []string{catalog.Auto}
	}
	if len(values) == 0 || slices.Contains(values, "") {
		return Panel{}, fmt.Errorf("%s needs values, and none may be empty", parameter)
	}
	if twice := cmp.Or(repeated(values), repeated(methods)); twice != "" {
		return Panel{}, fmt.Errorf("%s is listed twice", twice)
	}
	for _, value := range values {
		if _, err := strconv.Atoi(value); err != nil && new(Setting).number(parameter) != nil {
			return Panel{}, fmt.Errorf("%s is %q, want a whole number", parameter, value)
		}
	}
	panel := Panel{Title: strings.TrimSpace(c.Target + "  " + c.Oracle), Parameter: parameter, Values: values}
	varies := false
	for _, method := range methods {
		at := template(c, method, parameter)
		varies = varies || at("1") != at("2")
		panel.Series = append(panel.Series, Series{Name: method, At: at})
	}
	if !varies {
		return Panel{}, fmt.Errorf("nothing depends on %s: write {%[1]s} where its value belongs, as in imq:p={%[1]s}", parameter)
	}
	return panel, nil
}

func repeated(words []string) string {
	for i, word := range words {
		if slices.Contains(words[:i], word) {
			return word
		}
	}
	return ""
}

// template returns the function that puts a value in the parameter's places.
func template(c challenge.Challenge, method, parameter string) func(string) Setting {
	return func(value string) Setting {
		s := Setting{Challenge: c}
		s.Learner, s.Wrapper, _ = strings.Cut(method, "+")
		for _, text := range []*string{&s.Target, &s.Output, &s.Oracle, &s.Counterexample, &s.Class, &s.Learner, &s.Wrapper} {
			*text = strings.ReplaceAll(*text, "{"+parameter+"}", value)
		}
		if n := s.number(parameter); n != nil {
			*n, _ = strconv.Atoi(value)
		}
		return s
	}
}

// number returns the field that a parameter names, if it names one.
func (s *Setting) number(parameter string) *int {
	return map[string]*int{"false-counterexamples": &s.FalseCounterexamples, "max-queries": &s.Budget, "eq-price": &s.Price}[parameter]
}

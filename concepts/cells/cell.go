// Package cells divides a domain into parts that can be learned one by one. It
// is §2 of Bisht, Bshouty and Khoury, "Learning with Errors in Answers to
// Membership Queries", extended from assignments to words.
//
// A [Cell] is one part, a [Node] keeps a changing division and a hypothesis for
// each part, and a [Set] is a division of the assignments written as terms.
package cells

import (
	"strings"

	"github.com/fallible/fallible/concepts"
)

// A Cell is a part of a domain that is a domain itself. The target, seen from
// inside a cell, is its projection: f(Lift(a)) for each inner point a.
// Cells can be compared with ==.
type Cell interface {
	// Narrow returns the rules for learning the projection.
	Narrow(concepts.Rules) concepts.Rules
	// Lift returns the point of the cell for which an inner point stands.
	Lift(inner concepts.Point) concepts.Point
	// Project returns the inner point that stands for p, a point of the cell.
	Project(p concepts.Point) concepts.Point
	// Single reports whether the cell is one point. Its inner point is then "".
	Single() bool
	// Split divides a cell that is not single. Repeated splits make any point single.
	Split() Split
}

// A Split is one division of a cell.
type Split struct {
	Parts []Cell
	// Route returns the index of the part that holds a point of the cell.
	Route func(concepts.Point) int
	// Join makes one concept on the cell's inner points from one for each part.
	// It keeps the slice.
	Join func([]concepts.Concept) concepts.Concept
}

// Whole returns a domain as one cell, or false if it cannot be split.
func Whole(domain concepts.Domain) (Cell, bool) {
	switch d := domain.(type) {
	case concepts.Assignments:
		return CubeOf(d.N(), nil), true
	case concepts.Words:
		return cone{letters: len(d.Letters), kind: d.Kind}, true
	case concepts.Addresses:
	}
	return nil, false
}

// A Cube is the set of assignments that satisfy a term, written as the paper's
// partial assignment pᵀ: "-1-0" stands for x2&!x4.
//
// Its inner points end at the last free variable. So the cubes that [Cube.Split]
// makes, which fix xn first, are seen from inside as assignments to fewer
// variables. A fixed variable before a free one stays, and has no effect.
type Cube string

const free = '-'

// CubeOf returns the assignments to n variables that satisfy t.
func CubeOf(n int, t concepts.Term) Cube {
	return Cube(t.Force(concepts.Point(strings.Repeat(string(free), n))))
}

// Free reports whether variable v takes both values in c.
func (c Cube) Free(v int) bool { return c[v] == free }

// Term returns the term that c satisfies.
func (c Cube) Term() concepts.Term {
	t := concepts.Term{}
	for v := range len(c) {
		if !c.Free(v) {
			t = append(t, concepts.Lit(v, c[v] == '1'))
		}
	}
	return t
}

// Corner returns the point of c that gives every free variable the same value.
func (c Cube) Corner(value bool) concepts.Point {
	return concepts.Point(strings.ReplaceAll(string(c), string(free), string(concepts.Digit(value))))
}

// Fix returns the half of c in which the free variable v has the given value.
func (c Cube) Fix(v int, value bool) Cube { return c[:v] + Cube(concepts.Digit(value)) + c[v+1:] }

// width returns the length of an inner point.
func (c Cube) width() int { return strings.LastIndexByte(string(c), free) + 1 }

// Narrow implements [Cell].
func (c Cube) Narrow(rules concepts.Rules) concepts.Rules {
	rules.Domain = concepts.Assignments{Names: rules.Domain.(concepts.Assignments).Names[:c.width()]}
	return rules
}

// Lift implements [Cell]. It is the paper's pᵀ(a).
func (c Cube) Lift(inner concepts.Point) concepts.Point {
	p := []byte(c)
	for v := range len(inner) {
		if p[v] == free {
			p[v] = inner[v]
		}
	}
	return concepts.Point(p)
}

// Project implements [Cell].
func (c Cube) Project(p concepts.Point) concepts.Point { return p[:c.width()] }

// Single implements [Cell].
func (c Cube) Single() bool { return c.width() == 0 }

// Split implements [Cell]. It splits on the last free variable.
func (c Cube) Split() Split { return c.SplitOn(c.width() - 1) }

// SplitOn divides c by the value of the free variable v, 0 first.
func (c Cube) SplitOn(v int) Split {
	return Split{
		Parts: []Cell{c.Fix(v, false), c.Fix(v, true)},
		Route: func(p concepts.Point) int { return int(p[v] & 1) },
		Join:  func(h []concepts.Concept) concepts.Concept { return concepts.NewBranch(v, h[0], h[1]) },
	}
}

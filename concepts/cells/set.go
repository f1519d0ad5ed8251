package cells

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A Set is a set of terms over N variables. It is complete if every assignment
// satisfies exactly one of them.
type Set struct {
	N     int
	Terms []concepts.Term
}

// Isolating returns the smallest perfect complete set in which each of the points
// is a term. For one point a this is Tᵃ of Fact 1, with n+1 terms. For more it
// has at most n terms a point (Lemma 5).
func Isolating(n int, points ...concepts.Point) Set {
	root := Leaf(CubeOf(n, nil))
	for _, p := range points {
		root.Isolate(p)
	}
	s := Set{N: n}
	for _, leaf := range root.Leaves() {
		s.Terms = append(s.Terms, leaf.cell.(Cube).Term())
	}
	return s
}

// Check says why s is not complete, if it is not.
func (s Set) Check() error {
	if _, err := s.Arrange(); err != nil {
		return err
	}
	c := CubeOf(s.N, nil)
	if s.fills(c) {
		return nil
	}
	// A cube that is not filled has a half that is not.
	for _, t := range s.Terms {
		for _, l := range t {
			if v := l.Var(); c.Free(v) {
				c = c.Fix(v, s.fills(c.Fix(v, false)))
			}
		}
	}
	return fmt.Errorf("the terms are not complete: none is true at %s", c.Corner(false))
}

// fills reports whether the terms, which are disjoint, cover c: whether their
// shares of it add up to 1.
func (s Set) fills(c Cube) bool {
	one := big.NewInt(1)
	sum, share := new(big.Int), new(big.Int)
terms:
	for _, t := range s.Terms {
		halvings := 0
		for _, l := range t {
			if c.Free(l.Var()) {
				halvings++
			} else if !l.Eval(concepts.Point(c)) {
				continue terms
			}
		}
		sum.Add(sum, share.Lsh(one, uint(s.N-halvings)))
	}
	return sum.BitLen() > s.N
}

// Perfect reports whether each term of a complete set fixes just the last so
// many variables. Such a set is that of a decision tree (Lemma 5).
func (s Set) Perfect() bool {
	return !slices.ContainsFunc(s.Terms, func(t concepts.Term) bool { return len(t) > 0 && t[0].Var() != s.N-len(t) })
}

// Isolates reports whether each term of a complete set is true only at the given
// points, which are distinct, or at none of them.
func (s Set) Isolates(points ...concepts.Point) bool {
	for _, t := range s.Terms {
		inside := 0
		for _, p := range points {
			if t.Eval(p) {
				inside++
			}
		}
		if inside != 0 && inside != 1<<(s.N-len(t)) {
			return false
		}
	}
	return true
}

// Arrange returns a tree with one leaf for each term, or an error if two terms
// overlap. Assignments that satisfy no term fall into gaps.
//
// If the set is that of a decision tree, the result is such a tree. Where no
// variable is common to all the terms that are left, as in Lemma 4, the result
// has the conjunction ⋀ (¬T ∨ h_T) in place of a test.
func (s Set) Arrange() (*Node, error) {
	cubes := make([]Cube, len(s.Terms))
	for i, t := range s.Terms {
		cubes[i] = CubeOf(s.N, t)
	}
	root := Leaf(CubeOf(s.N, nil))
	return root, root.arrange(cubes, false)
}

// arrange divides the leaf n into the cubes, which lie within it. Gaps get the
// given value.
func (n *Node) arrange(cubes []Cube, gap concepts.Const) error {
	c := n.cell.(Cube)
	if len(cubes) == 0 {
		n.cell, n.concept = nil, gap
		return nil
	}
	for v := len(c) - 1; v >= 0; v-- {
		if !c.Free(v) || slices.ContainsFunc(cubes, func(d Cube) bool { return d.Free(v) }) {
			continue
		}
		var halves [2][]Cube
		for _, d := range cubes {
			halves[d[v]&1] = append(halves[d[v]&1], d)
		}
		for i, half := range n.Divide(c.SplitOn(v)) {
			if err := half.arrange(halves[i], gap); err != nil {
				return err
			}
		}
		return nil
	}
	if len(cubes) == 1 {
		return nil
	}
	and := Split{
		Parts: slices.Repeat([]Cell{c}, len(cubes)),
		Join:  func(h []concepts.Concept) concepts.Concept { return concepts.NewAnd(h...) },
	}
	for i, part := range n.Divide(and) {
		if j := slices.IndexFunc(cubes[:i], cubes[i].meets); j >= 0 {
			return fmt.Errorf("the terms %v and %v overlap", cubes[j].Term(), cubes[i].Term())
		}
		if err := part.arrange(cubes[i:i+1], true); err != nil {
			return err
		}
	}
	return nil
}

func (c Cube) meets(d Cube) bool {
	for v := range len(c) {
		if c[v] != d[v] && !c.Free(v) && !d.Free(v) {
			return false
		}
	}
	return true
}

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

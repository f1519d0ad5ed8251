package equiv

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A cell is a place in the tree of the latest hypothesis, with what is known of
// the concept there. Cells mirror that tree, so they hold no more than it does.
// The target and the region have a cell each too.
type cell struct {
	concepts.Concept
	parts    []*cell // of a Branch or an And; they follow it when they are visited
	monotone bool    // known only of a leaf
	parity   *parity // of a leaf, if it is one
	sides    [2]side // by the value of the concept
}

// A side is the set of points of a cell where its concept has one value, the
// target has the other, and the scope has the point.
type side struct {
	// empty is a proof. It lasts until the concept takes the value somewhere new.
	empty bool
	// witness is a point of the side, if seen is the prover's era.
	witness concepts.Point
	seen    int

	// pieces, if listed, cover the side of a leaf. One that is proved empty is
	// dropped, so each term is proved once.
	pieces []piece
	listed bool
	// version counts the changes that may have emptied a piece.
	version int

	encoding encoding
}

// A piece is the part of a side in which a term holds.
type piece struct {
	term concepts.Term
	// open is one more than the version of the side at which it had a point.
	open int
}

func newCell(c concepts.Concept) *cell {
	n := new(cell)
	n.follow(c)
	return n
}

func (c *cell) side(value bool) *side { return &c.sides[index(value)] }

func index(value bool) int { return int(concepts.Digit(value) & 1) }

// part returns the cell of part i of a tree.
func (c *cell) part(i int) *cell {
	if c.parts[i] == nil {
		c.parts[i] = new(cell)
	}
	c.parts[i].follow(c.Concept.(concepts.Tree).Parts()[i])
	return c.parts[i]
}

// follow puts next in the cell, and keeps what remains true.
func (c *cell) follow(next concepts.Concept) {
	if c.Concept == next {
		return
	}
	old := *c
	*c = cell{Concept: next}
	if tree, ok := next.(concepts.Tree); ok {
		c.parts = make([]*cell, len(tree.Parts()))
		if sameCells(old.Concept, next) {
			copy(c.parts, old.parts)
		}
		return
	}
	c.monotone, c.parity = concepts.Monotone(next), parityOf(next)
	f, value := termsOf(next)
	if g, oldValue := termsOf(old.Concept); f != nil && g != nil && value == oldValue {
		added, removed := f.Changes(g)
		*c.side(value), *c.side(!value) = *old.side(value), *old.side(!value)
		c.side(value).extend(added, f)
		c.side(!value).shrink(len(removed) == 0)
	}
}

// sameCells reports whether two trees give their parts the same cubes.
func sameCells(a, b concepts.Concept) bool {
	switch a := a.(type) {
	case *concepts.Branch:
		b, ok := b.(*concepts.Branch)
		return ok && a.Var() == b.Var()
	case *concepts.And:
		_, ok := b.(*concepts.And)
		return ok
	default:
		return false
	}
}

// extend updates a side whose pieces are the terms of a formula, now f. Pieces
// that f has lost are dropped when they are next met.
func (s *side) extend(added []concepts.Term, f *concepts.DNF) {
	s.empty, s.seen = s.empty && len(added) == 0, 0
	if !s.listed || len(s.pieces) > 2*f.Len() {
		s.pieces, s.listed = nil, false
		return
	}
	s.pieces = slices.Grow(s.pieces, len(added))
	for _, t := range added {
		s.pieces = append(s.pieces, piece{term: t})
	}
}

// shrink updates the side outside the terms of a formula. What was proved holds
// only if the formula has lost none of them.
func (s *side) shrink(lostNone bool) {
	s.seen = 0
	s.version++
	if !lostNone {
		s.empty, s.pieces, s.listed = false, nil, false
	}
}

// termsOf returns the terms of a DNF or CNF, and its value where one of them
// holds. For any other form it returns nil.
func termsOf(c concepts.Concept) (*concepts.DNF, bool) {
	switch c := c.(type) {
	case *concepts.DNF:
		return c, true
	case *concepts.CNF:
		return c.Excluded(), false
	default:
		return nil, false
	}
}

package cells

import (
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// Arrange returns a tree with one leaf for each term, or an error if two terms
// overlap. Assignments that satisfy no term fall into gaps.
//
// If the set is that of a decision tree, the result is such a tree. Where no
// variable is common to all the terms that are left, as in Lemma 4, the result
// has the conjunction ⋀ (¬T ∨ h_T) in place of a test.
func (s Set) Arrange() (*Node, error) {
	root := Leaf(CubeOf(s.N, nil))
	return root, root.Rearrange(s)
}

// Rearrange makes a tree over all assignments into one for s, as [Set.Arrange]
// does. It keeps each test that still suits, so that subtrees whose terms have
// not changed keep their labels and concepts.
func (n *Node) Rearrange(s Set) error {
	cubes := make([]Cube, len(s.Terms))
	for i, t := range s.Terms {
		cubes[i] = CubeOf(s.N, t)
	}
	return n.arrange(cubes, false)
}

// arrange divides n into the cubes, which lie within it, and reorders the slice.
// Gaps get the given value.
func (n *Node) arrange(cubes []Cube, filling concepts.Const) error {
	c := n.cell.(Cube)
	if len(cubes) == 0 {
		n.clear()
		n.Label(filling)
		n.gap = true
		return nil
	}
	common := func(v int) bool {
		return c.Free(v) && !slices.ContainsFunc(cubes, func(d Cube) bool { return d.Free(v) })
	}
	v, tests := n.tested()
	if !tests || !common(v) {
		n.clear()
		for v = len(c) - 1; v >= 0 && !common(v); {
			v--
		}
		if v < 0 {
			return n.conjoin(cubes)
		}
		n.Divide(c.SplitOn(v))
	}
	zeros := 0
	for i, d := range cubes {
		if d[v] == '0' {
			cubes[i], cubes[zeros] = cubes[zeros], d
			zeros++
		}
	}
	if err := n.parts[0].arrange(cubes[:zeros], filling); err != nil {
		return err
	}
	return n.parts[1].arrange(cubes[zeros:], filling)
}

// tested returns the variable on which n is split, if it is split on one.
func (n *Node) tested() (v int, ok bool) {
	if n.split.Route == nil {
		return 0, false
	}
	for c, half := n.cell.(Cube), n.parts[0].cell.(Cube); c[v] == half[v]; {
		v++
	}
	return v, true
}

// clear makes n a leaf. If it was one, it keeps its label.
func (n *Node) clear() {
	n.gap = false
	if n.parts != nil {
		n.split, n.parts = Split{}, nil
		n.Label(concepts.Const(false))
	}
}

// conjoin divides a leaf into cubes that have no further variable in common. A
// single such cube is the leaf itself.
func (n *Node) conjoin(cubes []Cube) error {
	if len(cubes) == 1 {
		return nil
	}
	and := Split{
		Parts: slices.Repeat([]Cell{n.cell}, len(cubes)),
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

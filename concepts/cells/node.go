package cells

import "github.com/fallible/fallible/concepts"

// A Node is part of a tree whose leaves are disjoint cells, each labelled with a
// concept on its inner points. The root's [Node.Concept] is the paper's
//
//	H(x) = ⋁ T(x)·h_T(x).
//
// After a change only the path to the changed leaf is rebuilt. All else is shared
// with the concept before, so neither side of a lesson reads it again.
type Node struct {
	cell    Cell
	gap     bool // no leaf, but a part that no term of a [Set] covers
	parent  *Node
	depth   int
	split   Split // with no Route, any part may hold a point
	parts   []*Node
	concept concepts.Concept // nil if stale, and then the parent is stale too
}

// Leaf returns a tree of one cell. A new leaf is labelled false.
func Leaf(c Cell) *Node { return &Node{cell: c, concept: concepts.Const(false)} }

// Cell returns the part of the domain that n covers.
func (n *Node) Cell() Cell { return n.cell }

// Depth returns the number of splits above n.
func (n *Node) Depth() int { return n.depth }

// Label sets the concept of a leaf.
func (n *Node) Label(h concepts.Concept) {
	if h != n.concept {
		n.touch()
		n.concept = h
	}
}

func (n *Node) touch() {
	for ; n != nil && n.concept != nil; n = n.parent {
		n.concept = nil
	}
}

// Concept returns the concept that agrees with each leaf's label on its cell.
func (n *Node) Concept() concepts.Concept {
	if n.concept == nil {
		parts := make([]concepts.Concept, len(n.parts))
		for i, part := range n.parts {
			parts[i] = part.Concept()
		}
		n.concept = n.split.Join(parts)
	}
	return n.concept
}

// Divide splits a leaf, and returns the new leaves.
func (n *Node) Divide(s Split) []*Node {
	n.touch()
	n.split = s
	for _, c := range s.Parts {
		leaf := Leaf(c)
		leaf.parent, leaf.depth = n, n.depth+1
		n.parts = append(n.parts, leaf)
	}
	return n.parts
}

// Isolate splits the leaf that holds p until p is a cell of its own, and returns
// that leaf. On assignments this is step 8 of Figure 4.
func (n *Node) Isolate(p concepts.Point) *Node {
	for n = n.Locate(p); !n.cell.Single(); n = n.Locate(p) {
		n.Divide(n.cell.Split())
	}
	return n
}

// Locate returns the leaf that holds p, a point of n, or nil if p is in a gap.
func (n *Node) Locate(p concepts.Point) *Node {
	for n.split.Route != nil {
		n = n.parts[n.split.Route(p)]
	}
	if n.parts == nil && !n.gap {
		return n
	}
	for _, part := range n.parts {
		if leaf := part.Locate(p); leaf != nil {
			return leaf
		}
	}
	return nil
}

// Leaves returns the leaves under n, in order and without the gaps.
func (n *Node) Leaves() []*Node { return n.leaves(nil) }

func (n *Node) leaves(found []*Node) []*Node {
	if n.parts == nil && !n.gap {
		return append(found, n)
	}
	for _, part := range n.parts {
		found = part.leaves(found)
	}
	return found
}

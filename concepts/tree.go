package concepts

import (
	"encoding/binary"
	"slices"
)

// A Tree is a concept made of other concepts: a [*Branch], [*Prefix] or [*And].
// Wrappers put their cells' hypotheses at the leaves of one.
type Tree interface {
	Concept
	// Parts returns the children. The slice is shared and must not change.
	Parts() []Concept
	// withParts returns a node like this one over other children.
	withParts(parts []Concept) Tree
}

// node is what the three kinds of tree share.
type node struct {
	parts []Concept
	shape Shape
}

func newNode(form byte, own needs, parts []Concept) node {
	s := Shape{Size: 1, Depth: 1, needs: own}
	b := binary.AppendVarint(append(make([]byte, 0, 64), form), int64(own.variables))
	for _, part := range parts {
		t := part.Shape()
		s.Size += t.Size
		s.Depth = max(s.Depth, t.Depth+1)
		s.needs = s.needs.and(t.needs)
		b = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, t.Digest[0]), t.Digest[1])
	}
	s.Digest = hash(b)
	return node{parts, s}
}

// Parts implements [Tree].
func (n *node) Parts() []Concept { return n.parts }

// Shape implements [Concept].
func (n *node) Shape() Shape { return n.shape }

// A Branch tests a variable, and hands the whole assignment to its first part
// if that is 0 and to its second if it is 1.
type Branch struct {
	node
	variable int
}

// NewBranch returns the concept that is zero where variable v is 0, else one.
func NewBranch(v int, zero, one Concept) *Branch {
	return &Branch{newNode('b', needs{variables: v + 1, kinds: onAssignments}, []Concept{zero, one}), v}
}

// Var returns the variable that b tests.
func (b *Branch) Var() int { return b.variable }

// Eval implements [Concept].
func (b *Branch) Eval(p Point) bool { return b.parts[p[b.variable]&1].Eval(p) }

func (*Branch) monotone() bool { return false }

func (b *Branch) withParts(parts []Concept) Tree { return NewBranch(b.variable, parts[0], parts[1]) }

// A Prefix reads one letter. Part 0 decides the empty word, and part 1+a
// decides what follows a first letter a. A Mealy machine has no answer before
// its first step, so there part 0 also decides the words of one letter.
type Prefix struct{ node }

// NewPrefix returns the concept with the given parts, one more than there are
// letters. It keeps the slice.
func NewPrefix(parts ...Concept) *Prefix {
	own := needs{letters: len(parts) - 1}
	if slices.ContainsFunc(parts, func(part Concept) bool { return part.Shape().needs.kinds == 0 }) {
		own.kinds = onWords // a constant is Boolean, and so cannot stand beside outputs
	}
	return &Prefix{newNode('p', own, parts)}
}

// Answer implements [Concept].
func (t *Prefix) Answer(w Point) Answer {
	if w == "" || len(w) == 1 && t.shape.needs.kinds == onWords<<Mealy {
		return t.parts[0].Answer(w)
	}
	return t.parts[1+int(w[0])].Answer(w[1:])
}

// Eval implements [Concept].
func (t *Prefix) Eval(w Point) bool { return t.Answer(w) == True }

func (*Prefix) monotone() bool { return false }

func (*Prefix) withParts(parts []Concept) Tree { return NewPrefix(parts...) }

// An And is the conjunction of concepts over assignments.
type And struct{ node }

// NewAnd returns the conjunction of the parts. It keeps the slice.
func NewAnd(parts ...Concept) *And { return &And{newNode('&', needs{kinds: onAssignments}, parts)} }

// Eval implements [Concept].
func (a *And) Eval(p Point) bool {
	for _, part := range a.parts {
		if !part.Eval(p) {
			return false
		}
	}
	return true
}

func (a *And) monotone() bool {
	return !slices.ContainsFunc(a.parts, func(part Concept) bool { return !part.monotone() })
}

func (*And) withParts(parts []Concept) Tree { return NewAnd(parts...) }

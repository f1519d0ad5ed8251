package cells

import (
	"errors"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// This file is Fact 2 and Lemma 3. A decision tree is a [concepts.Const], or a
// [*concepts.Branch] over decision trees. No conversion changes the size: the
// number of leaves or of terms.

// ErrNoTree means that a concept or a complete set is not that of a decision tree.
var ErrNoTree = errors.New("not a decision tree")

// OfTree returns the terms of a decision tree's leaves, which are a complete set
// (Fact 2). Leaves that no assignment reaches are left out.
func OfTree(n int, tree concepts.Concept) (Set, error) {
	s := Set{N: n}
	err := s.collect(CubeOf(n, nil), tree)
	return s, err
}

func (s *Set) collect(c Cube, tree concepts.Concept) error {
	switch t := tree.(type) {
	case concepts.Const:
		s.Terms = append(s.Terms, c.Term())
		return nil
	case *concepts.Branch:
		v := t.Var()
		if !c.Free(v) {
			return s.collect(c, t.Parts()[c[v]&1])
		}
		if err := s.collect(c.Fix(v, false), t.Parts()[0]); err != nil {
			return err
		}
		return s.collect(c.Fix(v, true), t.Parts()[1])
	default:
		return ErrNoTree
	}
}

// Tree returns the decision tree for f whose leaves are the terms of s, a
// complete set on each of whose terms f is constant. Not every set has one.
func (s Set) Tree(f concepts.Concept) (concepts.Concept, error) {
	root, err := s.Arrange()
	if err != nil {
		return nil, err
	}
	for _, leaf := range root.Leaves() {
		leaf.Label(concepts.Const(f.Eval(leaf.cell.(Cube).Corner(false))))
	}
	if _, err := OfTree(s.N, root.Concept()); err != nil {
		return nil, err
	}
	return root.Concept(), nil
}

// DNFs returns disjoint DNFs for f and for its complement, made of the terms of
// s, a complete set on each of whose terms f is constant.
func (s Set) DNFs(f concepts.Concept) (inside, outside *concepts.DNF) {
	terms := map[bool][]concepts.Term{}
	for _, t := range s.Terms {
		value := f.Eval(CubeOf(s.N, t).Corner(false))
		terms[value] = append(terms[value], t)
	}
	return concepts.NewDNF(terms[true]...), concepts.NewDNF(terms[false]...)
}

// OfDNFs returns the terms of the formulas. They are a complete set if the
// formulas are disjoint DNFs for a function and for its complement.
func OfDNFs(n int, formulas ...*concepts.DNF) Set {
	s := Set{N: n}
	for _, f := range formulas {
		s.Terms = slices.AppendSeq(s.Terms, f.Terms())
	}
	return s
}

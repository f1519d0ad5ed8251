package plain

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
)

// A coverer covers a tree leaf by leaf. Each cover is of a subtree with the
// variables on its path fixed, and mentions none of them.
//
// Fixing variables keeps a function monotone. So if the whole is monotone then,
// by induction, every cover on the way is a set of minimal terms, and one with a
// negation shows that the whole is not.
type coverer struct {
	ctx     context.Context
	path    []byte // by variable: '0', '1' or free
	allowed int    // the size of a cover that is not monotone
}

const free = '-'

func newCoverer(ctx context.Context, d concepts.Assignments, allowed int) *coverer {
	return &coverer{ctx, bytes.Repeat([]byte{free}, d.N()), allowed}
}

// check holds f to one limit on its size if it is monotone, and to another if not.
func (k *coverer) check(f *concepts.DNF, monotone, other int) error {
	if size := f.Shape().Size; size > monotone || size > min(other, k.allowed) && !concepts.Monotone(f) {
		return ErrTooLarge
	}
	return k.ctx.Err()
}

func (k *coverer) cover(c concepts.Concept) (*concepts.DNF, error) {
	switch c := c.(type) {
	case concepts.Const:
		if c {
			return concepts.NewDNF(concepts.Term{}), nil
		}
		return concepts.NewDNF(), nil
	case *concepts.Branch:
		return k.branch(c)
	case *concepts.Diagram:
		f, err := coverDiagram(k.ctx, c, MaxSize, k.allowed)
		if err != nil {
			return nil, err
		} else if k.restrict(f) == f {
			return f, nil
		}
		return k.cover(f)
	case *concepts.DNF:
		if f := k.restrict(c); concepts.Monotone(f) {
			return absorb(f), nil
		}
	default:
		if terms, ok, err := dd.ListMinimalTerms(k.ctx, c, MaxSize); err != nil {
			return nil, err
		} else if ok {
			return k.cover(concepts.NewDNF(terms...))
		}
	}
	return k.primes(c)
}

// coverDiagram returns the terms of d, within one limit on their size if it is
// monotone, and another if not.
func coverDiagram(ctx context.Context, d *concepts.Diagram, monotone, other int) (*concepts.DNF, error) {
	terms, err := dd.MinimalTerms(ctx, d)
	limit := monotone
	if errors.Is(err, dd.ErrNegation) {
		terms, err = dd.Cover(ctx, d)
		limit = other
	}
	if errors.Is(err, dd.ErrTooLarge) || err == nil && !terms.Within(limit) {
		return nil, ErrTooLarge
	} else if err != nil {
		return nil, err
	}
	return concepts.NewDNF(slices.Collect(terms.All())...), nil
}

func (k *coverer) branch(b *concepts.Branch) (*concepts.DNF, error) {
	v := b.Var()
	if k.path[v] != free {
		return k.cover(b.Parts()[k.path[v]-'0'])
	}
	var halves [2]*concepts.DNF
	for i, part := range b.Parts() {
		k.path[v] = '0' + byte(i)
		half, err := k.cover(part)
		if err != nil {
			return nil, err
		}
		halves[i] = half
	}
	k.path[v] = free
	f := merge(v, halves[0], halves[1])
	return f, k.check(f, MaxSize, MaxSize)
}

// merge returns a cover of !v&zero | v&one. A term that the other half covers
// needs no literal of v. In a monotone function that goes for all of zero's.
func merge(v int, zero, one *concepts.DNF) *concepts.DNF {
	guard := func(t concepts.Term, value bool) concepts.Term {
		t, _ = concepts.NewTerm(append(slices.Clip(t), concepts.Lit(v, value))...)
		return t
	}
	onlyOne, onlyZero := one.Changes(zero)
	var added, removed []concepts.Term
	for _, t := range onlyZero {
		if !one.Covers(t) {
			added, removed = append(added, guard(t, false)), append(removed, t)
		}
	}
	for _, t := range onlyOne {
		if !zero.Covers(t) {
			t = guard(t, true)
		}
		added = append(added, t)
	}
	return zero.Without(removed...).With(added...)
}

// restrict returns f with the variables on the path fixed.
func (k *coverer) restrict(f *concepts.DNF) *concepts.DNF {
	fixed := func(l concepts.Literal) bool { return k.path[l.Var()] != free }
	fails := func(l concepts.Literal) bool { return k.path[l.Var()] == concepts.Digit(!l.Value()) }
	var added, removed []concepts.Term
	for t := range f.Terms() {
		if !slices.ContainsFunc(t, fixed) {
			continue
		}
		removed = append(removed, t)
		if !slices.ContainsFunc(t, fails) {
			added = append(added, slices.DeleteFunc(slices.Clone(t), fixed))
		}
	}
	return f.Without(removed...).With(added...)
}

// absorb returns f without the terms that contain another.
func absorb(f *concepts.DNF) *concepts.DNF {
	var absorbed []concepts.Term
	in := make([]bool, 2*concepts.MaxVariables)
	for t := range f.Terms() {
		for _, l := range t {
			in[l] = true
		}
		for s := range f.Select(func(l concepts.Literal) bool { return in[l] }) {
			if len(s) < len(t) {
				absorbed = append(absorbed, t)
				break
			}
		}
		for _, l := range t {
			in[l] = false
		}
	}
	return f.Without(absorbed...)
}

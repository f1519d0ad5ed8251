package concepts

import (
	"iter"
	"slices"
	"strings"
)

// A DNF is a disjunction of a set of terms. The zero DNF has none and is false.
//
// The terms form a trie, so their order is canonical, evaluation skips every
// term that starts with a false literal, and an edit copies one path.
type DNF struct {
	root                       *trie
	terms, literals, negations int
	variables                  int
	sum                        Digest
}

// NewDNF returns the disjunction of the terms.
func NewDNF(terms ...Term) *DNF { return new(DNF).With(terms...) }

func (f *DNF) tally(t Term, sign int) {
	f.terms += sign
	f.literals += sign * len(t)
	for _, l := range t {
		f.variables = max(f.variables, l.Var()+1)
		if !l.Value() {
			f.negations += sign
		}
	}
	if d := digest('t', 0, t); sign > 0 {
		f.sum = f.sum.plus(d)
	} else {
		f.sum = f.sum.minus(d)
	}
}

// With returns f with the terms added. If it has them all, that is f itself.
func (f *DNF) With(terms ...Term) *DNF { return f.edit(terms, +1) }

// Without returns f with the terms removed. If it has none, that is f itself.
func (f *DNF) Without(terms ...Term) *DNF { return f.edit(terms, -1) }

func (f *DNF) edit(terms []Term, sign int) *DNF {
	g := *f
	terms = slices.SortedFunc(slices.Values(terms), slices.Compare)
	terms = slices.CompactFunc(terms, slices.Equal)
	terms = slices.DeleteFunc(terms, func(t Term) bool { return f.Has(t) == (sign > 0) })
	if len(terms) == 0 {
		return f
	}
	for _, t := range terms {
		g.tally(t, sign)
	}
	g.root = f.root.toggle(terms, 0)
	return &g
}

// Len returns the number of terms.
func (f *DNF) Len() int { return f.terms }

// Has reports whether t is one of the terms.
func (f *DNF) Has(t Term) bool {
	n := f.root
	for _, l := range t {
		n = n.child(l)
	}
	return n != nil && n.end
}

// Covers reports whether some term has only literals of t, so that t implies f.
func (f *DNF) Covers(t Term) bool { return f.root.covers(t) }

// Terms yields the terms in ascending order.
func (f *DNF) Terms() iter.Seq[Term] { return f.Select(func(Literal) bool { return true }) }

// Satisfied yields the terms that are true at p.
func (f *DNF) Satisfied(p Point) iter.Seq[Term] {
	return f.Select(func(l Literal) bool { return l.Eval(p) })
}

// Select yields, in ascending order, the terms whose literals all pass the test.
func (f *DNF) Select(pass func(Literal) bool) iter.Seq[Term] {
	return func(yield func(Term) bool) { f.root.walk(nil, pass, yield) }
}

// Implying returns the terms that have every literal of t, and so imply it.
func (f *DNF) Implying(t Term) []Term { return f.root.supersets(nil, t, nil) }

// Changes returns the terms that f has gained and lost since old. It skips
// whatever the two share, so it is quick if one was made from the other.
func (f *DNF) Changes(old *DNF) (added, removed []Term) {
	compareTries(old.root, f.root, nil, func(t Term, gained bool) {
		if gained {
			added = append(added, t)
		} else {
			removed = append(removed, t)
		}
	})
	return added, removed
}

// Eval implements [Concept].
func (f *DNF) Eval(p Point) bool { return f.root != nil && f.root.eval(p) }

// Shape implements [Concept].
func (f *DNF) Shape() Shape {
	return Shape{
		Size:   1 + f.terms + f.literals,
		Digest: f.sum,
		needs:  needs{variables: f.variables, kinds: onAssignments},
	}
}

func (f *DNF) monotone() bool { return f.negations == 0 }

func (f *DNF) String() string {
	if f.terms == 0 {
		return "0"
	}
	var terms []string
	for t := range f.Terms() {
		terms = append(terms, t.String())
	}
	return strings.Join(terms, " | ")
}

// A CNF is a conjunction of clauses, kept as the DNF of the points it excludes:
// each clause is the [Term.Opposite] of a term there.
type CNF struct{ excluded *DNF }

// Excluding returns the CNF that is false exactly where f is true.
func Excluding(f *DNF) *CNF { return &CNF{f} }

// Excluded returns the DNF that is true exactly where c is false.
func (c *CNF) Excluded() *DNF { return c.excluded }

// Eval implements [Concept].
func (c *CNF) Eval(p Point) bool { return !c.excluded.Eval(p) }

// Shape implements [Concept].
func (c *CNF) Shape() Shape {
	s := c.excluded.Shape()
	s.Digest = Digest{^s.Digest[0], ^s.Digest[1]}
	return s
}

func (c *CNF) monotone() bool { return c.excluded.negations == c.excluded.literals }

package plain

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
)

// Reading returns a plain concept that equals c except at open points, where
// either value will do. Those are the points that LMQ omits, at which a learner
// is free to leave any value that suits it.
//
// A DNF goes through the two steps that Espresso takes with don't-cares: terms
// are widened over open points, and then dropped if only open points need them.
// With 100 open, x1&x2 | x1&x3 becomes x1. With 101 open, x2 | x1&x3 becomes x2.
// Each step is proved to change no other point.
// An automaton flips each open word whose flip saves states.
//
// The search is greedy, so a plainer reading may exist. If monotone is set, the
// target is known to be so, and a reading without negation is tried first.
func Reading(ctx context.Context, domain concepts.Domain, c concepts.Concept, open []concepts.Point, monotone bool) (concepts.Concept, error) {
	c, err := Form(ctx, domain, c)
	if err != nil || len(open) == 0 {
		return c, err
	}
	switch c := c.(type) {
	case *concepts.Machine:
		if c.Kind() != concepts.Acceptor {
			return c, nil // an output has no opposite to try
		}
		return flipWords(ctx, c, open)
	case *concepts.DNF:
		r := &reader{
			domain: domain.(concepts.Assignments), f: c,
			open: open, isOpen: setOf(open), checker: equiv.New(domain, c),
		}
		return r.read(ctx, monotone)
	default:
		return c, nil
	}
}

func setOf(points []concepts.Point) map[concepts.Point]bool {
	set := make(map[concepts.Point]bool, len(points))
	for _, p := range points {
		set[p] = true
	}
	return set
}

func flipWords(ctx context.Context, d *concepts.DFA, open []concepts.Point) (*concepts.DFA, error) {
	for before := d.Len() + 1; d.Len() < before; {
		before = d.Len()
		for _, w := range open {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if flipped := d.Except(w).Minimal(); flipped.Len() < d.Len() {
				d = flipped
			}
		}
	}
	return d, nil
}

// A reader rewrites f, which changes only at open points.
type reader struct {
	domain  concepts.Assignments
	f       *concepts.DNF
	open    []concepts.Point
	isOpen  map[concepts.Point]bool
	checker *equiv.Checker
	err     error // the first, after which nothing changes
}

func (r *reader) read(ctx context.Context, monotone bool) (*concepts.DNF, error) {
	if monotone && !concepts.Monotone(r.f) {
		r.adopt(ctx, r.withoutNegation())
	}
	for before := (*concepts.DNF)(nil); r.f != before && r.err == nil; {
		before = r.f
		for _, p := range r.open {
			r.widenOver(ctx, p)
		}
	}
	longestFirst := Resting(r.f, r.open, false)
	slices.SortStableFunc(longestFirst, func(s, t concepts.Term) int { return len(t) - len(s) })
	for _, t := range longestFirst {
		if g := r.f.Without(t); r.plausible(t, g) {
			r.adopt(ctx, g)
		}
	}
	return r.f, r.err
}

// withoutNegation returns the least monotone function that is true wherever f is,
// open points aside.
func (r *reader) withoutNegation() *concepts.DNF {
	var terms []concepts.Term
	for t := range r.f.Terms() {
		seen := map[concepts.Point]bool{}
		var climb func(p concepts.Point)
		climb = func(p concepts.Point) {
			if seen[p] || !t.Eval(p) {
				return
			}
			seen[p] = true
			if !r.isOpen[p] {
				terms = append(terms, concepts.Above(p))
				return
			}
			for v := range len(p) {
				if !p.Bit(v) {
					climb(p.Flip(v))
				}
			}
		}
		climb(r.least(t))
	}
	return absorb(concepts.NewDNF(terms...))
}

// widenOver drops a literal from each term that it alone keeps from p, if it can.
func (r *reader) widenOver(ctx context.Context, p concepts.Point) {
	for v := range len(p) {
		for _, t := range slices.Collect(r.f.Satisfied(p.Flip(v))) {
			wider := slices.DeleteFunc(slices.Clone(t), func(l concepts.Literal) bool { return l.Var() == v })
			if len(wider) < len(t) && r.f.Has(t) && r.plausible(wider, r.f) {
				r.adopt(ctx, r.f.Without(r.f.Implying(wider)...).With(wider))
			}
		}
	}
	if r.err == nil {
		r.err = ctx.Err()
	}
}

// plausible reports whether g is true or open at the least point of t and those
// just above it. That saves most proofs that would fail.
func (r *reader) plausible(t concepts.Term, g *concepts.DNF) bool {
	least := r.least(t)
	fits := func(p concepts.Point) bool { return !t.Eval(p) || r.isOpen[p] || g.Eval(p) }
	if !fits(least) {
		return false
	}
	for v := range len(least) {
		if !fits(least.Flip(v)) {
			return false
		}
	}
	return true
}

func (r *reader) least(t concepts.Term) concepts.Point { return t.Force(r.domain.Fill(false)) }

// adopt makes g the reading, if it is proved to differ only at open points.
func (r *reader) adopt(ctx context.Context, g *concepts.DNF) {
	if r.err != nil {
		return
	}
	var differs bool
	_, differs, r.err = r.checker.Find(ctx, g, equiv.Search{Ignore: r.open})
	if !differs && r.err == nil {
		r.f = g
	}
}

// Resting returns the terms of f that may be no implicants of the target, being
// true at an open point. If both are monotone only a term's least point counts, since
// all above a true point is true.
func Resting(f *concepts.DNF, open []concepts.Point, monotone bool) []concepts.Term {
	resting := concepts.NewDNF()
	for _, p := range open {
		for t := range f.Satisfied(p) {
			if !monotone || !concepts.Monotone(f) || len(t) == len(p.Ones()) {
				resting = resting.With(t)
			}
		}
	}
	return slices.Collect(resting.Terms())
}

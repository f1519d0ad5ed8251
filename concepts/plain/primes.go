package plain

import (
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
)

// Each search for a prime is slower than the last, so a leaf whose primes have
// more terms and literals than this is given up within seconds.
const (
	maxPrimes         = 1 << 17
	maxMonotonePrimes = 1 << 19 // a fault tree's 46,000 cut sets fit
)

// maxPruned bounds the terms of a cover that is made irredundant, at quadratic cost.
const maxPruned = 1 << 11

// primes covers c with prime implicants: while some true point is uncovered, it
// widens that point as far as c stays true. The prime implicants of a monotone
// function are its minimal terms, and a cover needs them all.
func (k *coverer) primes(c concepts.Concept) (*concepts.DNF, error) {
	s := newSolver(k.ctx, k.path, c)
	f := concepts.NewDNF()
	for s.solve(s.output) {
		t := s.widen(c)
		s.Clause(s.Literals(t.Opposite())...) // rules out only true points, which widen never looks for
		f = f.With(t)
		if err := k.check(f, maxMonotonePrimes, maxPrimes); err != nil {
			return nil, err
		}
	}
	if !concepts.Monotone(f) && f.Len() <= maxPruned {
		f = k.prune(f)
	}
	return f, k.ctx.Err()
}

// widen returns a prime implicant of c that holds at the solver's model.
func (s *solver) widen(c concepts.Concept) concepts.Term {
	p, t := s.model()
	t, _ = s.implies(t)
	for _, l := range slices.Clone(t) {
		if i := slices.Index(t, l); i >= 0 && c.Eval(p.Flip(l.Var())) {
			if core, ok := s.implies(slices.Concat(t[:i], t[i+1:])); ok {
				t = core
			}
		}
	}
	return t
}

// prune drops, longest first, each term that the others cover together.
func (k *coverer) prune(f *concepts.DNF) *concepts.DNF {
	s := newSolver(k.ctx, k.path, concepts.Const(false))
	terms := formula.ShortestFirst(f)
	outside := make([]concepts.Wire, len(terms))
	for i, t := range terms {
		outside[i] = s.Add(concepts.NewDNF(t)).Not()
	}
	for i, t := range slices.Backward(terms) {
		inside := outside[i].Not()
		outside[i] = concepts.High
		if s.solve(append(slices.Clip(outside), inside)...) {
			outside[i] = inside.Not()
		} else {
			f = f.Without(t)
		}
	}
	return f
}

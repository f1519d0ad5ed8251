package bbk

import (
	"math"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A Schedule says how [Split] comes by t, the most steps that the base learner
// takes with an honest teacher. A step is a query of either kind, new or not.
//
// The zero Schedule takes t from the base learner's Bound, if that has one under
// the rules. Otherwise it starts afresh in stages k = 0, 1, … with t = 4n·4ᵏ. It
// leaves a stage once more than 2ᵏ copies of one level have run out of steps, or
// more have failed than the teacher has lies. When t and 2ᵏ reach the true t and
// ℓ, neither can happen (Claim 21), so the cost stays polynomial.
type Schedule struct {
	// Steps, unless 0, is t.
	Steps int
	// Paper selects the doubling in the proof of Theorem 17: stage k tries
	// t = ℓ = 2ᵏ for as many steps as Claim 23 would allow. It takes O((ℓ+t)²n)
	// steps, and much of that even if no lie is told. It needs assignments.
	Paper bool
}

// A stage is one guess at t, and the signs on which to give it up.
type stage struct {
	steps    int  // t
	final    bool // t is no guess
	overruns int  // the most copies of one level that may run out of steps
	depth    int  // the deepest level at which one may
	total    int  // unless 0, the most steps of all copies together
}

// typicalWord stands for n in the first guess at t over words.
const typicalWord = 64

func (s Schedule) stage(k int, base learners.Learner, rules concepts.Rules) stage {
	const unbounded = math.MaxInt
	// A tree over assignments has n levels. One over words has as many as the
	// longest faulty word has letters, a third unknown to double.
	n, depth := typicalWord, 2<<k
	if d, ok := rules.Domain.(concepts.Assignments); ok {
		n, depth = d.N(), d.N()
	}
	steps, known := s.Steps, s.Steps > 0
	if !known && !s.Paper && base.Bound != nil {
		var cost concepts.Cost
		cost, known = base.Bound(rules)
		steps = cost.Total(1)
	}
	switch {
	case known:
		return stage{steps: steps, final: true, overruns: unbounded, depth: concepts.DefaultLimits().HypothesisDepth}
	case s.Paper:
		// Starting a copy counts as a step, and a cell of one point may take three.
		t, lies := 1<<k, 1<<k
		return stage{steps: t, overruns: unbounded, depth: unbounded, total: (2*n*lies + 1) * (t + 2)}
	}
	return stage{steps: 4 * n << (2 * k), overruns: 1 << k, depth: depth}
}

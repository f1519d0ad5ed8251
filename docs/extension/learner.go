package main

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// clauses learns a monotone function as a CNF. It is written for an honest
// teacher, and leaves every fault to the wrappers.
var clauses = learners.Learner{
	Name:        "clauses",
	Summary:     "monotone CNF, by raising one variable at a time",
	Classes:     []concepts.Class{concepts.ClassMonotone},
	Membership:  true,
	Equivalence: true,
	Learn:       learnClauses,
}

// learnClauses walks up from each counterexample to a maximal false point. The
// variables that are still 0 there cannot all be 0 in a true point.
func learnClauses(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
	excluded := concepts.NewDNF()
	for {
		h := concepts.Excluding(excluded)
		x, equal, err := o.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case !h.Eval(x):
			return nil, learners.ErrStuck // we excluded a true point, so we were misled
		}
		var zeros concepts.Term
		for v := range len(x) {
			if x.Bit(v) {
				continue
			}
			switch positive, err := learners.Label(ctx, o, x.Flip(v)); {
			case err != nil:
				return nil, err
			case positive:
				zeros = append(zeros, concepts.Lit(v, false))
			default:
				x = x.Flip(v)
			}
		}
		excluded = excluded.With(zeros)
	}
}

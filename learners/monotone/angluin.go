// Package monotone learns monotone DNF formulas.
//
// All three learners walk down from a positive counterexample to a minimal
// true point, whose ones are a term of the target. They differ in the length
// of their steps and in how far they trust the answers.
package monotone

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Angluin is the learner of Angluin, "Queries and Concept Learning" (1988). It
// needs every answer, and true ones.
//
// Its hypothesis has only minimal terms of the target, so each counterexample
// is positive and lies above a new one. For m terms it asks at most mn
// membership queries and m+1 equivalence queries.
var Angluin = learners.Learner{
	Name:        "angluin",
	Summary:     "monotone DNF, by dropping one variable at a time (Angluin 1988)",
	Classes:     []concepts.Class{concepts.ClassMonotone},
	Membership:  true,
	Equivalence: true,
	Proper:      true,
	Bound:       oneWalkPerTerm,
	Learn:       angluin,
}

func oneWalkPerTerm(rules concepts.Rules) (concepts.Cost, bool) {
	n := rules.Domain.(concepts.Assignments).N()
	return concepts.Cost{Membership: rules.Size * n, Equivalence: rules.Size + 1}, rules.Size > 0
}

func angluin(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
	h := concepts.NewDNF()
	for {
		x, equal, err := o.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case h.Eval(x):
			return nil, learners.ErrStuck
		}
		for _, v := range x.Ones() {
			below := x.Flip(v)
			positive, err := learners.Label(ctx, o, below)
			if err != nil {
				return nil, err
			}
			if positive {
				x = below
			}
		}
		h = h.With(concepts.Above(x))
	}
}

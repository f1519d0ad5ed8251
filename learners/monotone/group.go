package monotone

import (
	"context"
	"math/bits"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Group shrinks each positive counterexample by group testing: it drops many
// variables at once, and bisects a group that turns out to hold a needed one.
// A term of k variables costs about log C(n,k) queries where [Angluin] pays n.
//
// Faults can make a descent end too high or too low. Counterexamples undo both:
// a negative one deletes the terms below it and bars them for good, and a new
// term deletes its supersets. So Group reaches the yes whatever the membership
// queries say, but its cost has a proved bound only under an honest teacher:
// m(n + k + k log n) membership and m+1 equivalence queries for m terms.
var Group = learners.Learner{
	Name:        "group",
	Summary:     "monotone DNF by group testing, also when answers are missing or false",
	Classes:     []concepts.Class{concepts.ClassMonotone},
	Membership:  true,
	Equivalence: true,
	Proper:      true,
	Tolerates:   learners.Silence | learners.Omissions | learners.Lies,
	Unbounded:   learners.Omissions | learners.Lies,
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		n := rules.Domain.(concepts.Assignments).N()
		k := n
		if rules.Width > 0 {
			k = rules.Width
		}
		// A 1 drops a variable. A 0 starts a bisection, or at least halves one.
		return concepts.Cost{Membership: rules.Size * (n + k*bits.Len(uint(n))), Equivalence: rules.Size + 1}, rules.Size > 0
	},
	Learn: group,
}

func group(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	w := newWitness(o, rules)
	model := newModel(rules)
	random := concepts.Rand(seed, "group")
	for {
		x, equal, err := o.Guess(ctx, w.h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return w.h, nil
		}
		wrong := slices.Collect(w.h.Satisfied(x))
		switch {
		case wrong != nil && w.honest, w.refuted.Eval(x):
			return nil, learners.ErrStuck
		case wrong != nil:
			w.refuted = w.refuted.With(below(x))
		default:
			t, err := descend(ctx, w, model, random, x)
			if err != nil {
				return nil, err
			}
			if !w.honest {
				wrong = w.h.Implying(t)
			}
			w.h = w.h.With(t)
			model.count(t, +1)
		}
		w.h = w.h.Without(wrong...)
		for _, t := range wrong {
			model.count(t, -1)
		}
	}
}

// below returns the term that is true at the assignment p and below.
func below(p concepts.Point) concepts.Term {
	var t concepts.Term
	for _, v := range zeros(p) {
		t = append(t, concepts.Lit(v, false))
	}
	return t
}

func zeros(p concepts.Point) []int {
	var all []int
	for v := range len(p) {
		if !p.Bit(v) {
			all = append(all, v)
		}
	}
	return all
}

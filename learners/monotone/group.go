package monotone

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Group shrinks each positive counterexample by group testing: it drops many
// variables at once, in groups that make both answers equally likely. A term of k
// variables costs about log C(n,k) queries where [Angluin] pays n. Answers that may
// be wrong are weighed by Bayes' rule, as in Horstein's probabilistic bisection.
//
// Faults can still make a descent end too high or too low. Counterexamples undo
// both: a negative one deletes the terms below it and bars them for good, and a new
// term deletes its supersets. So Group reaches the yes whatever the membership
// queries say, but its cost has a proved bound only under an honest teacher:
// O(mk log n) membership and m+1 equivalence queries for m terms.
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
		// A descent makes k+1 searches. The right outcome of one starts with a chance
		// of at least 1/(evenShare·(n+1)), which two queries at least double.
		search := 2 * (1 + bits.Len(uint(evenShare*(n+1))))
		return concepts.Cost{Membership: rules.Size * (k + 1) * min(n, search), Equivalence: rules.Size + 1}, rules.Size > 0
	},
	Learn: group,
}

// A lesson is what [Group] carries from one descent to the next.
type lesson struct {
	oracle  learners.Oracle
	random  *rand.Rand
	h       *concepts.DNF // the hypothesis
	refuted *concepts.DNF // true at the negative counterexamples and below
	prior   *prior
	noise   *noise
}

func group(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	l := &lesson{o, concepts.Rand(seed, "group"), concepts.NewDNF(), concepts.NewDNF(), newPrior(rules), newNoise(rules)}
	for {
		x, equal, err := o.Guess(ctx, l.h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return l.h, nil
		}
		wrong := slices.Collect(l.h.Satisfied(x))
		switch {
		case wrong != nil && l.noise.honest, l.refuted.Eval(x):
			return nil, learners.ErrStuck
		case wrong != nil:
			l.refuted = l.refuted.With(below(x))
		default:
			t, err := l.descend(ctx, x)
			if err != nil {
				return nil, err
			}
			if !l.noise.honest {
				wrong = l.h.Implying(t)
			}
			l.h = l.h.With(t)
			l.prior.count(t, +1)
		}
		l.h = l.h.Without(wrong...)
		for _, t := range wrong {
			l.prior.count(t, -1)
		}

	}
}

// below returns the term that is true at the assignment p and below.
func below(p concepts.Point) concepts.Term {
	return slices.DeleteFunc(concepts.Only(p), concepts.Literal.Value)
}

// Package automata learns regular languages from membership and equivalence
// queries.
//
// Its learners name each state of the target by an access word that leads to
// it, and admit a new state only when a suffix proves it different from the
// others. So no hypothesis has more states than the target, and every
// counterexample adds one. They differ in how they decide where a transition
// goes. Below, n counts the target's states and k its letters, and m is the
// length of the longest counterexample.
package automata

import (
	"context"
	"math/bits"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A word is a point of [concepts.Words].
type word = concepts.Point

// A classifier decides where transitions go. It is what one learner has and
// another has not.
type classifier interface {
	// close gives every transition of the machine a target, adding states as needed.
	close(ctx context.Context) error
	// separate takes in that the suffix tells t from the state that it goes to.
	separate(ctx context.Context, t transition, suffix word) error
}

// learn is the loop of Angluin's paper. It uses a counterexample until the
// hypothesis gets it right, and only then pays for another.
func learn(ctx context.Context, m *machine, c classifier) (concepts.Concept, error) {
	if err := c.close(ctx); err != nil {
		return nil, err
	}
	for {
		h, counterexample, equal, err := m.guess(ctx)
		if equal || err != nil {
			return h, err
		}
		for m.wrong(counterexample) {
			t, suffix, err := m.blame(ctx, counterexample)
			if err != nil {
				return nil, err
			}
			if err := c.separate(ctx, t, suffix); err != nil {
				return nil, err
			}
			if err := c.close(ctx); err != nil {
				return nil, err
			}
		}
	}
}

// declare returns a learner of this package. All have the same worst case: the
// empty word and kn transitions meet at most n suffixes each, and at most n
// counterexamples are bisected.
func declare(name, summary string, learn learners.Func) learners.Learner {
	return learners.Learner{
		Name:        name,
		Summary:     summary,
		Classes:     []concepts.Class{concepts.ClassDFA},
		Membership:  true,
		Equivalence: true,
		Proper:      true,
		Learn:       learn,
		Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
			n, k, m := rules.Size, letters(rules), rules.Limits.WordLength
			return concepts.Cost{Membership: (1+k*n)*n + n*bits.Len(uint(m)), Equivalence: n}, n > 0 && m > 0
		},
	}
}

func letters(rules concepts.Rules) int { return len(rules.Domain.(concepts.Words).Letters) }

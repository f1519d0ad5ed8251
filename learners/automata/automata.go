// Package automata learns regular languages from membership and equivalence
// queries.
//
// Its learners name each state of the target by an access word that leads to
// it, and admit a new state only when a suffix proves it different from the
// others. So with honest answers no hypothesis has more states than the target.
// They differ in how they decide where a transition goes.
//
// Below, n counts the target's states and k its letters, and m is the length
// of the longest counterexample.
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

// learn is the loop of Angluin's paper.
func learn(ctx context.Context, m *machine, c classifier) (concepts.Concept, error) {
	if err := c.close(ctx); err != nil {
		return nil, err
	}
	for {
		h, w, equal, err := m.guess(ctx)
		if equal || err != nil {
			return h, err
		} else if m.denies(w) {
			return nil, learners.ErrStuck
		}
		m.labels[w] = !m.accepts(w)
		if err := refine(ctx, m, c, w); err != nil {
			return nil, err
		}
	}
}

// refine uses a counterexample until the machine gets it right.
func refine(ctx context.Context, m *machine, c classifier, w word) error {
	for {
		if err := c.close(ctx); err != nil || !m.wrong(w) {
			return err
		}
		culprit, err := m.blame(ctx, w)
		if err != nil {
			return err
		}
		if err := c.separate(ctx, culprit[0].transition, culprit[0].suffix); err != nil {
			return err
		}
	}
}

// An algorithm goes on from the machine of one state.
type algorithm func(context.Context, *machine, concepts.Rules) (concepts.Concept, error)

// declare returns a learner of this package that, on a target of n states and k
// letters, asks at most rounds(n, k) equivalence queries. At worst the empty word
// and kn transitions meet n suffixes each, and each round traces a counterexample.
func declare(name, summary string, tolerates learners.Faults, rounds func(n, k int) int, run algorithm) learners.Learner {
	return learners.Learner{
		Name:        name,
		Summary:     summary,
		Classes:     []concepts.Class{concepts.ClassDFA},
		Membership:  true,
		Equivalence: true,
		Proper:      true,
		Tolerates:   tolerates,
		Learn: func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
			m, err := start(ctx, o, rules, tolerates)
			if err != nil {
				return nil, err
			}
			return run(ctx, m, rules)
		},
		Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
			n, k, m := rules.Size, letters(rules), rules.Limits.WordLength
			tracing := rounds(n, k) * (scanned + bits.Len(uint(m)) + 1)
			return concepts.Cost{Membership: (1+k*n)*n + tracing, Equivalence: rounds(n, k)}, n > 0 && m > 0
		},
	}
}

// onePerState bounds the rounds of a learner to which each counterexample adds a state.
func onePerState(n, _ int) int { return n }

func letters(rules concepts.Rules) int { return len(rules.Domain.(concepts.Words).Letters) }

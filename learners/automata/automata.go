// Package automata learns DFAs, Moore machines and Mealy machines from
// membership and equivalence queries. To a learner all three are one thing: a
// function from a word to the output of its last step.
//
// Each learner names a state of the target by an access word that leads to it,
// and admits a new state only when suffixes tell it from all the others. So with
// honest answers no hypothesis has more states than the target. The learners
// differ in how they decide where a transition goes.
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

var classes = []concepts.Class{concepts.ClassDFA, concepts.ClassMoore, concepts.ClassMealy}

// A classifier decides where transitions go. It is what [KV] and [LStar] do not share.
type classifier interface {
	// close gives every transition of the machine a target, adding states as needed.
	close(ctx context.Context) error
	// separate takes in that the jump's suffix tells its transition from its target.
	separate(j jump)
}

// classic returns the learner that runs the loop of Angluin's paper over a classifier.
func classic(name, summary string, classify func(*machine) classifier) learners.Learner {
	return learners.Learner{
		Name:        name,
		Summary:     summary,
		Classes:     classes,
		Membership:  true,
		Equivalence: true,
		Proper:      true,
		Bound:       classicBound,
		Learn: func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
			m, err := newMachine(ctx, newObservations(o, rules))
			if err != nil {
				return nil, err
			}
			return learn(ctx, m, classify(m))
		},
	}
}

func learn(ctx context.Context, m *machine, c classifier) (concepts.Concept, error) {
	if err := c.close(ctx); err != nil {
		return nil, err
	}
	for {
		h, x, err := m.guess(ctx)
		if h != nil || err != nil {
			return h, err
		}
		for m.wrong(x) {
			b, err := m.blame(ctx, x)
			if err != nil {
				return nil, err
			}
			c.separate(b.jumps[0])
			if err := c.close(ctx); err != nil {
				return nil, err
			}
		}
	}
}

// classicBound counts the worst case: the empty word and kn transitions meet n
// suffixes each, and each of n counterexamples is read and traced.
func classicBound(rules concepts.Rules) (concepts.Cost, bool) {
	domain := rules.Domain.(concepts.Words)
	n, k, m := rules.Size, len(domain.Letters), rules.Limits.WordLength
	tracing := scanned + bits.Len(uint(m)) + 1
	if concepts.HasOutputs(domain) {
		tracing += m + 1
	}
	return concepts.Cost{Membership: (1+k*n)*n + n*tracing, Equivalence: n}, n > 0 && m > 0
}

// Package addressing learns the two classes of §4 of Simon, "How Many Missing
// Answers can be Tolerated by Query Learners?", which are easy with every
// answer and hard with a few missing.
//
// One algorithm serves both. It asks all address points in one batch, and then
// guesses, in seeded random order, the data points that the answers leave open.
// If the teacher may lie, it goes on to those that are one lie away, then two.
package addressing

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner learns ADDRESSING (§4.1) with n membership queries and the yes. Under
// IMQ, against a teacher who returns the hypothesis's own data point, it expects
// ((1+p)ⁿ + 1)/2 equivalence queries, which meets the lower bound of Lemma 2.
var Learner = learner("addressing", "Simon's ADDRESSING, by reading the address (§4.1)", concepts.ClassAddressing)

// Parity learns PARITY-ADDRESSING (§4.2) with nq membership queries and at most
// q equivalence queries, the yes included (Lemma 3).
var Parity = learner("parity-addressing", "Simon's PARITY-ADDRESSING, by reading the matrix (Lemma 3)", concepts.ClassParityAddressing)

func learner(name, summary string, class concepts.Class) learners.Learner {
	return learners.Learner{
		Name:        name,
		Summary:     summary,
		Classes:     []concepts.Class{class},
		Membership:  true,
		Equivalence: true,
		Proper:      true,
		Tolerates:   learners.Silence | learners.Omissions | learners.Lies,
		Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
			d := rules.Domain.(concepts.Addresses)
			return concepts.Cost{Membership: d.Bits * d.Columns, Equivalence: d.Columns}, true
		},
		Learn: learn,
	}
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	d := rules.Domain.(concepts.Addresses)
	points := make([]concepts.Point, d.Bits*d.Columns)
	for i := range points {
		points[i] = concepts.AddressPoint(i/d.Columns, i%d.Columns)
	}
	answers, err := o.Ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	lying := learners.FaultsOf(rules)&learners.Lies != 0
	k := newKnowledge(d, answers, lying)
	random := concepts.Rand(seed, "addressing")
	for aim := k.draw(random); aim != ""; {
		h, err := k.concept(aim, random)
		if err != nil {
			return nil, err
		}
		x, equal, err := o.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case !k.note(x, !h.Eval(x)):
			return nil, learners.ErrStuck
		}
		// A data point is kept until it is ruled out, or a lie that led to it is exposed.
		if lying || k.data != "" || !k.allows(aim) {
			aim = k.draw(random)
		}
	}
	return nil, learners.ErrStuck
}

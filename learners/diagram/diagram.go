// Package diagram learns a Boolean function as an ordered decision diagram, which
// is small for many functions that have no short list of terms.
//
// It learns as Kearns and Vazirani learn an automaton, with one discrimination tree
// for all levels. Take x1&x2 | x3. After the guess 1 gets the counterexample 000,
// the empty prefix parts from the constant 1 at that test. The prefix 0 stays in its
// class and so does 00, but 000 does not: the new node tests x3. The guess x3 gets
// 110, which parts the root from that node, and so on. No node is ever taken back.
//
// A monotone target costs several times less. Most labels follow from earlier ones, and
// most mistakes show as places where the hypothesis is not monotone.
//
// The size of a diagram can depend exponentially on the order of its variables. Where
// the given order proves dear, a survey of the target suggests others, and they compete.
package diagram

import (
	"context"
	"errors"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner learns any Boolean function of n variables. If its reduced diagram in some
// order has N nodes, the two constants included, then a tree in that order takes at most
// N-1 equivalence queries and 4N²(1+log n) membership queries: every counterexample
// adds a node, each of 2N edges meets each of N tests once, and placing a node meets
// them 4 log n times. The search for a better order multiplies the sum of the two
// bounds by at most 33.
//
// A lie, or the label that a vote gives to an omitted point, makes the target look
// like one with an exception. That has at most n more nodes, and at most n nodes go
// stale if a counterexample hits it. So with ℓ such faults, N+2ℓn stands for N.
var Learner = learners.Learner{
	Name:        "diagram",
	Summary:     "any Boolean function, as a decision diagram; cheap if it has structure, however many terms",
	Classes:     []concepts.Class{concepts.ClassBoolean},
	Membership:  true,
	Equivalence: true,
	Proper:      true,
	Tolerates:   learners.Silence | learners.Omissions | learners.Lies,
	Unbounded:   learners.Silence,
	Rank:        func(concepts.Rules) learners.Rank { return learners.Dear },
	// Where the rules bound the terms, learning those is cheap. Against a program, the
	// many guesses would each be a dear test.
	Rival: func(rules concepts.Rules) bool {
		return rules.Size == 0 && rules.Width == 0 && rules.Class != concepts.ClassParity && !rules.Tested
	},
	Learn: learn,
}

// solved carries the result out of whichever tree got the yes.
type solved struct{ h *concepts.Diagram }

func (solved) Error() string { return "solved" }

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	domain := rules.Domain.(concepts.Assignments)
	err := newSearch(teacher{
		ctx: ctx, domain: domain, price: max(1, rules.Price),
		monotone: rules.Class == concepts.ClassMonotone,
		random:   concepts.Rand(seed, "diagram"),
		pivots:   make([]concepts.Point, domain.N()),
	}, o, learners.FaultsOf(rules)).run()
	if result, ok := errors.AsType[solved](err); ok {
		return result.h, nil
	}
	return nil, err
}

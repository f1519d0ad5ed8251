// Package diagram learns a Boolean function as an ordered decision diagram, which
// is small for many functions that have no short list of terms.
//
// It learns as Kearns and Vazirani learn an automaton, with one discrimination tree
// for all levels. Take x1&x2 | x3. After the guess 1 gets the counterexample 000,
// the empty prefix parts from the constant 1 at that test. The prefix 0 stays in its
// class and so does 00, but 000 does not: the new node tests x3. The guess x3 gets
// 110, which parts the root from that node, and so on. No node is ever taken back.
package diagram

import (
	"context"
	"math/bits"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner learns any Boolean function of n variables. If its reduced diagram in the
// given order has N nodes, the two constants included, then learning in that order
// takes at most N-1 equivalence queries and 2N²(1+log n) membership queries: every
// counterexample adds a node, each of 2N edges meets each of N tests once, and placing
// a node meets them 2 log n times.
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
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		n := rules.Domain.(concepts.Assignments).N()
		return bound(2*n+1, n), rules.Class == concepts.ClassParity // in every order
	},
	Learn: learn,
}

func bound(nodes, variables int) concepts.Cost {
	return concepts.Cost{Membership: 2 * nodes * nodes * (1 + bits.Len(uint(variables))), Equivalence: nodes - 1}
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	teacher := &teacher{
		ctx: ctx, oracle: o, domain: rules.Domain.(concepts.Assignments), price: max(1, rules.Price),
		monotone: rules.Class == concepts.ClassMonotone && learners.FaultsOf(rules)&learners.Lies == 0,
		random:   concepts.Rand(seed, "diagram"),
	}
	given := make(order, teacher.domain.N())
	for v := range given {
		given[v] = v
	}
	t := newTree(teacher, given)
	for teacher.err == nil {
		if _, _, equal := t.guess(); equal {
			return t.h, nil
		}
	}
	return nil, teacher.err
}

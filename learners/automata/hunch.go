package automata

import (
	"context"
	"errors"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// gaps are the faults that leave scattered words without an answer.
const gaps = learners.Silence | learners.Omissions

// Hunch is [KV] with three changes.
//
//   - It bets. An equivalence query checks all transitions at once, so a good
//     guess at a target saves the queries that would sift the transition. The
//     commonest bet is that letters commute, as they do where a system has
//     independent parts or ignores an input. A transition whose bet is refuted is
//     sifted after all, and never bet on again.
//   - It replaces the suffix that a counterexample gives by a shorter one.
//   - It takes back a label that a counterexample shows to be a lie, and mends the
//     tree in place. Starting afresh, as a wrapper must, would grow another tree
//     and ask everything anew.
//
// A bet never adds a state, so of an honest teacher it asks at most n + kn
// equivalence queries and O(knd + kn log m) membership queries. Under ℓ lies the
// cost stays polynomial: states whose access words begin no lie have only true
// labels, so at most n of them are told apart, and each lie has O(n + ℓm) letters.
//
// Where answers may be missing it sifts without a tree, and keeps every state
// that no real answer has ruled out. That has no proved bound, so under omissions
// the catalog races it with the paper's wrapper. Under IMQ it ends, but with no useful bound.
var Hunch = unbounded(declare("hunch", "DFA, also under lies or missing answers, by a discrimination tree and bets on transitions", learners.Lies|gaps,
	func(n, k int) int { return n + k*n },
	func(ctx context.Context, m *machine, rules concepts.Rules) (concepts.Concept, error) {
		if m.silent != nil {
			return inquire(ctx, m, rules)
		}
		wary := learners.FaultsOf(rules)&learners.Lies != 0
		g := &gambler{tree: newTree(m), price: rules.Price, wary: wary, lost: map[transition]bool{}}
		return g.learn(ctx)
	}))

func unbounded(l learners.Learner) learners.Learner {
	l.Unbounded = learners.Omissions
	l.Requires = func(rules concepts.Rules) error {
		if both := learners.Lies | learners.Silence; learners.FaultsOf(rules)&both == both {
			return errors.New("it survives lies or missing answers, but not both")
		}
		return nil
	}
	return l
}

func (g *gambler) learn(ctx context.Context) (concepts.Concept, error) {
	if err := g.close(ctx); err != nil {
		return nil, err
	}
	certain := map[word]bool{}
	for {
		h, w, equal, err := g.guess(ctx)
		if equal || err != nil {
			return h, err
		}
		switch {
		case !g.denies(w):
			g.labels[w] = !g.accepts(w)
		case g.wary && !certain[w]:
			g.retract(w)
		default:
			return nil, learners.ErrStuck
		}
		certain[w] = true
		if err := refine(ctx, g.machine, g, w); err != nil {
			return nil, err
		}
	}
}

package bbk

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Isolate is LMQ_ℓ-LEARN of Figure 4. It survives ℓ omissions, and need not know ℓ.
//
// Every point that was omitted is a cell of its own, whose copy needs no answer,
// so no omission harms twice. Each discards one copy and starts at most n+1. So
// at most nℓ+2 copies run, and the cost is at most that many times the base
// learner's (Theorem 15). It needs no equivalence query unless the base learner
// does (Corollary 16). Over k letters, a word of length n starts up to k(n+1)+1.
var Isolate = learners.Wrapper{
	Name:    "isolate",
	Summary: "omissions, by giving each a cell of its own (Bisht, Bshouty and Khoury, Theorem 15)",
	Fits: func(base learners.Learner, rules concepts.Rules) error {
		return fits(learners.Omissions, base, rules)
	},
	Wrap: func(base learners.Learner) learners.Func {
		return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
			t := newTeam(o, base, learners.Omissions, rules, seed)
			defer t.close()
			t.work(whole(rules))
			for {
				h, trouble, err := t.learn(ctx)
				switch {
				case trouble == nil:
					return h, err
				case trouble.points == nil:
					return nil, trouble.err
				}
				t.isolate(trouble)
			}
		}
	},
}

// isolate is steps 7 to 11, for every point that a copy's batch had omitted.
func (t *team) isolate(omission *trouble) {
	for _, d := range omission.points {
		omission.leaf.Isolate(d)
	}
	t.replace(omission.leaf)
}

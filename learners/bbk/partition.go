package bbk

import (
	"context"
	"errors"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/learners"
)

// Partition returns LEARN of Figure 1, which learns the target term by term of a
// set that passes [cells.Set.Check]. It survives no fault by itself.
//
// If the base learner asks m membership and e equivalence queries, it asks at
// most |T|m and |T|e (Proposition 8), and it needs no equivalence query unless
// the base learner does (Proposition 9).
func Partition(terms cells.Set) learners.Wrapper {
	return learners.Wrapper{
		Name:    "partition",
		Summary: "no fault; learns over a given complete set of terms (Bisht, Bshouty and Khoury, Figure 1)",
		Fits: func(base learners.Learner, rules concepts.Rules) error {
			if d, ok := rules.Domain.(concepts.Assignments); !ok || d.N() != terms.N || len(terms.Terms) == 0 {
				return errors.New("it needs a complete set of terms over the target's variables, as in partition:terms=FILE")
			}
			return fits(0, base, rules)
		},
		Wrap: func(base learners.Learner) learners.Func {
			return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
				tree, err := terms.Arrange()
				if err != nil {
					return nil, err
				}
				t := newTeam(o, base, 0, rules, seed)
				defer t.close()
				t.work(tree)
				h, trouble, err := t.learn(ctx)
				if trouble != nil {
					return nil, trouble.err
				}
				return h, err
			}
		},
	}
}

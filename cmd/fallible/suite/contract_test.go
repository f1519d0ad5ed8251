package suite

import (
	"context"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/server/challenge"
)

// around returns a change to a learner that puts f in its place. f can call it.
func around(f func(o learners.Oracle, learn func() (concepts.Concept, error)) (concepts.Concept, error)) func(*learners.Learner) {
	return func(l *learners.Learner) {
		learn := l.Learn
		l.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
			return f(o, func() (concepts.Concept, error) { return learn(ctx, o, rules, seed) })
		}
	}
}

func TestTheSuiteCatchesBrokenLearners(t *testing.T) {
	type learn = func() (concepts.Concept, error)
	recipe, err := challenge.Compile(challenge.Challenge{Target: "x1&x2|x3"}, challenge.Env{})
	if err != nil {
		t.Fatal(err)
	}
	starts := 0
	for want, spoil := range map[string]func(*learners.Learner){
		"does not declare": func(l *learners.Learner) { l.Membership = false },
		"its Bound is": func(l *learners.Learner) {
			l.Bound = func(concepts.Rules) (concepts.Cost, bool) { return concepts.Cost{Membership: 99, Equivalence: 2}, true }
		},
		"the lesson is open": around(func(learners.Oracle, learn) (concepts.Concept, error) { return concepts.Const(true), nil }),
		"they differ at": around(func(_ learners.Oracle, learn learn) (concepts.Concept, error) {
			_, err := learn()
			return concepts.Const(true), err
		}),
		"its oracle's error": around(func(o learners.Oracle, learn learn) (concepts.Concept, error) {
			_, _ = o.Ask(t.Context(), "000")
			return learn()
		}),
		"not deterministic": around(func(o learners.Oracle, learn learn) (concepts.Concept, error) {
			starts++
			if _, err := o.Ask(t.Context(), concepts.Point("000").Flip(starts%3)); err != nil {
				return nil, err
			}
			return learn()
		}),
	} {
		l := monotone.Angluin
		spoil(&l)
		if err := keepsContract(t, l, trial{recipe, 0}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

package catalog_test

import (
	"context"
	"errors"
	"regexp"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
)

func TestAFaultEndsTheRunAndTheAdviceWorks(t *testing.T) {
	advice := regexp.MustCompile(`does not tolerate .*; --learner (\S+) --wrapper (\S+) can cope$`)
	for _, c := range []struct {
		learner string
		lesson  lesson
	}{
		{"angluin", lesson{Target: "mdnf:n=16", Oracle: "imq:p=0.5"}},
		{"angluin", lesson{Target: "mdnf:n=16", Oracle: "mmq:lies=4,adversary=poison"}},
		{"angluin", lesson{Target: "mdnf:n=16", FalseCounterexamples: 8}},
		{"cdnf", lesson{Target: "tree:n=8", Oracle: "lmq:region=x1^x2"}},
		{"parity", lesson{Target: "parity:n=16", Oracle: "mmq:lies=1,adversary=first"}},
		{"lstar", lesson{Target: "dfa", Oracle: "mmq:lies=2,adversary=first"}},
		{"kv", lesson{Target: "dfa", Oracle: "lmq:omissions=1,adversary=first"}},
	} {
		play := func(learner, wrapper string) error {
			l := direct.Open(t, c.lesson, 1)
			m, err := catalog.Builtin().Choose(l.Rules, learner, wrapper, nil)
			if err == nil {
				_, err = suite.Play(t.Context(), l, m.Learn, 0)
			}
			return err
		}
		err := play(c.learner, "none")
		if err == nil || !advice.MatchString(err.Error()) {
			t.Errorf("%s on %+v: %v, want a failure with advice", c.learner, c.lesson, err)
		} else if pair := advice.FindStringSubmatch(err.Error()); pair[1] != c.learner || play(pair[1], pair[2]) != nil {
			t.Errorf("%s on %+v: the advice %q fails, or changes the learner", c.learner, c.lesson, pair[0])
		}
	}
}

func TestACarelessLearnerCannotLoop(t *testing.T) {
	for name, step := range map[string]func(context.Context, learners.Oracle){
		"asks":    func(ctx context.Context, o learners.Oracle) { _, _ = o.Ask(ctx, "00", "01", "10", "11") },
		"guesses": func(ctx context.Context, o learners.Oracle) { _, _, _ = o.Guess(ctx, concepts.Const(false)) },
		"panics":  func(context.Context, learners.Oracle) { panic("impossible") },
	} {
		careless := learners.Learner{Membership: true, Learn: func(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
			for {
				step(ctx, o)
			}
		}}
		l := direct.Open(t, lesson{Target: "x1&x2", Oracle: "mmq:lies=1,adversary=first"}, 0)
		if _, err := suite.Play(t.Context(), l, catalog.None.Wrap(careless), 0); !errors.Is(err, learners.ErrStuck) {
			t.Errorf("a learner that only %s: %v, want ErrStuck", name, err)
		}
	}
}

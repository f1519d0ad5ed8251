package race_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/learners/race"
	"github.com/fallible/fallible/learners/repair"
	"github.com/fallible/fallible/server/challenge"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// raceBound is the most steps of a race whose proved method takes the given number.
func raceBound(proved int) int { return max(race.HeadStart, 2*race.Lead*proved) + proved }

// The neighbours of a point say nothing about a parity, and the search would have
// billions of sets of lies to try. Only split makes a tree.
func TestParityIsLeftToSplit(t *testing.T) {
	const n, lies = 40, 12
	for seed := range uint64(5) {
		c := challenge.Challenge{Target: fmt.Sprint("parity:n=", n), Oracle: fmt.Sprintf("mmq:lies=%d,rate=0.5", lies)}
		lesson := direct.Open(t, c, seed)
		h, err := repair.Wrapper.Wrap(parity.Learner)(t.Context(), lesson, lesson.Rules, 0)
		if _, tree := h.(*concepts.Branch); err != nil || !tree {
			t.Fatalf("seed %d: the result is a %T: %v", seed, h, err)
		}
		// By Claim 23, 2nℓ+1 copies take n+2 steps each.
		if cost, most := lesson.Cost().Total(1), raceBound((2*n*lies+1)*(n+2)); cost > most {
			t.Errorf("seed %d: cost %d, want at most %d", seed, cost, most)
		}
	}
}

// giddy is Angluin's learner, except that it asks one point for ever if the rules
// let the teacher misbehave, or if it is told that the lowest point is true.
var giddy = learners.Learner{
	Name: "giddy", Classes: monotone.Angluin.Classes, Membership: true, Equivalence: true, Tolerates: learners.Lies | learners.Omissions,
	Learn: func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		for {
			answers, err := o.Ask(ctx, rules.Domain.(concepts.Assignments).Fill(false))
			if err != nil {
				return nil, err
			} else if answers[0] == concepts.False && learners.FaultsOf(rules) == 0 {
				return monotone.Angluin.Learn(ctx, o, rules, seed)
			}
		}
	},
}

func TestALoopingLearnerCannotStarveTheFallback(t *testing.T) {
	for oracle, paper := range map[string]learners.Wrapper{
		"mmq:lies=1,adversary=first":      bbk.Split(bbk.Schedule{}),
		"lmq:omissions=1,adversary=first": bbk.Isolate,
	} {
		c := challenge.Challenge{Target: "a&b | c&d | e&f", Oracle: oracle, Counterexample: "maximal"}
		alone, err := suite.Play(t.Context(), direct.Open(t, c, 0), paper.Wrap(giddy), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range []learners.Wrapper{race.Fallback, repair.Wrapper} {
			// The rival's counterexamples are other ones in a race, so its steps may differ a little.
			steps, err := suite.Play(t.Context(), direct.Open(t, c, 0), w.Wrap(giddy), 0)
			if most := raceBound(2 * alone.Total(1)); err != nil || steps.Total(1) > most {
				t.Errorf("%s under %s: %+v, want at most %d: %v", w.Name, oracle, steps, most, err)
			}
		}
	}
}

func TestTheFallbackTakesNoMoreThanItsShare(t *testing.T) {
	lesson := direct.Open(t, challenge.Challenge{Target: "mdnf:n=64,terms=500,width=8", Oracle: "mmq:lies=4"}, 0)
	own := 0
	counted := monotone.Group
	counted.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		if learners.FaultsOf(rules) != 0 {
			o = &spy{o, func() error { own++; return nil }}
		}
		return monotone.Group.Learn(ctx, o, rules, seed)
	}
	steps, err := suite.Play(t.Context(), lesson, race.Fallback.Wrap(counted), 0)
	if extra := steps.Total(1) - own; err != nil || extra < own/race.Lead/3 || extra > own/race.Lead {
		t.Errorf("group took %d steps and split %d: %v", own, extra, err)
	}
}

// A spy is an oracle that calls a function before each query, and fails if that does.
type spy struct {
	learners.Oracle
	before func() error
}

func (s *spy) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if err := s.before(); err != nil {
		return nil, err
	}
	return s.Oracle.Ask(ctx, points...)
}

func (s *spy) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if err := s.before(); err != nil {
		return "", false, err
	}
	return s.Oracle.Guess(ctx, h)
}

// Whichever of the two meets a broken connection, the caller must hear of it.
func TestAnErrorOfTheOracleIsReturned(t *testing.T) {
	errBroken := errors.New("broken")
	for _, failing := range []int{1, 100, race.HeadStart + 10} {
		calls := 0
		lesson := direct.Open(t, challenge.Challenge{Target: "mdnf:n=64,terms=500,width=8", Oracle: "mmq:lies=4"}, 0)
		o := &spy{lesson, func() error {
			if calls++; calls == failing {
				return errBroken
			}
			return nil
		}}
		if _, err := race.Fallback.Wrap(monotone.Group)(t.Context(), o, lesson.Rules, 0); !errors.Is(err, errBroken) {
			t.Errorf("call %d failed, and the result is %v", failing, err)
		}
	}
}

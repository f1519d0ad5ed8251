package exhaustive_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/learners/exhaustive"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/server/challenge"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func solve(t *testing.T, base learners.Learner, target, oracle string, seed int) *direct.Lesson {
	t.Helper()
	lesson := direct.Open(t, challenge.Challenge{Target: target, Oracle: oracle, Counterexample: "maximal"}, uint64(seed))
	if _, err := suite.Play(t.Context(), lesson, exhaustive.Wrapper.Wrap(base), 0); err != nil {
		t.Fatalf("%s with %s, seed %d: %v", target, oracle, seed, err)
	}
	return lesson
}

func TestTheorem1(t *testing.T) {
	const seeds = 100
	for target, base := range map[string]learners.Learner{
		"addressing:n=6": addressing.Learner, "parity:n=5": parity.Learner, "mdnf:n=5,terms=2,width=2": monotone.Angluin,
	} {
		for _, p := range []float64{0.1, 0.3, 0.5} {
			var sum, bound concepts.Cost
			for seed := range seeds {
				lesson := solve(t, base, target, fmt.Sprint("imq:p=", p), seed)
				sum.Membership += lesson.Cost().Membership
				sum.Equivalence += lesson.Cost().Equivalence
				bound, _ = base.Bound(lesson.Rules)
			}
			blowUp := math.Pow(1+p, float64(bound.Membership))
			m, l := float64(sum.Membership)/seeds, float64(sum.Equivalence)/seeds
			if m > blowUp*float64(bound.Membership) || l > blowUp*float64(bound.Equivalence+1) {
				t.Errorf("%s at p=%v: means %.1f and %.1f, over %.1f times %+v", target, p, m, l, blowUp, bound)
			}
		}
	}
}

// Each pattern of a parity's answers is another parity, so the blow-up is real:
// the right one of 2^S comes, on average, halfway. By Lemma 1, E[2^S] = (1+p)ᵐ.
func TestLemma1(t *testing.T) {
	if testing.Short() {
		t.Skip("needs thousands of lessons")
	}
	const seeds, p, m = 2000, 0.4, 6
	patterns, guesses := 0.0, 0.0
	for seed := range seeds {
		lesson := solve(t, parity.Learner, fmt.Sprint("parity:n=", m-1), fmt.Sprint("imq:p=", p), seed)
		leaves, asked := 1<<len(lesson.Told().Unanswered), lesson.Cost().Equivalence
		if asked > leaves {
			t.Fatalf("seed %d: %d guesses for %d patterns", seed, asked, leaves)
		}
		patterns, guesses = patterns+float64(leaves)/seeds, guesses+float64(asked)/seeds
	}
	if want := math.Pow(1+p, m); math.Abs(patterns/want-1) > 0.1 || math.Abs(guesses/((want+1)/2)-1) > 0.1 {
		t.Errorf("%.2f patterns and %.2f guesses on average, want about %.2f and %.2f", patterns, guesses, want, (want+1)/2)
	}
}

// script returns a learner with no Bound. It asks one point, whose true label is
// 1, and does as wrong says if told 0. Otherwise it asks the point so many times
// more, and concludes true.
func script(t *testing.T, repeats int, wrong func(context.Context, learners.Oracle) error) learners.Learner {
	return learners.Learner{Membership: true, Learn: func(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
		for i := range 1 + repeats {
			switch label, err := learners.Label(ctx, o, "11111111"); {
			case err != nil:
				return nil, err
			case !label && i > 0:
				t.Error("a point changed its label along one path")
			case !label:
				return nil, wrong(ctx, o)
			}
		}
		return concepts.Const(true), nil
	}}
}

const always = "x8 | !x8"

func TestNoWrongSimulationStopsTheRightOne(t *testing.T) {
	for name, wrong := range map[string]func(context.Context, learners.Oracle) error{
		"stuck":  func(context.Context, learners.Oracle) error { return learners.ErrStuck },
		"panics": func(context.Context, learners.Oracle) error { panic("impossible") },
		"loops": func(ctx context.Context, o learners.Oracle) (err error) {
			for err == nil {
				_, err = o.Ask(ctx, "11111111")
			}
			return err
		},
		"guesses on and on": func(ctx context.Context, o learners.Oracle) (err error) {
			for err == nil {
				_, _, err = o.Guess(ctx, concepts.Const(false))
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			// The right simulation outlasts four guesses at its bound.
			if cost := solve(t, script(t, 1000, wrong), always, "imq:p=1", 0).Cost(); cost.Total(1) > 2*1000 {
				t.Errorf("the cost is %+v", cost)
			}
		})
	}
}

func TestLowestDepthComesFirst(t *testing.T) {
	deep := func(ctx context.Context, o learners.Oracle) (err error) {
		for i := 0; err == nil; i++ {
			_, err = o.Ask(ctx, concepts.Point(fmt.Sprintf("%08b", i)))
		}
		return err
	}
	if cost := solve(t, script(t, 0, deep), always, "imq:p=1", 0).Cost(); cost != (concepts.Cost{Membership: 2, Equivalence: 1}) {
		t.Errorf("the cost is %+v, want one blind spot of the wrong simulation and no more", cost)
	}
}

func TestFailures(t *testing.T) {
	for want, c := range map[error]challenge.Challenge{
		learners.ErrStuck:  {Target: "x1&!x2 | x3&!x1", Oracle: "imq:p=0.5"},
		learners.ErrBudget: {Target: "mdnf", Oracle: "imq:p=0.5", Budget: 200},
	} {
		lesson := direct.Open(t, c, 1)
		if h, err := exhaustive.Wrapper.Wrap(monotone.Angluin)(t.Context(), lesson, lesson.Rules, 0); h != nil || !errors.Is(err, want) {
			t.Errorf("%+v gives %v and %v, want only %v", c, h, err, want)
		}
	}
}

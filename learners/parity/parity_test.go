package parity_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/server/challenge"
)

// The larger sizes straddle the words of a bit vector.
func TestParitiesWithinTheBound(t *testing.T) {
	for _, n := range []int{1, 2, 3, 8, 63, 64, 65, 130} {
		for seed := range uint64(1 + 64/n) {
			for _, strategy := range []string{"random", "minimal", "maximal"} {
				for _, l := range []learners.Learner{parity.Learner, parity.Gauss} {
					lesson := direct.Open(t, challenge.Challenge{Target: fmt.Sprint("parity:n=", n), Counterexample: strategy, Proper: true}, seed)
					steps, err := suite.Play(t.Context(), lesson, l.Learn, 0)
					if bound, _ := l.Bound(lesson.Rules); err != nil || steps.Membership > bound.Membership || steps.Equivalence > bound.Equivalence {
						t.Fatalf("%s, n=%d, seed %d, %s: took %+v, want at most %+v: %v", l.Name, n, seed, strategy, steps, bound, err)
					}
				}
			}
		}
	}
}

func TestGaussNoticesThatTheTargetIsNoParity(t *testing.T) {
	lesson := direct.Open(t, challenge.Challenge{Target: "a&b | c"}, 0)
	if _, err := parity.Gauss.Learn(t.Context(), lesson, lesson.Rules, 0); !errors.Is(err, learners.ErrStuck) || lesson.Cost().Equivalence > 5 {
		t.Errorf("ended after %+v with %v, want ErrStuck by the fifth query", lesson.Cost(), err)
	}
}

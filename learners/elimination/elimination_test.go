package elimination_test

import (
	"errors"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/elimination"
	"github.com/fallible/fallible/server/challenge"
)

func TestEachFormWithinTheBound(t *testing.T) {
	targets := []string{
		"cnf:n=8,clauses=6,width=3", "cnf:n=6,clauses=20,width=2", "cnf:n=9,clauses=1,width=4", "cnf:n=1,clauses=1,width=1",
		"dnf:n=8,terms=4,width=2", "dnf:n=10,terms=1,width=7", "a&!b | c&d",
	}
	for _, target := range targets {
		for seed := range uint64(6) {
			c := challenge.Challenge{Target: target, Oracle: "none", Counterexample: []string{"random", "minimal", "maximal"}[seed%3], Proper: seed%2 == 0}
			lesson := direct.Open(t, c, seed)
			steps, err := suite.Play(t.Context(), lesson, elimination.Learner.Learn, 0)
			if bound, _ := elimination.Learner.Bound(lesson.Rules); err != nil || steps.Equivalence > bound.Equivalence {
				t.Errorf("%+v, seed %d: took %+v, want at most %+v: %v", c, seed, steps, bound, err)
			}
		}
	}
}

func TestLimit(t *testing.T) {
	for _, c := range []struct {
		n, width int
		fits     bool
	}{{59, 3, true}, {60, 3, false}, {362, 2, true}, {363, 2, false}, {18, 0, true}, {19, 0, false}, {concepts.MaxVariables, 8000, false}} {
		rules := concepts.Rules{Domain: concepts.Variables(c.n), Class: concepts.ClassCNF, Width: c.width}
		if err := elimination.Learner.Requires(rules); (err == nil) != c.fits {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAWiderTargetThanAnnounced(t *testing.T) {
	lesson := direct.Open(t, challenge.Challenge{Target: "a | b | !c"}, 0)
	lesson.Rules.Class, lesson.Rules.Width = concepts.ClassCNF, 2
	if _, err := elimination.Learner.Learn(t.Context(), lesson, lesson.Rules, 0); !errors.Is(err, learners.ErrStuck) {
		t.Errorf("got %v, want ErrStuck", err)
	}
}

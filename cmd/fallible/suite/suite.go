// Package suite is the test that every learner, wrapper and adversary must pass.
// It runs each learner under each wrapper that fits, against each kind of teacher,
// on targets small enough to check point by point. To test your own learner:
//
//	func TestLearner(t *testing.T) {
//		s := suite.Builtin()
//		s.Catalog.Learners = []learners.Learner{mine}
//		s.Run(t)
//	}
package suite

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/adversary"
)

// A Suite says what to test against what.
type Suite struct {
	Catalog     catalog.Catalog
	Adversaries adversary.Catalog
	// Targets are generators or formulas. Their domains must be small enough to
	// list: words are checked up to six letters, and beyond by the teacher's proof.
	Targets []string
	// Settings are wrappers with settings, to try beside each wrapper's defaults.
	Settings []string
	// Seeds is how many lessons are drawn for each target and teacher.
	Seeds int
}

// Builtin returns the suite for this module's own algorithms.
func Builtin() Suite {
	return Suite{
		Catalog:     catalog.Builtin(),
		Adversaries: adversary.Builtin(),
		Targets: []string{
			"mdnf:n=6,terms=3,width=3",
			"dnf:n=5,terms=2,width=2",
			"cnf:n=5,clauses=3,width=2",
			"tree:n=5,leaves=5",
			"parity:n=5",
			"dfa:states=4,letters=2",
			"addressing:n=4",
			"parity-addressing:n=3,columns=2",
			"x1&x2 | x2&x3&x4 | x5", // a formula discloses no size, so bounds must be guessed
			"mealy:states=3,letters=2,outputs=2",
			"moore:states=4,letters=2,outputs=3",
		},
		Settings: []string{"split:schedule=paper", "region:class=points", "region:class=M,k=2", "partition:terms=five.txt"},
		Seeds:    1,
	}
}

// files has the complete set of Lemma 4, which is that of no decision tree.
var files = fstest.MapFS{"five.txt": {Data: []byte("!x1&!x2&!x3\nx1&x2&x3\nx1&!x3\n!x1&x2\n!x2&x3\n")}}

// Run tests each learner in a parallel subtest. It checks that the learner keeps
// its [learners.Func] contract and what it declares, and then each wrapper over it.
func (s Suite) Run(t *testing.T) {
	trials := s.trials(t)
	wrappers := slices.Clone(s.Settings)
	for _, w := range s.Catalog.Wrappers {
		wrappers = append(wrappers, w.Name)
	}
	for _, l := range s.Catalog.Learners {
		t.Run(l.Name, func(t *testing.T) {
			t.Parallel()
			t.Run("contract", func(t *testing.T) { checkContract(t, l, trials) })
			for _, wrapper := range wrappers {
				s.runPair(t, l, wrapper, trials)
			}
		})
	}
}

// runPair plays every trial that the pair is allowed, in a subtest if there is one.
func (s Suite) runPair(t *testing.T, l learners.Learner, wrapper string, trials []trial) {
	live := 0 // copies of l that have started and not returned
	counted := l
	counted.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		live++
		defer func() { live-- }()
		return l.Learn(ctx, o, rules, seed)
	}
	c := catalog.Catalog{Learners: []learners.Learner{counted}, Wrappers: s.Catalog.Wrappers}
	choose := func(tr trial) (catalog.Method, error) {
		return c.Choose(tr.recipe.Rules, l.Name, wrapper, files.ReadFile)
	}
	trials = slices.DeleteFunc(slices.Clone(trials), func(tr trial) bool { _, err := choose(tr); return err != nil })
	if len(trials) == 0 {
		return
	}
	t.Run(wrapper, func(t *testing.T) {
		faults := 0
		for _, tr := range trials {
			method, _ := choose(tr)
			lesson := tr.open(t)
			_, err := Play(t.Context(), lesson, method.Learn, tr.seed)
			if method.Wrapper == catalog.None.Name && l.Untolerated(lesson.Rules) != 0 && excused(err, lesson.Rules) {
				err = nil
			}
			if err != nil {
				t.Errorf("%v: %v", tr, err)
			}
			if live != 0 {
				t.Fatalf("%v: %d copies of the learner were never closed", tr, live)
			}
			told := lesson.Told()
			faults += len(told.Unanswered) + len(told.Lies) + len(told.FalseCounterexamples)
		}
		t.Logf("%d lessons, %d faults", len(trials), faults)
	})
}

// excused reports whether err is a right way for an unshielded learner to fail:
// by saying so or, where it has no EQ to tell it, by a wrong conclusion.
func excused(err error, rules concepts.Rules) bool {
	if errors.Is(err, learners.ErrStuck) || errors.Is(err, learners.ErrUnanswered) {
		return strings.Contains(err.Error(), "does not tolerate")
	}
	return errors.Is(err, ErrWrong) && !rules.Equivalence
}

package suite

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/driver"
)

// checkContract holds l, with an honest teacher, to all that wrappers rely on.
func checkContract(t *testing.T, l learners.Learner, trials []trial) {
	tried := false
	for _, tr := range trials {
		rules := tr.recipe.Rules
		if learners.FaultsOf(rules) != 0 || (catalog.Pair{Learner: l, Wrapper: catalog.None}).Check(rules) != nil {
			continue
		}
		tried = true
		if err := keepsContract(t, l, tr); err != nil {
			t.Errorf("%v: %v", tr, err)
		}
	}
	if !tried {
		t.Error("the learner suits none of the suite's Targets: add one of its class")
	}
}

func keepsContract(t *testing.T, l learners.Learner, tr trial) error {
	steps, err := Play(t.Context(), tr.open(t), l.Learn, tr.seed)
	switch {
	case err != nil:
		return err
	case steps.Membership > 0 && !l.Membership || steps.Equivalence > 0 && !l.Equivalence:
		return fmt.Errorf("it asked %+v, which includes a kind of query that it does not declare", steps)
	case l.Bound != nil:
		if bound, known := l.Bound(tr.recipe.Rules); known && (steps.Membership > bound.Membership || steps.Equivalence > bound.Equivalence) {
			return fmt.Errorf("it asked %+v, but its Bound is %+v", steps, bound)
		}
	}
	return forksAtEachQuery(t.Context(), l, tr.open(t), tr)
}

// forksAtEachQuery learns through a chain of forks: at each query the run is
// replaced by a copy, which must have asked the same so far. Each run that is left
// behind gets an error from its oracle, and must return it.
func forksAtEachQuery(ctx context.Context, l learners.Learner, o learners.Oracle, tr trial) error {
	run := driver.Start(ctx, l.Learn, tr.recipe.Rules, tr.seed, driver.Options{Forkable: true})
	defer func() { run.Close() }()
	for !run.Done() {
		fork, err := run.Fork()
		if err != nil {
			return err
		}
		run.Forward(ctx, failing{})
		_, err = run.Result()
		run.Close()
		run = fork
		if !errors.Is(err, errFailing) {
			return fmt.Errorf("at step %d it did not return its oracle's error", run.Steps().Total(1))
		}
		run.Forward(ctx, o)
	}
	_, err := run.Result()
	return err
}

// failing is an oracle that answers nothing.
type failing struct{}

var errFailing = errors.New("the oracle failed")

func (failing) Ask(context.Context, ...concepts.Point) ([]concepts.Answer, error) {
	return nil, errFailing
}

func (failing) Guess(context.Context, concepts.Concept) (concepts.Point, bool, error) {
	return "", false, errFailing
}

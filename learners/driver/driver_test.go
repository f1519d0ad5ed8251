package driver_test

import (
	"context"
	"errors"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var rules = concepts.Rules{Domain: concepts.Variables(3)}

// start runs body as a learner that concludes true.
func start(ctx context.Context, t *testing.T, options driver.Options, body func(learners.Oracle) error) *driver.Run {
	run := driver.Start(ctx, func(_ context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
		return concepts.Const(true), body(o)
	}, rules, 0, options)
	t.Cleanup(run.Close)
	return run
}

func panicOf(f func()) (p any) {
	defer func() { p = recover() }()
	f()
	return nil
}

func wantResult(t *testing.T, run *driver.Run, want error) {
	t.Helper()
	if _, err := run.Result(); !run.Done() || !errors.Is(err, want) {
		t.Errorf("done is %v with error %v, want done with %v", run.Done(), err, want)
	}
}

func TestCloseUnwindsALearnerThatIgnoresErrors(t *testing.T) {
	var seen []error
	cleaned := false
	run := start(t.Context(), t, driver.Options{}, func(o learners.Oracle) error {
		defer func() { cleaned = true }()
		for {
			_, err := o.Ask(t.Context(), "000")
			seen = append(seen, err)
		}
	})
	run.Close()
	wantResult(t, run, driver.ErrClosed)
	if len(seen) != 1 || !errors.Is(seen[0], driver.ErrClosed) || !cleaned {
		t.Errorf("the learner saw %v and cleaned up: %v; want one ErrClosed and true", seen, cleaned)
	}
}

func TestAPanicSurfacesUnlessTheLearnerWasMisled(t *testing.T) {
	body := func(o learners.Oracle) error {
		_, _, _ = o.Guess(t.Context(), concepts.Const(false))
		panic([]int{7}) // a value that == cannot compare
	}
	honest := start(t.Context(), t, driver.Options{}, body)
	if p, ok := panicOf(honest.Accept).([]int); !ok || p[0] != 7 {
		t.Errorf("the caller saw the panic %v, want [7]", p)
	}
	misled := start(t.Context(), t, driver.Options{Misled: true}, body)
	misled.Accept()
	wantResult(t, misled, learners.ErrStuck)
}

func TestEveryPointOfABatchIsAStep(t *testing.T) {
	run := start(t.Context(), t, driver.Options{Steps: 4}, func(o learners.Oracle) error {
		for {
			if _, err := o.Ask(t.Context()); err != nil { // no step, and no suspension
				return err
			}
			if _, err := o.Ask(t.Context(), "000", "000"); err != nil {
				return err
			}
		}
	})
	run.Answer(concepts.False, concepts.False)
	if run.Done() || run.Steps() != (concepts.Cost{Membership: 4}) {
		t.Fatalf("at the bound, done is %v after %+v", run.Done(), run.Steps())
	}
	run.Answer(concepts.False, concepts.False)
	wantResult(t, run, driver.ErrSteps)
	wantResult(t, run, learners.ErrStuck)
}

func TestAReplyThatDoesNotFitPanicsAndChangesNothing(t *testing.T) {
	run := start(t.Context(), t, driver.Options{}, func(o learners.Oracle) error {
		_, err := o.Ask(t.Context(), "000", "001")
		return err
	})
	for name, misuse := range map[string]func(){
		"too few answers":         func() { run.Answer(concepts.True) },
		"a counterexample":        func() { run.Refute("000") },
		"a yes":                   run.Accept,
		"a fork without a record": func() { run.Checkpoint() },
	} {
		if panicOf(misuse) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	run.Answer(concepts.True, concepts.True)
	wantResult(t, run, nil)
	if panicOf(func() { run.Forward(t.Context(), broke{}) }) == nil {
		t.Error("a run that is done accepted a reply")
	}
}

// broke is an oracle whose budget is spent.
type broke struct{ learners.Oracle }

func (broke) Ask(context.Context, ...concepts.Point) ([]concepts.Answer, error) {
	return nil, learners.ErrBudget
}

func TestForwardPassesOnTheOraclesError(t *testing.T) {
	run := start(t.Context(), t, driver.Options{}, func(o learners.Oracle) error {
		_, err := o.Ask(t.Context(), "000")
		return err
	})
	run.Forward(t.Context(), broke{})
	wantResult(t, run, learners.ErrBudget)
}

func TestALearnerCannotSpoilTheRecord(t *testing.T) {
	run := start(t.Context(), t, driver.Options{Forkable: true}, func(o learners.Oracle) error {
		for p := concepts.Point(""); ; {
			answers, err := o.Ask(t.Context(), p)
			if err != nil {
				return err
			}
			p, answers[0] = p+concepts.Point(answers[0]), concepts.Unanswered
		}
	})
	run.Answer(concepts.True)
	run.Answer(concepts.False)
	at := run.Checkpoint()
	run.Close()
	for range 2 {
		fork, err := at.Resume()
		if err != nil {
			t.Fatal(err)
		}
		if got := fork.Pending().Points[0]; got != "10" {
			t.Errorf("the fork asks %q, want 10", got)
		}
		fork.Close()
	}
}

func TestAForkThatAsksSomethingElseIsRefused(t *testing.T) {
	for changed := range 3 {
		starts := 0
		run := start(t.Context(), t, driver.Options{Forkable: true}, func(o learners.Oracle) error {
			starts++
			for i := 0; ; i++ {
				if _, _, err := o.Guess(t.Context(), concepts.Const(starts > 1 && i == changed)); err != nil {
					return err
				}
			}
		})
		run.Refute("000")
		run.Refute("001")
		if _, err := run.Fork(); !errors.Is(err, driver.ErrDiverged) {
			t.Errorf("with query %d changed, Fork gives %v, want ErrDiverged", changed, err)
		}
	}
}

func TestCancellationIsNotDivergence(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	run := start(ctx, t, driver.Options{Forkable: true}, func(o learners.Oracle) error {
		if ctx.Err() == nil {
			_, _ = o.Ask(ctx, "000")
		}
		return ctx.Err()
	})
	cancel()
	if _, err := run.Fork(); !errors.Is(err, context.Canceled) || errors.Is(err, driver.ErrDiverged) {
		t.Errorf("Fork gives %v, want only context.Canceled", err)
	}
}

// Package switches is the teacher's side of a command with switches: it answers
// queries by runs, and tests hypotheses about when the command fails.
//
// A membership query is one run. An EQ goes round these steps until none is left:
//
//  1. Where a test gave no answer, find out whether switches conflict (conflicts.go).
//  2. Rerun settings that contradict the hypothesis, until each is put down to
//     flakiness or one is confirmed as a counterexample (doubt.go).
//  3. Run the settings that best tell the hypothesis from its likeliest rivals,
//     until the chance that a rival is right is small enough (rivals.go lists them,
//     odds.go weighs them, and design.go chooses the settings).
//  4. Run each largest setting that should pass, and each switch alone (border.go).
//
// Every step is a function of the runs on record, the hypothesis and the seed. So
// a lesson that is rebuilt goes on exactly where it was.
package switches

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/server/teacher"
)

// A confidence is the chance of being right that a hypothesis needs to pass.
const (
	DefaultConfidence = 0.995
	LeastConfidence   = 0.5
	MostConfidence    = 0.9999 // the work of choosing a test grows with the odds
)

// safetyFactor divides the risk that is allowed. The chance of a mistake is worked out
// as a mean over all kinds of noise, and nearly all of it falls to the flaky commands.
// With this factor, the confidence holds for those too (see BenchmarkRuns).
const safetyFactor = 10

// MostCauses bounds a hypothesis, as the work of each test grows with its terms.
const MostCauses = 4096

// Target returns a [teacher.Program]'s Target, for a confidence between 0 and 1.
func Target(confidence float64) func(teacher.Runner, teacher.Setup) teacher.Target {
	return func(runner teacher.Runner, s teacher.Setup) teacher.Target {
		domain := s.Rules.Domain.(concepts.Assignments)
		t := &target{
			domain: domain, monotone: s.Rules.Class == concepts.ClassMonotone, jobs: s.Rules.Jobs, seed: s.Seed,
			risk: (1 - confidence) / safetyFactor, ledger: newLedger(runner, domain.N()),
		}
		t.conflicts = &conflicts{ledger: t.ledger, domain: domain, seed: t.seed, jobs: t.jobs}
		return t
	}
}

type target struct {
	domain   concepts.Assignments
	monotone bool
	jobs     int
	seed     uint64
	risk     float64 // that a hypothesis may have and pass

	ledger    *ledger
	conflicts *conflicts
}

func (*target) Concept() concepts.Concept { return nil }

// Values runs each setting once, unless a test has run it already.
func (t *target) Values(ctx context.Context, points []concepts.Point) ([]concepts.Answer, error) {
	tallies, err := t.ledger.runOnce(ctx, points, false)
	values := make([]concepts.Answer, len(tallies))
	for i, tally := range tallies {
		values[i] = tally.value()
	}
	return values, err
}

func (t *target) Compare(ctx context.Context, h concepts.Concept, _ equiv.Search) (concepts.Verdict, error) {
	causes, err := plain.Cover(ctx, t.domain, h)
	if errors.Is(err, plain.ErrTooLarge) || err == nil && causes.Len() > MostCauses {
		return concepts.Verdict{}, fmt.Errorf("%w: a hypothesis that is tested may have at most %d terms as a DNF", teacher.ErrLimit, MostCauses)
	}
	if err != nil {
		return concepts.Verdict{}, err
	}
	for {
		verdict, tests, err := t.next(ctx, causes)
		if err != nil || len(tests) == 0 {
			return verdict, err
		}
		if err := t.ledger.run(ctx, t.withControls(causes, tests), true); err != nil {
			return concepts.Verdict{}, err
		}
	}
}

// next returns the settings to run next or, if there are none, the verdict.
func (t *target) next(ctx context.Context, causes *concepts.DNF) (concepts.Verdict, []concepts.Point, error) {
	if err := t.conflicts.update(ctx); err != nil {
		return concepts.Verdict{}, nil, err
	}
	runs, doubts := t.ledger.runs(), t.ledger.doubts(causes)
	if p, ok := counterexample(doubts, runs[max(0, len(runs)-t.jobs):]); ok {
		return concepts.Verdict{Outcome: concepts.Different, Counterexample: p}, nil, nil
	}
	if len(doubts) > 0 {
		return concepts.Verdict{}, reruns(doubts, t.jobs), nil
	}
	rivals := t.rivals(causes)
	if tests := rivals.tests(); len(tests) > 0 {
		return concepts.Verdict{}, tests, nil
	}
	border := t.border(causes)
	unrun := append(rivals.unrefuted(border.largest, longCause), rivals.unrefuted(border.alone, manyHiders)...)
	switch {
	case len(unrun) > 0:
		return concepts.Verdict{}, unrun[:min(len(unrun), t.jobs)], nil
	case t.ledger.answered == 0:
		return concepts.Verdict{}, nil, fmt.Errorf("%w: whichever switches were on, each of %d runs exited with 125 or timed out",
			teacher.ErrProgram, len(t.ledger.runs()))
	}
	return concepts.Verdict{Outcome: concepts.Passed, Findings: t.findings(causes, border)}, nil, nil
}

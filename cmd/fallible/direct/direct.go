// Package direct joins a learner straight to a teacher, with no protocol in
// between. It is for tests, which need to see the target, and for benchmarks of
// what the protocol costs. The product never learns this way.
package direct

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/teacher"
)

// A Lesson is a teacher that is a [learners.Oracle].
type Lesson struct {
	*teacher.Teacher
	Rules  concepts.Rules
	Target concepts.Concept

	traces *concepts.TraceTree // of a machine with outputs, kept as a client keeps them
}

// Open returns the lesson that a seed draws from a challenge.
func Open(tb testing.TB, c challenge.Challenge, seed uint64) *Lesson {
	tb.Helper()
	recipe, err := challenge.Compile(c, challenge.Env{})
	if err != nil {
		tb.Fatal(err)
	}
	return New(tb, recipe.Draw(seed), recipe.Adversaries)
}

// New returns the lesson with the given setup.
func New(tb testing.TB, setup teacher.Setup, adversaries adversary.Catalog) *Lesson {
	tb.Helper()
	return &Lesson{teacher.New(setup, adversaries), setup.Rules, setup.Target, concepts.NewTraceTree(setup.Rules.Domain)}
}

// Ask implements [learners.Oracle].
func (l *Lesson) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if l.traces != nil {
		return l.askWords(ctx, points)
	}
	answers := make([]concepts.Answer, 0, len(points))
	for batch := range slices.Chunk(points, l.Rules.Limits.Batch) {
		more, _, err := l.Teacher.Ask(ctx, batch)
		if err != nil {
			return nil, l.failed(err)
		}
		answers = append(answers, more...)
	}
	return answers, ctx.Err()
}

func (l *Lesson) askWords(ctx context.Context, words []concepts.Point) ([]concepts.Answer, error) {
	for one := range slices.Chunk(l.traces.Missing(words), 1) {
		if _, _, err := l.Teacher.Ask(ctx, one); err != nil {
			return nil, l.failed(err)
		}
		l.traces.Add(one[0], l.Traces(one)[0])
	}
	return l.traces.Answers(words), ctx.Err()
}

// Guess implements [learners.Oracle].
func (l *Lesson) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	r, err := l.Teacher.Guess(ctx, h)
	if r.Verdict.Trace != nil {
		l.traces.Overrule(r.Verdict.Counterexample, r.Verdict.Trace)
	}
	if r.Verdict.Outcome == concepts.Undecided {
		err = learners.ErrUndecided
	}
	return r.Verdict.Counterexample, r.Verdict.Outcome == concepts.Equal, l.failed(err)
}

func (l *Lesson) failed(err error) error {
	if errors.Is(err, teacher.ErrBudget) || errors.Is(err, teacher.ErrEnded) && l.State() == teacher.BudgetSpent {
		return learners.ErrBudget
	}
	return err
}

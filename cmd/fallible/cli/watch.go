package cli

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
)

// attend runs a lesson under the limits that the flags set, and shows how it goes.
func (f *learnerFlags) attend(ctx context.Context, lesson *client.Lesson, method catalog.Method) (play.Report, error) {
	ctx, stop := limited(ctx, f.limit.Duration)
	defer stop()
	w := f.app.stderr
	if f.trace {
		return play.Lesson(ctx, lesson, method, f.seed, func(l *client.Lesson, o learners.Oracle) learners.Oracle { return tracer{o, l.Rules().Domain, w} })
	}
	m := &meter{lesson: lesson}
	defer showProgress(w, isTerminal(w) && f.program.Command == "", m.String)() // a program shares the terminal
	return play.Lesson(ctx, lesson, method, f.seed, func(_ *client.Lesson, o learners.Oracle) learners.Oracle {
		m.Oracle = o
		return m
	})
}

// A meter lets another goroutine read the running cost.
type meter struct {
	learners.Oracle
	lesson                  *client.Lesson
	membership, equivalence atomic.Int64
}

func (m *meter) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	defer m.update()
	return m.Oracle.Ask(ctx, points...)
}

func (m *meter) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	defer m.update()
	return m.Oracle.Guess(ctx, h)
}

func (m *meter) update() {
	cost := m.lesson.Cost()
	m.membership.Store(int64(cost.Membership))
	m.equivalence.Store(int64(cost.Equivalence))
}

func (m *meter) String() string {
	return show.Sprintf("%d membership, %d equivalence", m.membership.Load(), m.equivalence.Load())
}

// A tracer prints the dialogue, in the notation of --exec.
type tracer struct {
	learners.Oracle
	domain concepts.Domain
	w      io.Writer
}

func (t tracer) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := t.Oracle.Ask(ctx, points...)
	printAnswers(t.w, t.domain, points, answers)
	return answers, err
}

func (t tracer) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	const legible = 120 // the size of a hypothesis that fills a few lines
	text := fmt.Sprintf("(a hypothesis of size %d)", h.Shape().Size)
	if h.Shape().Size <= legible && t.domain.Admit(h) == nil {
		text = format.Line(t.domain, h)
	}
	counterexample, equal, err := t.Oracle.Guess(ctx, h)
	if v, err := learners.VerdictOf(counterexample, equal, err); err == nil {
		fmt.Fprintf(t.w, "! %s -> %s\n", text, v.Format(t.domain))
	}
	return counterexample, equal, err
}

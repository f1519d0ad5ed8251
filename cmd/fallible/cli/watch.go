package cli

import (
	"context"
	"fmt"
	"io"
	"sync"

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
	w, m := f.app.stderr, &meter{lesson: lesson}
	status, decorators := m.String, []play.Decorator{m.watch}
	if s := f.subject; s != nil {
		status, decorators = s.status, []play.Decorator{s.watch}
	}
	if f.trace {
		decorators = append(decorators, func(l *client.Lesson, o learners.Oracle) learners.Oracle {
			return tracer{o, l.Rules().Domain, w, concepts.NewTraceTree(l.Rules().Domain)}
		})
	} else {
		defer showProgress(w, isTerminal(w) && f.program.Command == "", status)() // a program shares the terminal
	}
	return play.Lesson(ctx, lesson, method, f.seed, decorators...)
}

// A screen shows each hypothesis to proposed first, whose error keeps it from the teacher.
type screen struct {
	learners.Oracle
	proposed func(concepts.Concept) error
}

func (s *subject) watch(_ *client.Lesson, o learners.Oracle) learners.Oracle {
	return screen{o, s.proposed}
}

func (s screen) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if err := s.proposed(h); err != nil {
		return "", false, err
	}
	return s.Oracle.Guess(ctx, h)
}

// A meter lets another goroutine read the running cost.
type meter struct {
	learners.Oracle
	lesson *client.Lesson

	mu   sync.Mutex
	cost concepts.Cost
}

func (m *meter) watch(_ *client.Lesson, o learners.Oracle) learners.Oracle {
	m.Oracle = o
	return m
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
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cost = m.lesson.Cost()
}

func (m *meter) String() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.cost; c.Resets > 0 {
		return show.Sprintf("%d resets, %d symbols, %d equivalence", c.Resets, c.Symbols, c.Equivalence)
	}
	return show.Sprintf("%d membership, %d equivalence", m.cost.Membership, m.cost.Equivalence)
}

// A tracer prints the dialogue, in the notation of --exec.
type tracer struct {
	learners.Oracle
	domain concepts.Domain
	w      io.Writer
	shown  *concepts.TraceTree // of a machine with outputs, whose known prefixes are not shown again
}

func (t tracer) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := t.Oracle.Ask(ctx, points...)
	if t.shown == nil || err != nil {
		printAnswers(t.w, t.domain, points, answers, nil)
		return answers, err
	}
	words := t.shown.Missing(points)
	traces, err := learners.Traces(ctx, t.Oracle, words...) // free, now that they have been asked
	for i, trace := range traces {
		t.shown.Add(words[i], trace)
	}
	printAnswers(t.w, t.domain, words, nil, traces)
	return answers, err
}

func (t tracer) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	const legible = 120 // the size of a hypothesis that fills a few lines
	text := fmt.Sprintf("(a hypothesis of size %d)", h.Shape().Size)
	if h.Shape().Size <= legible && t.domain.Admit(h) == nil {
		text = format.Line(t.domain, h)
	}
	v, err := learners.Propose(ctx, t.Oracle, t.domain, h)
	if err != nil {
		return "", false, err
	}
	fmt.Fprintf(t.w, "! %s -> %s\n", text, v.Format(t.domain))
	if v.Trace != nil {
		t.shown.Add(v.Counterexample, v.Trace)
	}
	if v.Outcome == concepts.Undecided {
		return "", false, learners.ErrUndecided
	}
	return v.Counterexample, v.Outcome.Accepts(), nil
}

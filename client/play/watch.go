package play

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners"
)

// Screen shows each hypothesis to proposed first, whose error keeps it from the teacher.
func Screen(proposed func(concepts.Concept) error) Decorator {
	return func(_ *client.Lesson, o learners.Oracle) learners.Oracle { return screen{o, proposed} }
}

type screen struct {
	learners.Oracle
	proposed func(concepts.Concept) error
}

func (s screen) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if err := s.proposed(h); err != nil {
		return "", false, err
	}
	return s.Oracle.Guess(ctx, h)
}

// A Meter lets another goroutine read the running cost.
type Meter struct {
	oracle learners.Oracle
	lesson *client.Lesson

	mu   sync.Mutex
	cost concepts.Cost
}

// Watch is a [Decorator].
func (m *Meter) Watch(l *client.Lesson, o learners.Oracle) learners.Oracle {
	m.lesson, m.oracle = l, o
	return m
}

// Ask implements [learners.Oracle].
func (m *Meter) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	defer m.update()
	return m.oracle.Ask(ctx, points...)
}

// Guess implements [learners.Oracle].
func (m *Meter) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	defer m.update()
	return m.oracle.Guess(ctx, h)
}

func (m *Meter) update() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cost = m.lesson.Cost()
}

func (m *Meter) String() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.cost; c.Resets > 0 {
		return show.Sprintf("%d resets, %d symbols, %d equivalence", c.Resets, c.Symbols, c.Equivalence)
	}
	return show.Sprintf("%d membership, %d equivalence", m.cost.Membership, m.cost.Equivalence)
}

// Trace prints the dialogue, in the notation of --exec.
func Trace(w io.Writer) Decorator {
	return func(l *client.Lesson, o learners.Oracle) learners.Oracle {
		return tracer{o, l.Rules().Domain, w, concepts.NewTraceTree(l.Rules().Domain)}
	}
}

type tracer struct {
	learners.Oracle
	domain concepts.Domain
	w      io.Writer
	shown  *concepts.TraceTree // of a machine with outputs, whose known prefixes are not shown again
}

func (t tracer) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := t.Oracle.Ask(ctx, points...)
	if t.shown == nil || err != nil {
		PrintAnswers(t.w, t.domain, points, answers, nil)
		return answers, err
	}
	words := t.shown.Missing(points)
	traces, err := learners.Traces(ctx, t.Oracle, words...) // free, now that they have been asked
	for i, trace := range traces {
		t.shown.Add(words[i], trace)
	}
	PrintAnswers(t.w, t.domain, words, nil, traces)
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

// PrintAnswers prints a line for each membership query, as [Trace] does.
func PrintAnswers(w io.Writer, domain concepts.Domain, points []concepts.Point, answers []concepts.Answer, traces []concepts.Trace) {
	for i, reply := range concepts.FormatReplies(domain, answers, traces) {
		fmt.Fprintf(w, "? %s -> %v\n", domain.Format(points[i]), reply)
	}
}

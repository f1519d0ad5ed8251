package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/learners"
)

// isTerminal reports whether a reader or writer is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// watcher returns what shows a lesson as it goes, and a function for its end.
func (f *learnerFlags) watcher() ([]play.Decorator, func()) {
	w := f.app.stderr
	switch {
	case f.trace:
		return []play.Decorator{func(l *client.Lesson, o learners.Oracle) learners.Oracle { return tracer{o, l.Rules().Domain, w} }}, func() {}
	case !isTerminal(w) || f.program.Command != "": // a program has the terminal to itself
		return nil, func() {}
	}
	bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(w), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish(), progressbar.OptionSpinnerType(14))
	show := func(l *client.Lesson, o learners.Oracle) learners.Oracle { return progress{o, l, bar} }
	return []play.Decorator{show}, func() { _ = bar.Finish() }
}

// progress keeps the running cost on one line of a terminal.
type progress struct {
	learners.Oracle
	lesson *client.Lesson
	bar    *progressbar.ProgressBar
}

func (p progress) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	p.show()
	return p.Oracle.Ask(ctx, points...)
}

func (p progress) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	p.show()
	return p.Oracle.Guess(ctx, h)
}

func (p progress) show() {
	c := p.lesson.Cost()
	p.bar.Describe(fmt.Sprintf("%d membership, %d equivalence", c.Membership, c.Equivalence))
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

// Package recap writes the files of a lesson: its result or last hypothesis, and its
// replay. It has what the learner's side knows, and whatever the teacher has revealed.
package recap

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
	"github.com/fallible/fallible/server/web/replay"
	"github.com/fallible/fallible/server/whole"
)

// A Recap is a lesson and what is known of it.
type Recap struct {
	Lesson *client.Lesson
	Report play.Report
	// Subject names the target in the page's heading. It defaults to the domain.
	Subject string
	// Setup, unless nil, returns the teacher's secrets, as whoever ran the teacher can.
	Setup func() teacher.Setup
}

// WriteReplay writes the page, even after an interrupt, and returns what a report says of it.
func (f Files) WriteReplay(ctx context.Context, c Recap) (play.Field, error) {
	if f.Replay == "" {
		return play.Field{}, nil
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), briefWork)
		defer cancel()
	}
	page, err := replay.Read(c.lesson(ctx))
	if err == nil {
		err = whole.Write(f.Replay, 0o666, func(w io.Writer) error { return page.Write(ctx, w) })
	}
	if err != nil {
		return play.Field{}, fmt.Errorf("%s was not written: %s", f.Replay, client.Explain(err))
	}
	return play.Field{Label: "replay", Text: f.Replay, JSON: map[string]any{"replay_file": f.Replay}}, nil
}

func (c Recap) lesson(ctx context.Context) *replay.Lesson {
	const headline = 60 // characters of a formula
	r, said := c.Report, map[string]string{}
	for _, f := range r.Fields() {
		said[f.Label] = f.Text
	}
	l := &replay.Lesson{
		Learner: cmp.Or(said["learner"], "A lesson"),
		Subject: show.Shorten(cmp.Or(c.Subject, r.Rules.Domain.String()), headline),
		Rules:   r.Rules, Charged: r.Cost, State: teacher.State(play.StateName(r.State)),
	}
	l.Steps = func(yield func(lessons.Step, error) bool) {
		for e, err := range c.Lesson.FullTranscript(ctx) {
			record := teacher.Record{Points: e.Points, Answers: e.Answers, Traces: e.Traces, Verdict: e.Verdict}
			if !yield(lessons.Step{Record: record, Time: e.Time, Cost: e.Cost, Hypothesis: e.Hypothesis}, err) {
				return
			}
		}
	}
	if !r.Rules.Equivalence && r.Latest != nil && r.Rules.Domain.Admit(r.Latest) == nil {
		l.Conclusion = r.Latest
	}
	switch refusal := wire.AsRefusal(r.Failure); {
	case l.State == teacher.Abandoned && refusal != nil:
		l.Refusal = refusal.Message
	case l.State == teacher.Abandoned && r.Failure != nil:
		l.Ending = fmt.Sprintf("The learner gave up: %v.", r.Failure)
	case l.State == teacher.Open && r.Failure != nil:
		l.Ending = fmt.Sprintf("The learner stopped, and left the lesson open: %v.", r.Failure)
	}
	if r.Told != nil {
		l.Target, l.Told = r.Told.Target, &teacher.Told{Lies: r.Told.Lies, FalseCounterexamples: r.Told.FalseCounterexamples}
	}
	if r.Testing != nil {
		l.Findings, l.Facts = r.Testing.Findings, []show.Fact{{Label: "Runs", Text: said["runs"]}}
	}
	if l.Switches() {
		l.Cause = play.Cause
	}
	if l.Findings != nil {
		l.Facts = append(l.Facts, show.Fact{Label: "Flaky", Text: said["flaky"]})
	}
	if c.Setup != nil {
		setup := c.Setup()
		l.Target, l.Region, l.Omitted = setup.Target, setup.Region, setup.Fixed
	}
	return l
}

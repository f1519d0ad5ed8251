package worst

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// A Trial is one lesson of a search.
type Trial struct {
	play.Report
	// Points are those that adversary=fixed must be given to repeat it.
	Points []concepts.Point

	asked, told []concepts.Point // distinct, in the order of asking
	steps       int              // queries, repeats included
}

// Total returns the lesson's cost.
func (t Trial) Total() int { return t.Cost.Total(t.Rules.Price) }

// A cutoff says when a lesson is stopped as endless. The zero value never does.
type cutoff struct {
	steps int
	time  time.Duration
}

// cutoff returns the one for a learner that played so with no fault told.
//
// The papers' wrappers take a few hundred times their honest steps, so a thousand
// times is a loop. Steps repeat from run to run, as seconds do not. But a program
// may loop without asking, or ever more slowly, so it is timed as well.
func (s Search) cutoff(honest Trial) cutoff {
	p := cutoff{steps: max(1000*honest.steps, 10_000), time: s.Patience}
	if p.time == 0 && s.Method.Learner == bridge.Name {
		p.time = max(100*honest.Elapsed, 5*time.Second).Round(time.Second)
	}
	return p
}

// An endless error stops a learner that has outlasted the cutoff. It counts as
// [learners.ErrStuck], so that the lesson is given up and its faults are revealed.
type endless string

func (e endless) Error() string { return string(e) }
func (endless) Unwrap() error   { return learners.ErrStuck }

// timed returns a method that is m, but stuck if it outlasts the cutoff.
func (p cutoff) timed(m catalog.Method) catalog.Method {
	if p.time == 0 {
		return m
	}
	late := endless(fmt.Sprintf("it had not ended after %v, which --patience can raise", p.time))
	learn := func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, p.time, late)
		defer cancel()
		h, err := m.Learn(ctx, o, rules, seed)
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		return h, nil
	}
	return catalog.Method{Learner: m.Learner, Wrapper: m.Wrapper, Learn: learn}
}

// try plays one lesson.
func (s Search) try(ctx context.Context, recipe *challenge.Recipe, p cutoff) (Trial, error) {
	if ctx.Err() != nil {
		return Trial{}, context.Cause(ctx)
	}
	conn, stop := daemon.Embedded(s.Seed, recipe)
	defer stop()
	r := &recorder{cutoff: p.steps, seen: map[concepts.Point]bool{}}
	report, err := play.Open(ctx, conn, p.timed(s.Method), s.LearnerSeed, func(_ *client.Lesson, o learners.Oracle) learners.Oracle {
		r.Oracle = o
		return r
	})
	if err != nil {
		return Trial{}, cmp.Or(context.Cause(ctx), err)
	}
	t := Trial{Report: report, asked: r.asked, told: report.Omitted, steps: r.steps}
	if report.Told != nil && report.Rules.Membership == concepts.MMQ {
		t.told = report.Told.Lies
	}
	if s.Played != nil {
		s.Played(t)
	}
	return t, nil
}

// A recorder notes the points that a learner asks, and ends a loop.
type recorder struct {
	learners.Oracle
	asked         []concepts.Point
	seen          map[concepts.Point]bool
	steps, cutoff int
}

func (r *recorder) step(n int) error {
	r.steps += n
	if r.cutoff > 0 && r.steps > r.cutoff {
		return endless(fmt.Sprintf("it was still asking after %d queries, repeats included", r.cutoff))
	}
	return nil
}

func (r *recorder) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if err := r.step(len(points)); err != nil {
		return nil, err
	}
	answers, err := r.Oracle.Ask(ctx, points...)
	for _, p := range points[:len(answers)] {
		if !r.seen[p] {
			r.asked, r.seen[p] = append(r.asked, p), true
		}
	}
	return answers, err
}

func (r *recorder) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if err := r.step(1); err != nil {
		return "", false, err
	}
	return r.Oracle.Guess(ctx, h)
}

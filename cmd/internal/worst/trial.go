package worst

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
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

// patience returns the steps after which a learner is taken to be looping. The
// papers' wrappers take a few hundred times their honest steps.
func patience(honest Trial) int { return max(1000*honest.steps, 10_000) }

// try plays one lesson, for at most patience steps unless that is 0.
func (s Search) try(ctx context.Context, recipe *challenge.Recipe, patience int) (Trial, error) {
	if ctx.Err() != nil {
		return Trial{}, context.Cause(ctx)
	}
	conn, stop := daemon.Embedded(s.Seed, recipe)
	defer stop()
	r := &recorder{patience: patience, seen: map[concepts.Point]bool{}}
	report, err := play.Open(ctx, conn, s.Method, s.LearnerSeed, func(_ *client.Lesson, o learners.Oracle) learners.Oracle {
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
	asked           []concepts.Point
	seen            map[concepts.Point]bool
	steps, patience int
}

func (r *recorder) step(n int) error {
	r.steps += n
	if r.patience > 0 && r.steps > r.patience {
		return fmt.Errorf("%w: the learner is still asking after %d queries, repeats included", learners.ErrStuck, r.patience)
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

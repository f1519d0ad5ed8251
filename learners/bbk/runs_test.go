package bbk_test

import (
	"context"
	"fmt"
	"iter"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/teacher"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A run is a lesson that was solved, and what it took.
type run struct {
	name   string
	lesson *direct.Lesson
	h      concepts.Concept
	steps  concepts.Cost
	m, e   int // the base learner's Bound
	told   int // faults
	copies int // of the base learner
	*spy
}

func (r run) atMost(t *testing.T, what string, got, bound int) {
	t.Helper()
	if got > bound {
		t.Errorf("%s: %d %s, want at most %d", r.name, got, what, bound)
	}
}

// runs plays seeded lessons of c on the subject's targets, with each strategy for
// counterexamples. A result that is not exact fails the test.
func runs(t *testing.T, s subject, w learners.Wrapper, c challenge.Challenge) iter.Seq[run] {
	return func(yield func(run) bool) {
		strategies, seeds := adversary.Builtin().Strategies, 8
		if testing.Short() {
			seeds = 2
		}
		for seed := range seeds {
			c.Target, c.Counterexample = s.target, strategies[seed%len(strategies)].Name
			r := run{name: fmt.Sprintf("%s under %s, %+v, seed %d", s.Name, w.Name, c, seed), lesson: direct.Open(t, c, uint64(seed))}
			if r.play(t, s.Learner, w); !yield(r) {
				return
			}
		}
	}
}

func (r *run) play(t *testing.T, base learners.Learner, w learners.Wrapper) {
	t.Helper()
	if err := w.Fits(base, r.lesson.Rules); err != nil {
		t.Fatalf("%s: %v", r.name, err)
	}
	if base.Bound != nil {
		bound, _ := base.Bound(r.lesson.Rules)
		r.m, r.e = bound.Membership, bound.Equivalence
	}
	counted := base
	counted.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		r.copies++
		return base.Learn(ctx, o, rules, seed)
	}
	watched := func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (_ concepts.Concept, err error) {
		r.spy = &spy{Oracle: o, omitted: map[concepts.Point]bool{}}
		r.h, err = w.Wrap(counted)(ctx, r.spy, rules, seed)
		return r.h, err
	}
	var err error
	if r.steps, err = suite.Play(t.Context(), r.lesson, watched, 0); err != nil {
		t.Fatalf("%s: %v", r.name, err)
	}
	told := r.lesson.Told()
	r.told = len(told.Unanswered) + len(told.Lies) + len(told.FalseCounterexamples)
}

// A spy is an oracle that notes how it is used.
type spy struct {
	learners.Oracle
	batches    int
	askedAgain int // points that an earlier batch had omitted
	omitted    map[concepts.Point]bool
	guesses    []concepts.Concept
}

func (s *spy) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	s.batches++
	for _, p := range points {
		if s.omitted[p] {
			s.askedAgain++
		}
	}
	answers, err := s.Oracle.Ask(ctx, points...)
	for i, a := range answers {
		s.omitted[points[i]] = a == concepts.Unanswered
	}
	return answers, err
}

func (s *spy) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	s.guesses = append(s.guesses, h)
	return s.Oracle.Guess(ctx, h)
}

// omitting returns a lesson in which LMQ omits just the given points.
func omitting(t *testing.T, d concepts.Domain, target concepts.Concept, points []concepts.Point) *direct.Lesson {
	rules := concepts.Rules{Domain: d, Membership: concepts.LMQ, Faults: len(points), Equivalence: true, Price: 1, Limits: concepts.DefaultLimits()}
	return direct.New(t, teacher.Setup{Rules: rules, Target: target, Faults: len(points), Fixed: points, Counterexample: "random"}, adversary.Builtin())
}

package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/teacher"
)

// MaxSteps is where [Play] takes a learner to be looping.
const MaxSteps = 1 << 22

// maxListed is the most variables or address bits whose points [Play] lists.
const maxListed = 10

// ErrWrong means that a learner ended without an error, and yet is wrong.
var ErrWrong = errors.New("the result is not the target")

// Play runs a learner to the end of a lesson, and returns its steps: the queries
// that it asked, repeats included. The error is nil only if the teacher accepted
// the result and, on a small domain, it agrees with the target at every point
// that was not omitted.
func Play(ctx context.Context, lesson *direct.Lesson, learn learners.Func, seed uint64) (steps concepts.Cost, err error) {
	m := &meter{oracle: lesson}
	h, err := learn(ctx, m, lesson.Rules, seed)
	switch {
	case err != nil:
	case h == nil:
		err = fmt.Errorf("%w: it is nil", ErrWrong)
	case lesson.State() != teacher.Open:
	case lesson.Rules.Equivalence:
		_, _, err = lesson.Guess(ctx, h)
	default:
		_, err = lesson.Finish(ctx, h)
	}
	if err != nil {
		return m.steps, err
	}
	if lesson.State() != teacher.Solved {
		return m.steps, fmt.Errorf("%w: the lesson is %s", ErrWrong, lesson.State())
	}
	return m.steps, compare(lesson, h)
}

// compare holds h against the target with no help from the teacher's proof.
func compare(lesson *direct.Lesson, h concepts.Concept) error {
	switch d := lesson.Rules.Domain.(type) {
	case concepts.Assignments:
		if d.N() > maxListed {
			return nil
		}
	case concepts.Addresses:
		if d.Bits > maxListed {
			return nil
		}
	case concepts.Words: // the short ones are listed
	}
	setup := lesson.Setup()
	omitted := func(p concepts.Point) bool {
		return lesson.Rules.Membership == concepts.LMQ &&
			(setup.Region != nil && !setup.Region.Eval(p) || slices.Contains(setup.Fixed, p) || slices.Contains(lesson.Told().Unanswered, p))
	}
	for _, p := range concepttest.Points(lesson.Rules.Domain) {
		if h.Answer(p) != lesson.Target.Answer(p) && !omitted(p) {
			return fmt.Errorf("%w: they differ at %s", ErrWrong, lesson.Rules.Domain.Format(p))
		}
	}
	return nil
}

// A meter is an oracle that counts steps, and ends a loop.
type meter struct {
	oracle learners.Oracle
	steps  concepts.Cost
}

var errLoop = fmt.Errorf("the learner is still asking after %d steps", MaxSteps)

func (m *meter) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	m.steps.Membership += len(points)
	if m.steps.Total(1) > MaxSteps {
		return nil, errLoop
	}
	return m.oracle.Ask(ctx, points...)
}

func (m *meter) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	m.steps.Equivalence++
	if m.steps.Total(1) > MaxSteps {
		return "", false, errLoop
	}
	return m.oracle.Guess(ctx, h)
}

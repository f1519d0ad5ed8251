// Package play runs a learner through a lesson and reports how it went.
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// A Decorator stands between a learner and its lesson, to watch the dialogue.
type Decorator func(*client.Lesson, learners.Oracle) learners.Oracle

// Open plays a new lesson of a teacher that has one challenge.
func Open(ctx context.Context, conn grpc.ClientConnInterface, method catalog.Method, seed uint64, decorators ...Decorator) (Report, error) {
	lesson, err := client.Open(ctx, conn, "")
	if err != nil {
		return Report{}, err
	}
	return Lesson(ctx, lesson, method, seed, decorators...)
}

// Lesson runs a method until the lesson is solved or the method fails. A
// learner that is beaten gives the lesson up. One that breaks down leaves it
// open, to be resumed.
//
// The error is for a lesson that ctx cut short, or whose teacher was lost. The
// report then has the cost so far, and that error as its failure.
func Lesson(ctx context.Context, lesson *client.Lesson, method catalog.Method, seed uint64, decorators ...Decorator) (Report, error) {
	seen := &witness{Oracle: lesson, limited: lesson.Rules().Membership == concepts.LMQ, isOmitted: map[concepts.Point]bool{}}
	var o learners.Oracle = seen
	for _, decorate := range decorators {
		o = decorate(lesson, o)
	}
	start := time.Now()
	h, method, failure := method.Run(ctx, counted{o, lesson}, lesson.Rules(), seed)
	if failure == nil && lesson.Accepted() == nil {
		seen.latest = h
		failure = submit(ctx, lesson, o, h)
	}
	elapsed := time.Since(start)
	err := settle(ctx, lesson, failure)
	r, unreadable := Describe(lesson)
	r.Learner, r.Wrapper, r.Elapsed, r.Latest, r.Omitted = method.Learner, method.Wrapper, elapsed, seen.latest, seen.omitted
	// A yes stands even if the teacher could not be asked about the lesson afterwards.
	if lesson.Accepted() != nil && r.State == pb.LessonState_LESSON_STATE_OPEN {
		r.State, r.Solved = pb.LessonState_LESSON_STATE_TESTED, !r.Rules.Tested
		if r.Solved {
			r.State = pb.LessonState_LESSON_STATE_SOLVED
		}
	}
	if r.Succeeded() {
		return r, unreadable
	}
	r.Failure = cmp.Or(err, failure)
	return r, cmp.Or(err, unreadable)
}

// lastWord bounds the wait for the teacher's count of a lesson that is cut short.
const lastWord = 2 * time.Second

// settle gives up a lesson that is lost, and fetches the teacher's view of it.
func settle(ctx context.Context, lesson *client.Lesson, failure error) error {
	if ctx.Err() != nil {
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWord)
		defer cancel()
		_ = lesson.Refresh(brief) // failing that, the cost is that of the last reply
		return context.Cause(ctx)
	}
	if beaten(failure) {
		return lesson.Finish(ctx, nil)
	}
	return lesson.Refresh(ctx)
}

// counted lets the bridge tell a program its cost, through any decorators.
type counted struct {
	learners.Oracle
	lesson *client.Lesson
}

func (c counted) Cost() concepts.Cost { return c.lesson.Cost() }

// A witness notes what a report needs of the dialogue.
type witness struct {
	learners.Oracle
	latest    concepts.Concept
	limited   bool // under IMQ the EQ covers unanswered points, so they are not kept
	omitted   []concepts.Point
	isOmitted map[concepts.Point]bool
}

func (w *witness) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := w.Oracle.Ask(ctx, points...)
	for i, a := range answers {
		if p := points[i]; w.limited && a == concepts.Unanswered && !w.isOmitted[p] {
			w.omitted, w.isOmitted[p] = append(w.omitted, p), true
		}
	}
	return answers, err
}

func (w *witness) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	w.latest = h
	return w.Oracle.Guess(ctx, h)
}

// submit has the teacher judge a conclusion that it has not yet seen.
func submit(ctx context.Context, lesson *client.Lesson, o learners.Oracle, h concepts.Concept) error {
	if h == nil {
		return errors.New("the learner returned no hypothesis")
	}
	if !lesson.Rules().Equivalence {
		if err := lesson.Finish(ctx, h); err != nil || lesson.Accepted() != nil {
			return err
		}
		return fmt.Errorf("the lesson has ended as %s", StateName(lesson.Info().GetState()))
	}
	return learners.Confirm(ctx, o, lesson.Rules().Domain, h)
}

func beaten(failure error) bool {
	defeats := []error{learners.ErrStuck, learners.ErrUnanswered, learners.ErrUndecided, learners.ErrBudget, bridge.ErrGaveUp}
	return slices.ContainsFunc(defeats, func(defeat error) bool { return errors.Is(failure, defeat) })
}

// Package play runs a learner through a lesson and reports how it went.
package play

import (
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
// open, to be resumed. The error is for a lesson whose state is not known.
func Lesson(ctx context.Context, lesson *client.Lesson, method catalog.Method, seed uint64, decorators ...Decorator) (Report, error) {
	var o learners.Oracle = lesson
	for _, decorate := range decorators {
		o = decorate(lesson, o)
	}
	start := time.Now()
	h, failure := method.Learn(ctx, o, lesson.Rules(), seed)
	if failure == nil && lesson.Accepted() == nil {
		failure = submit(ctx, lesson, o, h)
	}
	elapsed := time.Since(start)
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	var err error
	if beaten(failure) {
		err = lesson.Finish(ctx, nil)
	} else {
		err = lesson.Refresh(ctx)
	}
	if err != nil {
		return Report{}, err
	}
	r, err := Describe(lesson)
	r.Learner, r.Wrapper, r.Elapsed = method.Learner, method.Wrapper, elapsed
	if !r.Solved {
		r.Failure = failure
	}
	return r, err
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

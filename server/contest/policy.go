package contest

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/service"
)

// policy makes the teacher what a contest's teams meet. It is a [service.Policy].
type policy struct{ *Contest }

func (policy) Recipes(ctx context.Context) []*challenge.Recipe { return callerOf(ctx).course.Recipes() }

var (
	errNoLesson     = wire.Errorf(wire.LessonNotFound, "there is no lesson with this id")
	errDisqualified = wire.Errorf(wire.NotAllowed, "your team has been disqualified, and may only practise")
)

// Permit refuses a lesson that is not the caller's just as one that does not exist.
// It ends a graded lesson whose time is up before the call gets to it.
func (c policy) Permit(ctx context.Context, id string, a service.Access) error {
	who := callerOf(ctx)
	owner, graded := parseLessonID(id)
	if owner < 1 || owner > len(who.teams) || who.own != nil && who.own.number != owner {
		return errNoLesson
	}
	if a == service.Playing {
		_, of, _ := who.attemptOf(id)
		switch t, err := who.player(); {
		case of.Run != nil && t != nil:
			return wire.Errorf(wire.NotAllowed, "only the instructor's run of your program plays this lesson")
		case of.Run != nil:
		case err != nil:
			return err
		case graded && t.disqualified:
			return errDisqualified
		}
	}
	return c.expireIfDue(ctx, who.state, id)
}

func (c *Contest) expireIfDue(ctx context.Context, s *state, id string) error {
	if _, graded := parseLessonID(id); !graded {
		return nil
	}
	closes, ok := s.lessonCloses(id)
	if !ok {
		return errNoLesson
	} else if c.options.Now().Before(closes) {
		return nil
	}
	// The call may have been held back since s, and the deadline extended meanwhile.
	s, err := c.ledger.current(ctx)
	if err != nil {
		return err
	}
	if closes, _ = s.lessonCloses(id); !c.options.Now().Before(closes) {
		_, err = c.book.Expire(ctx, id)
	}
	return err
}

// attemptOf returns the team of a lesson and its attempt, or false if it is of none.
func (s *state) attemptOf(id string) (*team, attempt, bool) {
	owner, _ := parseLessonID(id)
	t := s.team(owner)
	for _, a := range slices.Backward(t.attempts) {
		if slices.Contains(a.Lessons, id) {
			return t, a, true
		}
	}
	return t, attempt{}, false
}

// lessonCloses returns when a graded lesson's time is up, or false if there is none
// with that id.
func (s *state) lessonCloses(id string) (time.Time, bool) {
	t, a, ok := s.attemptOf(id)
	return s.closes(t, a), ok
}

func (c policy) Annotate(ctx context.Context, lesson *pb.Lesson) {
	s := callerOf(ctx).state
	t, a, graded := s.attemptOf(lesson.GetId())
	lesson.Graded = graded
	if closes := s.closes(t, a); graded && !closes.Equal(never) {
		lesson.ExpireTime = timestamppb.New(closes)
	}
	if !graded || lesson.GetState() != pb.LessonState_LESSON_STATE_OPEN && s.replayable(a, c.options.Now()) {
		lesson.ReplayUrl = c.replayURL(lesson.GetId())
	}
}

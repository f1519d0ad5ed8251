package contest

import (
	"context"
	"slices"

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
	errInstructor   = wire.Errorf(wire.NotAllowed, "the instructor's ticket plays no lessons: use a team's, or `fallible contest reference`")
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
		if err := who.mayPlay(id, graded); err != nil {
			return err
		}
	}
	return c.expireIfDue(ctx, who.state, id)
}

// mayPlay leaves the lessons of a run to the instructor, and all others to their team.
func (who *caller) mayPlay(id string, graded bool) error {
	_, a, _ := who.attemptOf(id)
	switch {
	case a.Run != nil && who.own == nil:
		return nil
	case a.Run != nil:
		return wire.Errorf(wire.NotAllowed, "only the instructor's run of your program plays this lesson")
	case who.own == nil:
		return errInstructor
	case graded && who.own.disqualified:
		return errDisqualified
	}
	return nil
}

func (c *Contest) expireIfDue(ctx context.Context, s *state, id string) error {
	if _, graded := parseLessonID(id); !graded {
		return nil
	}
	if _, _, ok := s.attemptOf(id); !ok {
		return errNoLesson
	}
	due := func(s *state) bool {
		t, a, _ := s.attemptOf(id)
		return !c.options.Now().Before(s.closes(t, a))
	}
	if !due(s) {
		return nil
	}
	// The call may have been held back since s, and the deadline extended meanwhile.
	s, err := c.ledger.current(ctx)
	if err == nil && due(s) {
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

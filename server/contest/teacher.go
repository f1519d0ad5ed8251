package contest

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// maxRequestID is the protocol's bound on the bytes of a request's id.
const maxRequestID = 128

// teacherService is the teacher as a contest's teams meet it. Every call that names
// a lesson goes through [Contest.reach].
type teacherService struct {
	pb.UnimplementedTeacherServiceServer
	*Contest
}

func (teacherService) ListChallenges(ctx context.Context, _ *pb.ListChallengesRequest) (*pb.ListChallengesResponse, error) {
	reply := new(pb.ListChallengesResponse)
	for _, ch := range callerOf(ctx).course.Challenges {
		reply.Challenges = append(reply.Challenges, &pb.Challenge{Name: ch.Name, Description: ch.Description, Rules: wire.EncodeRules(ch.Rules)})
	}
	return reply, nil
}

func (c teacherService) OpenLesson(ctx context.Context, req *pb.OpenLessonRequest) (*pb.OpenLessonResponse, error) {
	who := callerOf(ctx)
	if _, err := who.player(); err != nil {
		return nil, err
	}
	if len(req.GetRequestId()) > maxRequestID {
		return nil, wire.Errorf(wire.BadRequest, "request_id is longer than %d bytes", maxRequestID)
	}
	ch, err := who.challenge(req.GetChallenge())
	if err != nil {
		return nil, err
	}
	id, err := c.practise(ctx, who, ch, req.GetRequestId())
	if err != nil {
		return nil, err
	}
	lesson, err := c.book.Get(ctx, id)
	if err != nil {
		return nil, err
	} else if lesson.GetChallenge() != ch.Name {
		return nil, wire.Errorf(wire.RequestIDReused, "this request_id has opened a lesson on %s", lesson.GetChallenge())
	}
	return &pb.OpenLessonResponse{Lesson: c.annotate(who.state, lesson)}, nil
}

func (c teacherService) GetLesson(ctx context.Context, req *pb.GetLessonRequest) (*pb.GetLessonResponse, error) {
	if err := c.reach(ctx, req.GetLessonId(), reading); err != nil {
		return nil, err
	}
	lesson, err := c.book.Get(ctx, req.GetLessonId())
	if err != nil {
		return nil, err
	}
	return &pb.GetLessonResponse{Lesson: c.annotate(callerOf(ctx).state, lesson)}, nil
}

func (c teacherService) FinishLesson(ctx context.Context, req *pb.FinishLessonRequest) (*pb.FinishLessonResponse, error) {
	if err := c.reach(ctx, req.GetLessonId(), playing); err != nil {
		return nil, err
	}
	lesson, err := c.book.Finish(ctx, req.GetLessonId(), req.GetHypothesis())
	if err != nil {
		return nil, err
	}
	return &pb.FinishLessonResponse{Lesson: c.annotate(callerOf(ctx).state, lesson)}, nil
}

func (c teacherService) GetTranscript(ctx context.Context, req *pb.GetTranscriptRequest) (*pb.GetTranscriptResponse, error) {
	if err := c.reach(ctx, req.GetLessonId(), reading); err != nil {
		return nil, err
	}
	return c.book.Transcript(ctx, req)
}

func (c teacherService) MQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return c.ask(ctx, concepts.MQ, req)
}

func (c teacherService) IMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return c.ask(ctx, concepts.IMQ, req)
}

func (c teacherService) LMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return c.ask(ctx, concepts.LMQ, req)
}

func (c teacherService) MMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return c.ask(ctx, concepts.MMQ, req)
}

func (c teacherService) ask(ctx context.Context, kind concepts.Membership, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	if err := c.reach(ctx, req.GetLessonId(), playing); err != nil {
		return nil, err
	}
	return c.book.Ask(ctx, kind, req)
}

func (c teacherService) EQ(ctx context.Context, req *pb.EQRequest) (*pb.EQResponse, error) {
	if err := c.reach(ctx, req.GetLessonId(), playing); err != nil {
		return nil, err
	}
	return c.book.Guess(ctx, req)
}

// An access is what a call does to a lesson.
type access bool

const reading, playing access = false, true

var (
	errNoLesson     = wire.Errorf(wire.LessonNotFound, "there is no lesson with this id")
	errDisqualified = wire.Errorf(wire.NotAllowed, "your team has been disqualified, and may only practise")
)

// reach refuses a lesson that is not the caller's just as one that does not exist.
// It ends a graded lesson whose time is up before the call gets to it.
func (c *Contest) reach(ctx context.Context, id string, a access) error {
	who := callerOf(ctx)
	owner, graded := parseLessonID(id)
	if owner < 1 || owner > len(who.teams) || who.own != nil && who.own.number != owner {
		return errNoLesson
	}
	if a == playing {
		if t, err := who.player(); err != nil {
			return err
		} else if graded && t.disqualified {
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

// lessonCloses returns when a graded lesson's time is up, or false if there is none
// with that id.
func (s *state) lessonCloses(id string) (time.Time, bool) {
	owner, _ := parseLessonID(id)
	t := s.team(owner)
	for _, a := range slices.Backward(t.attempts) {
		if slices.Contains(a.Lessons, id) {
			return s.closes(t, a), true
		}
	}
	return time.Time{}, false
}

// annotate adds to a lesson what only the contest knows of it.
func (c *Contest) annotate(s *state, lesson *pb.Lesson) *pb.Lesson {
	if _, lesson.Graded = parseLessonID(lesson.GetId()); lesson.Graded {
		if closes, _ := s.lessonCloses(lesson.GetId()); !closes.Equal(never) {
			lesson.ExpireTime = timestamppb.New(closes)
		}
	}
	if lesson.GetState() != pb.LessonState_LESSON_STATE_OPEN && (!lesson.Graded || s.over(c.options.Now())) {
		lesson.ReplayUrl = c.replayURL(lesson.GetId())
	}
	return lesson
}

// Package service implements fallible.v1.TeacherService over a book of lessons.
// A [Policy] decides which lessons open and who may reach them; the book does the rest.
package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
)

// A Policy is what sets one kind of teacher apart from another. That of [New]
// serves whoever asks, and a contest has its own. Its errors go to the caller.
type Policy interface {
	// Recipes returns the challenges on offer.
	Recipes(ctx context.Context) []*challenge.Recipe
	// Open opens a lesson on the named challenge, unless the request has opened
	// one, and returns its id.
	Open(ctx context.Context, name, request string) (id string, err error)
	// Permit comes before every call that names a lesson.
	Permit(ctx context.Context, id string, a Access) error
	// Annotate adds to a lesson what only the policy knows of it.
	Annotate(ctx context.Context, lesson *pb.Lesson)
}

// An Access is what a call does to a lesson.
type Access int

// A call only reads a lesson, or may change it.
const (
	Reading Access = iota
	Playing
)

// A Teacher is the service.
type Teacher struct {
	pb.UnimplementedTeacherServiceServer
	book   *lessons.Book
	policy Policy
}

// Under returns the service for a book under a policy.
func Under(policy Policy, book *lessons.Book) *Teacher { return &Teacher{book: book, policy: policy} }

// ListChallenges implements [pb.TeacherServiceServer].
func (t *Teacher) ListChallenges(ctx context.Context, _ *pb.ListChallengesRequest) (*pb.ListChallengesResponse, error) {
	list := new(pb.ListChallengesResponse)
	for _, r := range t.policy.Recipes(ctx) {
		list.Challenges = append(list.Challenges,
			&pb.Challenge{Name: r.Name, Description: r.Description, Rules: wire.EncodeRules(r.Rules)})
	}
	return list, nil
}

// Find returns the recipe of that name. A teacher with only one needs no name.
func Find(recipes []*challenge.Recipe, name string) (*challenge.Recipe, error) {
	var names []string
	for _, r := range recipes {
		if r.Name == name || name == "" && len(recipes) == 1 {
			return r, nil
		}
		names = append(names, r.Name)
	}
	if name == "" {
		return nil, wire.Errorf(wire.ChallengeNotFound, "name a challenge: %s", strings.Join(names, ", "))
	}
	return nil, wire.Errorf(wire.ChallengeNotFound, "there is no challenge %.60q: choose from %s", name, strings.Join(names, ", "))
}

// OpenLesson implements [pb.TeacherServiceServer].
func (t *Teacher) OpenLesson(ctx context.Context, req *pb.OpenLessonRequest) (*pb.OpenLessonResponse, error) {
	name, request := req.GetChallenge(), cmp.Or(req.GetRequestId(), rand.Text())
	if len(request) > lessons.MaxRequestID {
		return nil, wire.Errorf(wire.BadRequest, "request_id has %d bytes, want at most %d", len(request), lessons.MaxRequestID)
	}
	id, err := t.policy.Open(ctx, name, request)
	if err != nil {
		return nil, err
	}
	lesson, err := t.book.Glance(ctx, id)
	if err != nil {
		return nil, err
	} else if name != "" && name != lesson.GetChallenge() {
		return nil, wire.Errorf(wire.RequestIDReused, "request_id has opened a lesson on another challenge")
	}
	t.policy.Annotate(ctx, lesson)
	return &pb.OpenLessonResponse{Lesson: lesson}, nil
}

// GetLesson implements [pb.TeacherServiceServer].
func (t *Teacher) GetLesson(ctx context.Context, req *pb.GetLessonRequest) (*pb.GetLessonResponse, error) {
	if err := t.policy.Permit(ctx, req.GetLessonId(), Reading); err != nil {
		return nil, err
	}
	lesson, err := t.book.Get(ctx, req.GetLessonId())
	if err != nil {
		return nil, err
	}
	t.policy.Annotate(ctx, lesson)
	return &pb.GetLessonResponse{Lesson: lesson}, nil
}

// FinishLesson implements [pb.TeacherServiceServer].
func (t *Teacher) FinishLesson(ctx context.Context, req *pb.FinishLessonRequest) (*pb.FinishLessonResponse, error) {
	if err := t.policy.Permit(ctx, req.GetLessonId(), Playing); err != nil {
		return nil, err
	}
	lesson, err := t.book.Finish(ctx, req.GetLessonId(), req.GetHypothesis())
	if err != nil {
		return nil, err
	}
	t.policy.Annotate(ctx, lesson)
	return &pb.FinishLessonResponse{Lesson: lesson}, nil
}

// GetTranscript implements [pb.TeacherServiceServer].
func (t *Teacher) GetTranscript(ctx context.Context, req *pb.GetTranscriptRequest) (*pb.GetTranscriptResponse, error) {
	if err := t.policy.Permit(ctx, req.GetLessonId(), Reading); err != nil {
		return nil, err
	}
	return t.book.Transcript(ctx, req)
}

// MQ implements [pb.TeacherServiceServer].
func (t *Teacher) MQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.ask(ctx, concepts.MQ, req)
}

// IMQ implements [pb.TeacherServiceServer].
func (t *Teacher) IMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.ask(ctx, concepts.IMQ, req)
}

// LMQ implements [pb.TeacherServiceServer].
func (t *Teacher) LMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.ask(ctx, concepts.LMQ, req)
}

// MMQ implements [pb.TeacherServiceServer].
func (t *Teacher) MMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.ask(ctx, concepts.MMQ, req)
}

func (t *Teacher) ask(ctx context.Context, kind concepts.Membership, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	if err := t.policy.Permit(ctx, req.GetLessonId(), Playing); err != nil {
		return nil, err
	}
	return t.book.Ask(ctx, kind, req)
}

// EQ implements [pb.TeacherServiceServer].
func (t *Teacher) EQ(ctx context.Context, req *pb.EQRequest) (*pb.EQResponse, error) {
	if err := t.policy.Permit(ctx, req.GetLessonId(), Playing); err != nil {
		return nil, err
	}
	return t.book.Guess(ctx, req)
}

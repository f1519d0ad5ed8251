// Package service implements fallible.v1.TeacherService over a book of lessons.
// It decides which lessons may open and what they are drawn from; the book does
// the rest.
package service

import (
	"context"
	"sync"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
)

// Options say which lessons a [Teacher] opens. They have no effect on lessons
// that were opened before. A bound of 0 is no bound.
type Options struct {
	// Recipes are the challenges on offer.
	Recipes []*challenge.Recipe
	// Seed, unless nil, is the seed of each challenge's first lesson, and decides
	// those of its later ones. Otherwise every lesson's seed is random.
	Seed *uint64
	// MaxOpen bounds the lessons that are open at once.
	MaxOpen int
	// Lifetime is how long a lesson may stay open.
	Lifetime time.Duration
	// MaxBytes bounds the storage that one lesson's queries take.
	MaxBytes int
}

// A Teacher serves whoever asks: a lesson's id is the only key to it.
type Teacher struct {
	pb.UnimplementedTeacherServiceServer
	book    *lessons.Book
	options Options

	// opening lets one lesson open at a time, and guards census.
	opening sync.Mutex
	census  census
}

// New returns the service for a book.
func New(book *lessons.Book, o Options) *Teacher { return &Teacher{book: book, options: o} }

// ListChallenges implements [pb.TeacherServiceServer].
func (t *Teacher) ListChallenges(context.Context, *pb.ListChallengesRequest) (*pb.ListChallengesResponse, error) {
	list := new(pb.ListChallengesResponse)
	for _, r := range t.options.Recipes {
		list.Challenges = append(list.Challenges,
			&pb.Challenge{Name: r.Name, Description: r.Description, Rules: wire.EncodeRules(r.Rules)})
	}
	return list, nil
}

// GetLesson implements [pb.TeacherServiceServer].
func (t *Teacher) GetLesson(ctx context.Context, req *pb.GetLessonRequest) (*pb.GetLessonResponse, error) {
	lesson, err := t.book.Get(ctx, req.GetLessonId())
	if err != nil {
		return nil, err
	}
	return &pb.GetLessonResponse{Lesson: lesson}, nil
}

// FinishLesson implements [pb.TeacherServiceServer].
func (t *Teacher) FinishLesson(ctx context.Context, req *pb.FinishLessonRequest) (*pb.FinishLessonResponse, error) {
	lesson, err := t.book.Finish(ctx, req.GetLessonId(), req.GetHypothesis())
	if err != nil {
		return nil, err
	}
	return &pb.FinishLessonResponse{Lesson: lesson}, nil
}

// GetTranscript implements [pb.TeacherServiceServer].
func (t *Teacher) GetTranscript(ctx context.Context, req *pb.GetTranscriptRequest) (*pb.GetTranscriptResponse, error) {
	return t.book.Transcript(ctx, req)
}

// MQ implements [pb.TeacherServiceServer].
func (t *Teacher) MQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.book.Ask(ctx, concepts.MQ, req)
}

// IMQ implements [pb.TeacherServiceServer].
func (t *Teacher) IMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.book.Ask(ctx, concepts.IMQ, req)
}

// LMQ implements [pb.TeacherServiceServer].
func (t *Teacher) LMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.book.Ask(ctx, concepts.LMQ, req)
}

// MMQ implements [pb.TeacherServiceServer].
func (t *Teacher) MMQ(ctx context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return t.book.Ask(ctx, concepts.MMQ, req)
}

// EQ implements [pb.TeacherServiceServer].
func (t *Teacher) EQ(ctx context.Context, req *pb.EQRequest) (*pb.EQResponse, error) {
	return t.book.Guess(ctx, req)
}

package client

import (
	"context"
	"crypto/rand"
	"fmt"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// A Lesson is a learner's side of a lesson. It is a [learners.Oracle], and like
// any other is for one goroutine at a time.
type Lesson struct {
	teacher pb.TeacherServiceClient
	info    *pb.Lesson
	rules   concepts.Rules
	cost    concepts.Cost

	guesses  int              // the ordinal of the latest EQ
	last     concepts.Concept // the latest hypothesis that the teacher holds
	lastID   string
	accepted concepts.Concept
	past     *past               // of a lesson that was rewound
	traces   *concepts.TraceTree // of a machine with outputs
}

// Open starts a lesson on a challenge, whose name may be empty if the teacher
// has only one.
func Open(ctx context.Context, conn grpc.ClientConnInterface, challenge string) (*Lesson, error) {
	return OpenOnce(ctx, conn, challenge, rand.Text())
}

// OpenOnce is [Open], but returns the same lesson to all who give the same key.
func OpenOnce(ctx context.Context, conn grpc.ClientConnInterface, challenge, key string) (*Lesson, error) {
	l := &Lesson{teacher: pb.NewTeacherServiceClient(conn)}
	reply, err := l.teacher.OpenLesson(ctx, &pb.OpenLessonRequest{Challenge: challenge, RequestId: key})
	return l.start(reply.GetLesson(), err)
}

// Resume returns a lesson that was opened before, to go on from where it is. To
// run a learner through it from the start, call [Lesson.Rewind].
func Resume(ctx context.Context, conn grpc.ClientConnInterface, id string) (*Lesson, error) {
	l := &Lesson{teacher: pb.NewTeacherServiceClient(conn)}
	reply, err := l.teacher.GetLesson(ctx, &pb.GetLessonRequest{LessonId: id})
	return l.start(reply.GetLesson(), err)
}

func (l *Lesson) start(info *pb.Lesson, err error) (*Lesson, error) {
	if err := l.update(info, err); err != nil {
		return nil, err
	}
	if l.rules, err = wire.DecodeRules(info.GetRules()); err != nil {
		return nil, fmt.Errorf("the teacher's rules: %w", err)
	}
	l.guesses, l.traces = l.cost.Equivalence, concepts.NewTraceTree(l.rules.Domain)
	return l, nil
}

func (l *Lesson) update(info *pb.Lesson, err error) error {
	if err != nil {
		return refusal(err)
	}
	if err := wire.CheckState(info.GetState()); err != nil {
		return fmt.Errorf("the teacher's reply: %w", err)
	}
	l.info, l.cost = info, wire.DecodeCost(info.GetCost())
	return nil
}

// ID returns the lesson's id.
func (l *Lesson) ID() string { return l.info.GetId() }

// Rules returns the lesson's public rules.
func (l *Lesson) Rules() concepts.Rules { return l.rules }

// Cost returns what had been charged at the latest reply.
func (l *Lesson) Cost() concepts.Cost { return l.cost }

// Accepted returns the hypothesis that the teacher has said yes to, or nil.
func (l *Lesson) Accepted() concepts.Concept { return l.accepted }

// Info returns the lesson as it was when opened, resumed, refreshed or finished.
func (l *Lesson) Info() *pb.Lesson { return l.info }

// Refresh brings [Lesson.Info] up to date.
func (l *Lesson) Refresh(ctx context.Context) error {
	reply, err := l.teacher.GetLesson(ctx, &pb.GetLessonRequest{LessonId: l.ID()})
	return l.update(reply.GetLesson(), err)
}

// Finish hands in h, where the rules grant no EQ, or gives up if h is nil. The
// verdict is the state in [Lesson.Info]. A lesson that has ended stays as it is.
func (l *Lesson) Finish(ctx context.Context, h concepts.Concept) error {
	request := &pb.FinishLessonRequest{LessonId: l.ID()}
	if h != nil {
		request.Hypothesis = wire.EncodeHypothesis(h)
	}
	open := l.info.GetState() == pb.LessonState_LESSON_STATE_OPEN
	reply, err := l.teacher.FinishLesson(ctx, request)
	// The verdict on a lesson that had ended is about some earlier hypothesis.
	if h != nil && open && reply.GetLesson().GetState() == pb.LessonState_LESSON_STATE_SOLVED {
		l.accepted = h
	}
	return l.update(reply.GetLesson(), err)
}

// failed returns the error of a query, as [learners.ErrBudget] if that is why.
func (l *Lesson) failed(ctx context.Context, err error) error {
	switch wire.Reason(err) {
	case wire.BudgetExceeded:
		return shortfall{refusal(err)}
	case wire.LessonEnded:
		if l.Refresh(ctx) == nil && l.info.GetState() == pb.LessonState_LESSON_STATE_BUDGET_SPENT {
			return learners.ErrBudget
		}
	}
	return refusal(err)
}

// A shortfall is [learners.ErrBudget] in the teacher's words, which say what is left.
type shortfall struct{ error }

func (s shortfall) Unwrap() []error { return []error{s.error, learners.ErrBudget} }

// refusal takes the teacher's own words out of a status, if it has them.
func refusal(err error) error {
	if r := wire.AsRefusal(err); r != nil {
		return r
	}
	return err
}

package outage

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// The teacher that witnesses watch. It spreads its lies, so that some are told
// between any two outages.
const (
	variables = 20
	lies      = 25
)

var liar = []string{"x1&x2 | x3&x20", "--oracle", fmt.Sprintf("mmq:lies=%d,adversary=random,rate=0.05", lies), "--false-counterexamples", "3"}

func truth(p string) bool { return p[0] == '1' && p[1] == '1' || p[2] == '1' && p[19] == '1' }

// A witness asks one lesson from several goroutines, and remembers every reply.
// It sends each call until it is answered, to the replicas in turn.
type witness struct {
	t              *testing.T
	replicas       []pb.TeacherServiceClient
	id             string
	calls, replies atomic.Int64

	mu       sync.Mutex
	answers  map[string]pb.Answer
	verdicts map[int]*pb.EQResponse
}

func newWitness(t *testing.T, replicas ...pb.TeacherServiceClient) *witness {
	id := must(replicas[0].OpenLesson(t.Context(), nil)).GetLesson().GetId()
	return &witness{t: t, replicas: replicas, id: id, answers: map[string]pb.Answer{}, verdicts: map[int]*pb.EQResponse{}}
}

// insist returns a call's reply, or nil if the budget does not cover it.
func insist[T any](w *witness, call func(context.Context, pb.TeacherServiceClient) (*T, error)) *T {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	for {
		reply, err := call(ctx, w.replicas[w.calls.Add(1)%int64(len(w.replicas))])
		switch {
		case err == nil:
			w.replies.Add(1)
		case status.Code(err) == codes.Unavailable:
			time.Sleep(5 * time.Millisecond)
			continue
		case wire.Reason(err) != wire.BudgetExceeded && wire.Reason(err) != wire.LessonEnded:
			w.t.Errorf("a call failed: %v", err)
		}
		return reply
	}
}

func batch(id string, points ...string) *pb.MembershipRequest {
	req := &pb.MembershipRequest{LessonId: id}
	for _, p := range points {
		req.Points = append(req.Points, &pb.Point{Kind: &pb.Point_Assignment{Assignment: p}})
	}
	return req
}

func point(number int) string {
	return fmt.Sprintf("%0*b", variables, number*2654435761%(1<<variables))
}

func (w *witness) ask(points ...string) (answered bool) {
	reply := insist(w, func(ctx context.Context, c pb.TeacherServiceClient) (*pb.MembershipResponse, error) {
		return c.MMQ(ctx, batch(w.id, points...))
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, answer := range reply.GetAnswers() {
		if old, ok := w.answers[points[i]]; ok && old != answer {
			w.t.Errorf("the answer at %s has changed from %v to %v", points[i], old, answer)
		}
		w.answers[points[i]] = answer
	}
	return reply != nil
}

// guess proposes a single variable, which is never right.
func (w *witness) guess(number int) (answered bool) {
	h := &pb.Hypothesis{Form: &pb.Hypothesis_Dnf{Dnf: &pb.Dnf{Terms: []*pb.Literals{{Literals: []int32{int32(1 + number%variables)}}}}}}
	reply := insist(w, func(ctx context.Context, c pb.TeacherServiceClient) (*pb.EQResponse, error) {
		return c.EQ(ctx, &pb.EQRequest{LessonId: w.id, RequestId: fmt.Sprint(number), Proposal: &pb.EQRequest_Hypothesis{Hypothesis: h}})
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	if old, ok := w.verdicts[number]; ok && reply != nil && !proto.Equal(old, reply) {
		w.t.Errorf("the reply to EQ %d has changed from %v to %v", number, old, reply)
	} else if reply != nil {
		w.verdicts[number] = reply
	}
	return reply != nil
}

// watch asks while the outages happen. Its goroutines go through the same
// queries at their own pace, so they race both for new ones and with repeats.
func (w *witness) watch(outages func()) {
	var over atomic.Bool
	var all sync.WaitGroup
	defer all.Wait()
	defer over.Store(true)
	for g := range 4 {
		all.Go(func() {
			for i := 0; !over.Load() && !w.t.Failed(); i++ {
				if w.ask(point(2*i), point(2*i+1), point(1000*(g+1)*1000+i)); i%4 == 0 {
					w.guess(i)
				}
			}
		})
	}
	outages()
}

// progress waits for some more replies.
func (w *witness) progress(replies int64) {
	w.t.Helper()
	goal := w.replies.Load() + replies
	eventually(w.t, "the teacher replies", func() bool { return w.replies.Load() >= goal || w.t.Failed() })
}

// testify repeats every query and ends the lesson. The teacher's accounts must
// then be just the witness's own.
func (w *witness) testify() *pb.Lesson {
	w.t.Helper()
	var points []string
	told := 0
	for p, answer := range w.answers {
		points = append(points, p)
		if (answer == pb.Answer_ANSWER_TRUE) != truth(p) {
			told++
		}
	}
	for len(points) > 0 {
		n := min(len(points), 1000)
		if !w.ask(points[:n]...) {
			w.t.Error("a repeated batch is refused")
		}
		points = points[n:]
	}
	for number := range w.verdicts {
		if !w.guess(number) {
			w.t.Errorf("a repeat of EQ %d is refused", number)
		}
	}
	lesson := insist(w, func(ctx context.Context, c pb.TeacherServiceClient) (*pb.FinishLessonResponse, error) {
		return c.FinishLesson(ctx, &pb.FinishLessonRequest{LessonId: w.id})
	}).GetLesson()
	if want := (&pb.Cost{Membership: uint64(len(w.answers)), Equivalence: uint64(len(w.verdicts))}); !proto.Equal(lesson.GetCost(), want) {
		w.t.Errorf("the teacher has charged %v for %v", lesson.GetCost(), want)
	}
	d := lesson.GetDisclosure()
	if told != lies || len(d.GetLies()) != lies || len(d.GetFalseCounterexamples()) != 3 {
		w.t.Errorf("%d lies were told; the teacher admits %d, and %d false counterexamples; want %d and 3",
			told, len(d.GetLies()), len(d.GetFalseCounterexamples()), lies)
	}
	return lesson
}

// drain asks so much more that every lie and false counterexample is told.
func (w *witness) drain() {
	points := make([]string, 100*lies)
	for i := range points {
		points[i] = point(500_000 + i)
	}
	w.ask(points...)
	for i := range 6 {
		w.guess(500_000 + i)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to say %q", got, want)
	}
}

package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/monotone"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

var dnf = challenge.Challenge{Target: "mdnf:n=12,terms=6,width=3"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func embedded(t *testing.T, c challenge.Challenge) grpc.ClientConnInterface {
	conn, stop := daemon.Embedded(1, must(challenge.Compile(c, challenge.Env{})))
	t.Cleanup(stop)
	return conn
}

// A tap sees each request on its way to a teacher, and may refuse it.
type tap struct {
	grpc.ClientConnInterface
	see func(request any) error
}

func (t tap) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	if err := t.see(request); err != nil {
		return err
	}
	return t.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
}

func learn(t *testing.T, l *client.Lesson, learner learners.Learner) error {
	_, err := learner.Learn(t.Context(), l, l.Rules(), 0)
	return err
}

func solve(t *testing.T, conn grpc.ClientConnInterface) concepts.Cost {
	t.Helper()
	l := must(client.Open(t.Context(), conn, ""))
	if err := learn(t, l, monotone.Angluin); err != nil || l.Accepted() == nil {
		t.Fatalf("not solved: %v", err)
	}
	return l.Cost()
}

func TestHypothesesGoAsAmendments(t *testing.T) {
	whole, largest := 0, 0
	cost := solve(t, tap{embedded(t, challenge.Challenge{Target: "mdnf:n=20,terms=100,width=4"}), func(request any) error {
		if eq, ok := request.(*pb.EQRequest); ok {
			largest = max(largest, proto.Size(eq.GetAmendment()))
			if eq.GetHypothesis() != nil {
				whole++
			}
		}
		return nil
	}})
	if cost.Equivalence != 101 || whole != 1 || largest > 64 {
		t.Errorf("of %d hypotheses %d went whole, and the largest amendment has %d bytes", cost.Equivalence, whole, largest)
	}
}

func TestAnUnknownBaseCostsNothing(t *testing.T) {
	forgetful := tap{embedded(t, dnf), func(request any) error {
		if eq, ok := request.(*pb.EQRequest); ok && eq.GetAmendment() != nil {
			return wire.Errorf(wire.UnknownBase, "forgotten")
		}
		return nil
	}}
	if got, want := solve(t, forgetful), solve(t, embedded(t, dnf)); got != want {
		t.Errorf("the cost is %v, want %v", got, want)
	}
}

func TestLongBatchesAreCut(t *testing.T) {
	l := must(client.Open(t.Context(), embedded(t, challenge.Challenge{Target: "x1^x4", Limits: concepts.Limits{Batch: 5}}), ""))
	if got := concepts.Spell(must(l.Ask(t.Context(), concepttest.Points(l.Rules().Domain)...))); got != "0101010110101010" {
		t.Errorf("the answers are %s", got)
	}
}

func TestASpentBudgetIsErrBudget(t *testing.T) {
	for _, budget := range []int{1, 2, 30} {
		c := dnf
		c.Budget = budget
		l := must(client.Open(t.Context(), embedded(t, c), ""))
		if err := learn(t, l, monotone.Angluin); !errors.Is(err, learners.ErrBudget) || l.Cost().Total(1) != budget || l.Accepted() != nil {
			t.Errorf("a budget of %d ends with %v at a cost of %v", budget, err, l.Cost())
		}
	}
}

func TestARestartedLearnerPaysOnce(t *testing.T) {
	want := solve(t, embedded(t, dnf))
	for _, calls := range []int{2, 3, 20, 1000} {
		for _, second := range []learners.Learner{monotone.Angluin, monotone.Group} {
			conn, left := embedded(t, dnf), calls
			crashing := must(client.Open(t.Context(), tap{conn, func(any) error {
				left--
				if left < 0 {
					return errors.New("crash")
				}
				return nil
			}}, ""))
			_ = learn(t, crashing, monotone.Angluin)

			l := must(client.Resume(t.Context(), conn, crashing.ID()))
			var warnings []concepts.Cost
			err := errors.Join(l.Rewind(t.Context(), func() { warnings = append(warnings, l.Cost()) }), learn(t, l, second))
			switch {
			case second.Name == "angluin" && (err != nil || l.Cost() != want || warnings != nil || l.Accepted() == nil):
				t.Errorf("after %d calls: %v at a cost of %v, want %v; warnings at %v", calls, err, l.Cost(), want, warnings)
			case second.Name == "group" && calls == 20 && (err != nil || !slices.Equal(warnings, []concepts.Cost{crashing.Cost()})):
				t.Errorf("another learner: %v, with warnings at %v, want one at %v", err, warnings, crashing.Cost())
			}
		}
	}
}

// A relay passes calls from a socket to a teacher.
type relay struct {
	pb.UnimplementedTeacherServiceServer
	teacher pb.TeacherServiceClient
}

func (l relay) OpenLesson(ctx context.Context, r *pb.OpenLessonRequest) (*pb.OpenLessonResponse, error) {
	return l.teacher.OpenLesson(ctx, r)
}

func (l relay) MQ(ctx context.Context, r *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return l.teacher.MQ(ctx, r)
}

func (l relay) EQ(ctx context.Context, r *pb.EQRequest) (*pb.EQResponse, error) {
	return l.teacher.EQ(ctx, r)
}

func TestLostRepliesAreNotPaidTwice(t *testing.T) {
	listener, calls := must(net.Listen("tcp", "127.0.0.1:0")), 0
	server := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		reply, err := handle(ctx, request)
		calls++
		if calls%2 == 1 {
			return nil, status.Error(codes.Unavailable, "lost")
		}
		return reply, err
	}))
	pb.RegisterTeacherServiceServer(server, relay{teacher: pb.NewTeacherServiceClient(embedded(t, dnf))})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	retries := 0
	conn := must(client.Dial(listener.Addr().String(), client.OnRetry(func(int, error) { retries++ })))
	defer conn.Close()
	if got, want := solve(t, conn), solve(t, embedded(t, dnf)); got != want || retries <= want.Total(1) {
		t.Errorf("the cost is %v after %d retries, want %v", got, retries, want)
	}
}

func Example() {
	ctx := context.Background()
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "x1&x2 | x3"}, challenge.Env{})
	conn, stop := daemon.Embedded(0, recipe) // or client.Dial("localhost:7400")
	defer stop()

	lesson, _ := client.Open(ctx, conn, "")
	h, err := monotone.Angluin.Learn(ctx, lesson, lesson.Rules(), 0)
	fmt.Println(h, err, lesson.Cost().Equivalence)
	// Output: x1&x2 | x3 <nil> 3
}

package daemon_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/fallible/fallible/client"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/service"
	"github.com/fallible/fallible/server/store"
)

// must returns the result of a call that cannot fail.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func failure[T any](_ T, err error) error { return err }

func compile(c challenge.Challenge) *challenge.Recipe {
	return must(challenge.Compile(c, challenge.Env{}))
}

func listen() net.Listener { return must(net.Listen("tcp", "127.0.0.1:0")) }

func onDisk(t testing.TB) store.Store {
	s := must(store.Open(t.Context(), t.TempDir()))
	t.Cleanup(func() { s.Close() })
	return s
}

// configure returns a daemon that serves a recipe from a store.
func configure(s store.Store, recipe *challenge.Recipe, o lessons.Options) daemon.Config {
	o.Adversaries = recipe.Adversaries
	book := lessons.New(s, o)
	teacher := service.New(book, service.Options{Recipes: []*challenge.Recipe{recipe}, MaxOpen: 1 << 20})
	return daemon.Config{
		Listener: listen(),
		Book:     book,
		Register: func(r grpc.ServiceRegistrar) { pb.RegisterTeacherServiceServer(r, teacher) },
		Log:      slog.New(slog.DiscardHandler),
	}
}

// start runs a daemon until the test ends or calls stop, which waits for it.
func start(t testing.TB, c daemon.Config) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := daemon.Serve(ctx, c); err != nil {
			t.Error(err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// dial returns the connection that a learner would have.
func dial(t testing.TB, l net.Listener) *grpc.ClientConn {
	conn := must(client.Dial(l.Addr().String()))
	t.Cleanup(func() { conn.Close() })
	return conn
}

// dialPlain returns a connection with no interceptor, which never retries.
func dialPlain(t testing.TB, l net.Listener) *grpc.ClientConn {
	conn := must(grpc.NewClient(l.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { conn.Close() })
	return conn
}

// A pupil asks about points that it has never asked about.
type pupil struct {
	pb.TeacherServiceClient
	id        string
	variables int
	asked     int
}

func enrol(t testing.TB, conn grpc.ClientConnInterface) *pupil {
	c := pb.NewTeacherServiceClient(conn)
	l := must(c.OpenLesson(t.Context(), new(pb.OpenLessonRequest))).GetLesson()
	return &pupil{TeacherServiceClient: c, id: l.GetId(), variables: len(l.GetRules().GetDomain().GetAssignments().GetNames())}
}

func (p *pupil) batch(size int) *pb.MembershipRequest {
	req := &pb.MembershipRequest{LessonId: p.id, Points: make([]*pb.Point, size)}
	for i := range req.Points {
		p.asked++
		// An odd multiplier permutes the numbers, and mixes their bits.
		digits := fmt.Sprintf("%0*b", max(p.variables, 64), uint64(p.asked)*0x9e3779b97f4a7c15)
		req.Points[i] = &pb.Point{Kind: &pb.Point_Assignment{Assignment: digits[len(digits)-p.variables:]}}
	}
	return req
}

func (p *pupil) guess(ctx context.Context) (*pb.EQResponse, error) {
	nothing := &pb.Hypothesis{Form: &pb.Hypothesis_Constant{}}
	return p.EQ(ctx, &pb.EQRequest{LessonId: p.id, RequestId: "nothing", Proposal: &pb.EQRequest_Hypothesis{Hypothesis: nothing}})
}

package daemon_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/peer"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var small = compile(challenge.Challenge{Target: "mdnf:n=20,terms=4,width=3"})

func wantRefusal(t *testing.T, err error, reason pb.ErrorReason, code codes.Code) {
	t.Helper()
	prefix := strings.TrimPrefix(reason.String(), "ERROR_REASON_") + ": "
	if s := status.Convert(err); wire.Reason(err) != reason || s.Code() != code || !strings.HasPrefix(s.Message(), prefix) {
		t.Errorf("got %v, want %v and %s", err, code, prefix)
	}
}

// A moody store fails its checks on request.
type moody struct {
	store.Store
	failing atomic.Bool
}

func (m *moody) Check(context.Context) error {
	if m.failing.Load() {
		return errors.New("the disk is full")
	}
	return nil
}

func TestHealthFollowsTheStore(t *testing.T) {
	const serving, notServing = healthpb.HealthCheckResponse_SERVING, healthpb.HealthCheckResponse_NOT_SERVING
	s, log := &moody{Store: store.NewMemory()}, new(bytes.Buffer)
	c := configure(s, small, lessons.Options{})
	c.Log, c.Grace = slog.New(slog.NewTextHandler(log, nil)), time.Minute
	stop := start(t, c)
	health := healthpb.NewHealthClient(dialPlain(t, c.Listener))
	watching, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	changes := must(health.Watch(watching, &healthpb.HealthCheckRequest{Service: pb.TeacherService_ServiceDesc.ServiceName}))
	next := func(want healthpb.HealthCheckResponse_ServingStatus) {
		t.Helper()
		if got := must(changes.Recv()).GetStatus(); got != want {
			t.Fatalf("health is %v, want %v", got, want)
		}
	}
	next(serving)
	s.failing.Store(true)
	next(notServing)
	for service, want := range map[string]healthpb.HealthCheckResponse_ServingStatus{"": notServing, daemon.Liveness: serving} {
		if got := must(health.Check(t.Context(), &healthpb.HealthCheckRequest{Service: service})).GetStatus(); got != want {
			t.Errorf("the service %q is %v, want %v", service, got, want)
		}
	}
	s.failing.Store(false)
	next(serving)
	go stop()
	next(notServing)
	hangUp()
	stop()
	if strings.Count(log.String(), "the disk is full") != 1 || !strings.Contains(log.String(), "works again") {
		t.Errorf("the log should tell once of the failure, and of the recovery:\n%s", log)
	}
}

func TestGuardsCoverAllButHealth(t *testing.T) {
	c := configure(store.NewMemory(), small, lessons.Options{})
	closed := wire.Errorf(wire.BadTicket, "no")
	c.Unary = append(c.Unary, func(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) { return nil, closed })
	c.Stream = append(c.Stream, func(any, grpc.ServerStream, *grpc.StreamServerInfo, grpc.StreamHandler) error { return closed })
	start(t, c)
	conn := dialPlain(t, c.Listener)
	must(healthpb.NewHealthClient(conn).Check(t.Context(), new(healthpb.HealthCheckRequest)))
	wantRefusal(t, failure(pb.NewTeacherServiceClient(conn).ListChallenges(t.Context(), nil)), wire.BadTicket, codes.Unauthenticated)
	mirror := must(reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context()))
	wantRefusal(t, failure(mirror.Recv()), wire.BadTicket, codes.Unauthenticated)
}

func TestReflection(t *testing.T) {
	c := configure(store.NewMemory(), small, lessons.Options{})
	start(t, c)
	mirror := must(reflectionpb.NewServerReflectionClient(dialPlain(t, c.Listener)).ServerReflectionInfo(t.Context()))
	symbol := &reflectionpb.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: "fallible.v1.TeacherService"}
	if err := mirror.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: symbol}); err != nil {
		t.Fatal(err)
	}
	if reply := must(mirror.Recv()); len(reply.GetFileDescriptorResponse().GetFileDescriptorProto()) == 0 {
		t.Errorf("reflection says %v", reply)
	}
}

func TestLogsAndMetricsKeepSecrets(t *testing.T) {
	const secret = "the-target-is-x1"
	var log bytes.Buffer
	c := configure(store.NewMemory(), small, lessons.Options{Work: func(context.Context) (lessons.Permit, error) { panic(secret) }})
	c.Log, c.Metrics = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})), listen()
	stop := start(t, c)
	p := enrol(t, dialPlain(t, c.Listener))
	err := failure(p.guess(t.Context()))
	wantRefusal(t, err, wire.Internal, codes.Internal)
	req := p.batch(1)
	must(p.MQ(t.Context(), req))

	web := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	page, unreachable := web.Get("http://" + c.Metrics.Addr().String() + "/metrics")
	if unreachable != nil {
		t.Fatal(unreachable)
	}
	defer page.Body.Close()
	metrics := string(must(io.ReadAll(page.Body)))
	stop()

	all := metrics + log.String() + err.Error()
	for _, want := range []string{
		`grpc_server_handled_total{grpc_code="OK",grpc_method="MQ",grpc_service="fallible.v1.TeacherService",grpc_type="unary"} 1`,
		`grpc_server_handled_total{grpc_code="Internal",grpc_method="EQ",grpc_service="fallible.v1.TeacherService",grpc_type="unary"} 1`,
		"fallible_lessons_cached 1", "fallible_storage_up 1", "grpc.method=MQ", "a call panicked", "lessons.(*Book).prove",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("neither log nor metrics have %s", want)
		}
	}
	for _, hidden := range []string{secret, p.id, req.GetPoints()[0].GetAssignment()} {
		if strings.Contains(all, hidden) {
			t.Errorf("%s is shown", hidden)
		}
	}
}

func TestShutdown(t *testing.T) {
	for name, c := range map[string]struct {
		grace   time.Duration
		charged uint64
	}{"a proof that ends in time is answered": {time.Minute, 1}, "one that does not is free": {time.Nanosecond, 0}} {
		t.Run(name, func(t *testing.T) {
			s, proving, release := store.NewMemory(), make(chan struct{}), make(chan struct{})
			config := configure(s, small, lessons.Options{Work: func(context.Context) (lessons.Permit, error) {
				close(proving)
				<-release
				return lessons.Permit{Limit: time.Minute}, nil
			}})
			config.Grace = c.grace
			stop, conn := start(t, config), dialPlain(t, config.Listener)
			p, result := enrol(t, conn), make(chan error)
			go func() { result <- failure(p.guess(t.Context())) }()
			<-proving
			go stop()

			if c.charged == 0 {
				if err := <-result; status.Code(err) != codes.Unavailable {
					t.Errorf("got %v, want a status that is retried", err)
				}
				close(release)
			} else {
				for failure(p.ListChallenges(t.Context(), nil)) == nil { // until it takes no new calls
					time.Sleep(time.Millisecond)
				}
				close(release)
				if err := <-result; err != nil {
					t.Error(err)
				}
			}
			stop()
			if got := must(config.Book.Get(t.Context(), p.id)).GetCost().GetEquivalence(); got != c.charged {
				t.Errorf("%d EQs are charged, want %d", got, c.charged)
			}
		})
	}
}

func TestRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := daemon.PerHost(10).Intercept
		admitted := func(host byte) (calls int) {
			for ; ; calls++ {
				ctx := peer.NewContext(t.Context(), &peer.Peer{Addr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, host), Port: calls}})
				if _, err := limit(ctx, nil, new(grpc.UnaryServerInfo), func(context.Context, any) (any, error) { return "reply", nil }); err != nil {
					wantRefusal(t, err, wire.Overloaded, codes.Unavailable)
					return calls
				}
			}
		}
		got := []int{admitted(1), admitted(1), admitted(2)}
		for _, pause := range []time.Duration{200 * time.Millisecond, time.Hour} {
			time.Sleep(pause)
			got = append(got, admitted(1))
		}
		if want := []int{10, 0, 10, 2, 10}; !slices.Equal(got, want) {
			t.Errorf("admitted %v calls, want %v", got, want)
		}
	})
}

// field encodes a field that holds a message or a string.
func field(number protowire.Number, body []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), body)
}

func TestRequestsThatNoLessonTakes(t *testing.T) {
	c := configure(store.NewMemory(), small, lessons.Options{})
	start(t, c)
	conn := dialPlain(t, c.Listener)
	p := enrol(t, conn)
	send := func(method string, body []byte) (allocated uint64, err error) {
		req := new(emptypb.Empty)
		req.ProtoReflect().SetUnknown(append(field(1, []byte(p.id)), body...))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err = conn.Invoke(t.Context(), "/fallible.v1.TeacherService/"+method, req, new(emptypb.Empty))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc, err
	}
	const many = 4_200_000
	guess := func(dnf []byte) []byte { return append(field(2, []byte("1")), field(3, field(2, dnf))...) }
	for name, c := range map[string]struct {
		method string
		body   []byte
	}{
		"points":   {"MQ", bytes.Repeat(field(2, nil), many)},
		"terms":    {"EQ", guess(bytes.Repeat(field(1, nil), many))},
		"literals": {"EQ", guess(bytes.Repeat(field(1, field(1, []byte{2})), many/2))},
	} {
		allocated, err := send(c.method, c.body)
		wantRefusal(t, err, wire.LimitExceeded, codes.InvalidArgument)
		// Client and server together copy the bytes a few times.
		if allocated > 8*uint64(len(c.body)) {
			t.Errorf("refusing %d bytes of %s allocated %d", len(c.body), name, allocated)
		}
	}
	wantRefusal(t, failure(send("MQ", field(2, field(1, []byte{0xff})))), wire.BadRequest, codes.InvalidArgument)
	wantRefusal(t, failure(send("MQ", append(make([]byte, 5000), 0xff))), wire.BadRequest, codes.InvalidArgument)
	if err := failure(send("MQ", field(2, make([]byte, wire.MaxMessage)))); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("a request past 16 MiB gets %v", err)
	}
	if reply := must(p.MQ(t.Context(), p.batch(small.Rules.Limits.Batch))); reply.GetCost().GetMembership() != uint64(small.Rules.Limits.Batch) {
		t.Errorf("after the refusals and a full batch, the cost is %v", reply.GetCost())
	}
}

func TestEmbedded(t *testing.T) {
	conn, stop := daemon.Embedded(1, small)
	defer stop()
	p := enrol(t, conn)
	wantRefusal(t, failure(p.IMQ(t.Context(), p.batch(1))), wire.NotGranted, codes.FailedPrecondition)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := failure(p.guess(ctx)); status.Code(err) != codes.Canceled {
		t.Errorf("a cancelled call returns %v", err)
	}
	if err := failure(healthpb.NewHealthClient(conn).Check(t.Context(), nil)); status.Code(err) != codes.Unimplemented {
		t.Errorf("another service returns %v", err)
	}
	if reply := must(p.guess(t.Context())); reply.GetOutcome() != pb.Outcome_OUTCOME_NO || reply.GetCost().GetEquivalence() != 1 {
		t.Errorf("the first EQ gets %v", reply)
	}
}

func TestASilentConnectionDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	config := configure(store.NewMemory(), small, lessons.Options{})
	stop, silent := start(t, config), must(net.Dial("tcp", config.Listener.Addr().String()))
	defer silent.Close()
	must(silent.Read(make([]byte, 1))) // the daemon speaks first, and then waits
	go stop()
	_ = silent.SetReadDeadline(time.Now().Add(time.Minute)) // half of what gRPC would wait
	if _, err := io.Copy(io.Discard, silent); err != nil {
		t.Errorf("the daemon did not hang up: %v", err)
	}
}

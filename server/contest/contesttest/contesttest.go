// Package contesttest runs real contests on loopback for tests, by a clock that the
// test sets. Its connections do not retry, so every refusal shows.
package contesttest

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
)

// File is a small contest. A new [Server]'s clock is at its start.
const File = `name: Trial
start: 2030-05-17 10:00 UTC
freeze: 2030-05-17 11:30 UTC
end: 2030-05-17 12:00 UTC
challenges:
  - name: fixed
    target: x1&x2 | x3
    attempts: 0
  - name: plain
    target: mdnf:n=16,terms=4,width=3
    budget: 100
    lessons: 2
    attempts: 2
    par: 9
  - name: liar
    target: mdnf:n=16,terms=4,width=3
    oracle: mmq:lies=4
    budget: 2000
    eq_price: 3
    lessons: 1
    par: 3
    weight: 2
`

// Start is when File starts. It freezes 90 minutes later, and ends after 120.
var Start = time.Date(2030, 5, 17, 10, 0, 0, 0, time.UTC)

// A Server is one replica of a contest. It lasts as long as the test.
type Server struct {
	*contest.Contest
	Instructor *Client
	// Book reads the lessons with their secrets.
	Book *lessons.Book

	t testing.TB
	*world
}

// A world is the time and the chance that the replicas of a contest share, so that
// a test which makes one call at a time meets the same targets in every run.
type world struct {
	clock  atomic.Int64
	mu     sync.Mutex
	random rand.ChaCha8
}

func (w *world) read(b []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.random.Read(b) // it never fails
}

// New serves a contest's file from a store.
func New(t testing.TB, s store.Store, file string) *Server {
	t.Helper()
	w := &world{random: *rand.NewChaCha8([32]byte{})}
	w.clock.Store(Start.UnixNano())
	return serve(t, s, file, w)
}

// Replica serves the same contest, by the same clock, through another store.
func (s *Server) Replica(other store.Store, file string) *Server {
	s.t.Helper()
	return serve(s.t, other, file, s.world)
}

func serve(t testing.TB, s store.Store, text string, w *world) *Server {
	t.Helper()
	file, err := course.Parse(course.Source{Name: "contest.yaml", Text: []byte(text)}, adversary.Builtin())
	must(t, err)
	config := daemon.Config{Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))}
	config.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := &Server{t: t, world: w}
	server.Contest, err = contest.Open(t.Context(), s, file, contest.Options{
		Address: config.Listener.Addr().String(), Adversaries: adversary.Builtin(), Log: config.Log,
		Now: func() time.Time { return time.Unix(0, w.clock.Add(int64(time.Microsecond))) }, Random: w.read,
	})
	must(t, err)
	server.Configure(&config)
	server.Book = config.Book
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- daemon.Serve(ctx, config) }()
	t.Cleanup(func() {
		stop()
		must(t, <-served)
	})
	own, err := server.InstructorTicket(t.Context(), ticket.Ticket{})
	must(t, err)
	server.Instructor = server.Dial(own)
	return server
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// At sets the clock to so long after [Start]. It ticks a microsecond at each reading.
func (s *Server) At(d time.Duration) { s.clock.Store(Start.Add(d).UnixNano()) }

// Advance moves the clock on.
func (s *Server) Advance(d time.Duration) { s.clock.Add(int64(d)) }

// A Client is the holder of a ticket.
type Client struct {
	pb.TeacherServiceClient
	pb.ContestServiceClient
	pb.InstructorServiceClient
	Conn   *grpc.ClientConn
	Ticket ticket.Ticket

	server *Server
}

// Dial connects to this replica with a ticket.
func (s *Server) Dial(t ticket.Ticket) *Client {
	s.t.Helper()
	conn, err := grpc.NewClient(s.Address(), t.DialOptions()...)
	must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	return &Client{pb.NewTeacherServiceClient(conn), pb.NewContestServiceClient(conn), pb.NewInstructorServiceClient(conn), conn, t, s}
}

// Team enrols a team and connects as it.
func (s *Server) Team(name string) *Client {
	s.t.Helper()
	return s.Enrol(&pb.EnrolRequest{Rows: []*pb.RosterRow{{Team: name}}})[0]
}

// Enrol connects as each new team of a roster.
func (s *Server) Enrol(request *pb.EnrolRequest) (teams []*Client) {
	s.t.Helper()
	reply, err := s.Instructor.Enrol(s.t.Context(), request)
	must(s.t, err)
	for _, m := range reply.GetTickets() {
		t, err := ticket.Parse(m.GetContent())
		must(s.t, err)
		teams = append(teams, s.Dial(t))
	}
	return teams
}

// Practise opens a practice lesson and returns its id.
func (c *Client) Practise(challenge string) string {
	c.server.t.Helper()
	reply, err := c.OpenLesson(c.server.t.Context(), &pb.OpenLessonRequest{Challenge: challenge})
	must(c.server.t, err)
	return reply.GetLesson().GetId()
}

// Attempt starts an attempt and returns the ids of its lessons.
func (c *Client) Attempt(challenge string, number uint32) (ids []string) {
	c.server.t.Helper()
	reply, err := c.StartAttempt(c.server.t.Context(), &pb.StartAttemptRequest{Challenge: challenge, Number: number})
	must(c.server.t, err)
	for _, l := range reply.GetAttempt().GetLessons() {
		ids = append(ids, l.GetLessonId())
	}
	return ids
}

// Target looks a lesson's target up in the store, as no learner can.
func (s *Server) Target(id string) concepts.Concept {
	s.t.Helper()
	h, err := s.Book.History(s.t.Context(), id)
	must(s.t, err)
	return h.Setup.Target
}

// Guess asks an EQ, whose id is the hypothesis's digest.
func (c *Client) Guess(id string, h concepts.Concept) (*pb.EQResponse, error) {
	proposal := &pb.EQRequest_Hypothesis{Hypothesis: wire.EncodeHypothesis(h)}
	return c.EQ(c.server.t.Context(), &pb.EQRequest{LessonId: id, RequestId: h.Shape().Digest.String(), Proposal: proposal})
}

// Solve solves each lesson with one EQ.
func (c *Client) Solve(ids ...string) {
	c.server.t.Helper()
	for _, id := range ids {
		_, err := c.Guess(id, c.server.Target(id))
		must(c.server.t, err)
	}
}

// GiveUp ends a lesson, unless it has ended, and returns it.
func (c *Client) GiveUp(id string) *pb.Lesson {
	c.server.t.Helper()
	reply, err := c.FinishLesson(c.server.t.Context(), &pb.FinishLessonRequest{LessonId: id})
	must(c.server.t, err)
	return reply.GetLesson()
}

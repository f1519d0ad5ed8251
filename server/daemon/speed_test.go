package daemon_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
)

// Each benchmark reports a ratio of two rates. It takes the two in short turns,
// so that a noisy machine disturbs both alike. Every point is new, and so synced
// to SQLite before its reply.

func mdnf(n, terms int) *challenge.Recipe {
	return compile(challenge.Challenge{Target: fmt.Sprintf("mdnf:n=%d,terms=%d,width=5", n, terms)})
}

func durable(b *testing.B, recipe *challenge.Recipe) daemon.Config {
	c := configure(onDisk(b), recipe, lessons.Options{})
	start(b, c)
	return c
}

// A turn does some work, and says how many points it has asked.
type turn func() (points int)

// compare reports the points a second of two turns, and the first as a multiple of the second.
func compare(b *testing.B, subject, baseline turn) {
	var points, seconds [2]float64
	for b.Loop() {
		for i, t := range []turn{subject, baseline} {
			began := time.Now()
			points[i] += float64(t())
			seconds[i] += time.Since(began).Seconds()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(points[0]/seconds[0], "points/s")
	b.ReportMetric(points[1]/seconds[1], "baseline-points/s")
	b.ReportMetric(points[0]/seconds[0]/(points[1]/seconds[1]), "ratio")
}

func (p *pupil) turn(calls, size int) turn {
	return func() int {
		for range calls {
			must(p.MQ(context.Background(), p.batch(size)))
		}
		return calls * size
	}
}

// bare is the least that a durable teacher must do: one insert for each call,
// into a table with no index, behind no interceptor.
type bare struct {
	pb.UnimplementedTeacherServiceServer
	insert *sql.Stmt
}

func (s bare) MQ(_ context.Context, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	_, err := s.insert.ExecContext(context.Background(), req.GetPoints()[0].GetAssignment())
	return &pb.MembershipResponse{Answers: []pb.Answer{pb.Answer_ANSWER_TRUE}}, err
}

func BenchmarkOneLearner(b *testing.B) {
	db := must(sql.Open("sqlite", filepath.Join(b.TempDir(), "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)"))
	defer db.Close()
	must(db.Exec(`CREATE TABLE points (point TEXT)`))
	// It has the daemon's settings of the transport, so that they do not count in the daemon's favour.
	server, l := grpc.NewServer(grpc.StaticStreamWindowSize(1<<20), grpc.StaticConnWindowSize(1<<20), grpc.NumStreamWorkers(2)), listen()
	pb.RegisterTeacherServiceServer(server, bare{insert: must(db.Prepare(`INSERT INTO points VALUES (?)`))})
	go server.Serve(l) //nolint:errcheck // a failure would fail the calls
	defer server.Stop()

	baseline := &pupil{TeacherServiceClient: pb.NewTeacherServiceClient(dialPlain(b, l)), variables: 64}
	compare(b, enrol(b, dial(b, durable(b, mdnf(64, 16)).Listener)).turn(50, 1), baseline.turn(50, 1))
}

func BenchmarkBatches(b *testing.B) {
	conn := dial(b, durable(b, mdnf(64, 16)).Listener)
	compare(b, enrol(b, conn).turn(8, 1024), enrol(b, conn).turn(50, 1))
}

// BenchmarkManyLessons gives each of 200 learners its own connection.
func BenchmarkManyLessons(b *testing.B) {
	const learners, calls = 200, 10
	l := durable(b, mdnf(64, 16)).Listener
	var class []turn
	for range learners {
		class = append(class, enrol(b, dial(b, l)).turn(calls, 1))
	}
	compare(b, func() int {
		var all sync.WaitGroup
		for _, t := range class {
			all.Go(func() { t() })
		}
		all.Wait()
		return learners * calls
	}, enrol(b, dial(b, l)).turn(300, 1))
}

// BenchmarkTenfold compares a lesson with one that is a tenth as large in one way.
func BenchmarkTenfold(b *testing.B) {
	type shape struct{ variables, terms, logged int }
	base := shape{64, 16, 50_000}
	for name, large := range map[string]shape{"variables": {640, 16, 50_000}, "terms": {64, 160, 50_000}, "logged": {64, 16, 500_000}} {
		for _, size := range []int{1, 1024} {
			b.Run(fmt.Sprintf("%s/batch=%d", name, size), func(b *testing.B) {
				lesson := func(s shape) turn {
					p := enrol(b, dial(b, durable(b, mdnf(s.variables, s.terms)).Listener))
					p.turn(s.logged/100, 100)()
					return p.turn(max(20/size, 1), size)
				}
				compare(b, lesson(large), lesson(base))
			})
		}
	}
}

func heap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// BenchmarkMemory measures the heap that lessons hold while in use and once idle,
// and the time to rebuild one from its log.
func BenchmarkMemory(b *testing.B) {
	for _, c := range []struct{ lessons, variables, points int }{{1000, 64, 1000}, {10, 64, 10_000}, {10, 64, 100_000}, {10, 640, 10_000}} {
		b.Run(fmt.Sprintf("lessons=%d/variables=%d/points=%d", c.lessons, c.variables, c.points), func(b *testing.B) {
			for b.Loop() {
				config := configure(onDisk(b), mdnf(c.variables, 16), lessons.Options{Idle: 3 * time.Second})
				stop, conn := start(b, config), dial(b, config.Listener)
				idle := func() float64 {
					for config.Book.Cached() > 0 {
						time.Sleep(100 * time.Millisecond)
					}
					return heap()
				}
				enrol(b, conn).turn(1, 1000)()
				before := idle()
				ids := make([]string, c.lessons)
				for i := range ids {
					p := enrol(b, conn)
					p.turn(c.points/1000, 1000)()
					ids[i] = p.id
				}
				b.ReportMetric((idle()-before)/float64(c.lessons), "B/idle-lesson")

				began := time.Now()
				for _, id := range ids {
					must(config.Book.Get(b.Context(), id))
				}
				b.ReportMetric(float64(time.Since(began).Nanoseconds())/float64(c.lessons*c.points), "rebuild-ns/point")
				b.ReportMetric((heap()-before)/float64(config.Book.Cached()*c.points), "B/point-in-use")
				b.ReportMetric(0, "ns/op")
				stop()
			}
		})
	}
}

// BenchmarkEmbedded times one call for one new point, as `run` makes them.
func BenchmarkEmbedded(b *testing.B) {
	conn, stop := daemon.Embedded(1, mdnf(64, 16))
	defer stop()
	ask := enrol(b, conn).turn(1, 1)
	b.ReportAllocs()
	for b.Loop() {
		ask()
	}
}

package contest_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/store"
)

const (
	classSize = 200
	// thought is the time between one honest team's calls.
	thought = 200 * time.Millisecond
	// phase is so short that a flooding team stays within its first, unthrottled proofs.
	phase = 4 * time.Second
)

// BenchmarkClass has 199 teams play graded lessons on a durable daemon, each over
// its own TLS connection and with the default limits. In every other phase the 200th
// team sends hard EQs as fast as it can, for practice and for points. That team is
// new each time, so the figures are for the worst that one can do. The benchmark
// fails if a call or a charge is lost, or if the others' median latency triples.
//
//	go test ./server/contest -run '^$' -bench Class -benchtime 5x
func BenchmarkClass(b *testing.B) {
	data := ok(store.Open(b.Context(), b.TempDir()))
	b.Cleanup(func() { data.Close() })
	s := contesttest.New(b, data, edited("budget: 100", "budget: 1000000")+
		"  - {name: wide, target: 'mdnf:n=182,terms=4,width=3', budget: 1000000, par: 9, lessons: 8}\n")
	roster := new(pb.EnrolRequest)
	for i := range classSize - 1 {
		roster.Rows = append(roster.Rows, &pb.RosterRow{Team: fmt.Sprint("Team ", i)})
	}
	var class []*student
	for _, c := range s.Enrol(roster) {
		class = append(class, &student{Client: c, lesson: c.Attempt("plain", 1)[0]})
	}

	var calm, flooded []time.Duration
	undecided, round := 0, 0
	for b.Loop() {
		calm = append(calm, work(b, class)...)
		round++
		stop := flood(b, s, s.Team(fmt.Sprint("Flood ", round)))
		flooded = append(flooded, work(b, class)...)
		undecided += stop()
	}

	for _, st := range class {
		if stored := ok(s.Book.Summaries(b.Context(), st.lesson))[st.lesson].Cost; stored != st.cost {
			b.Errorf("%s was answered %+v, and the store has %+v", st.Ticket.Team, st.cost, stored)
		}
	}
	quantile := func(all []time.Duration, percent int) float64 {
		slices.Sort(all)
		return all[len(all)*percent/100].Seconds() * 1000
	}
	ratio := quantile(flooded, 50) / quantile(calm, 50)
	if ratio > 3 || undecided < round {
		b.Errorf("the median latency rose %.1f times from %.2f ms, under %d EQs that reached the work limit", ratio, quantile(calm, 50), undecided)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ratio, "flooded/calm")
	b.ReportMetric(float64(len(calm)+len(flooded)), "calls")
	for name, all := range map[string][]time.Duration{"calm": calm, "flooded": flooded} {
		b.ReportMetric(quantile(all, 50), name+"-p50-ms")
		b.ReportMetric(quantile(all, 99), name+"-p99-ms")
	}
}

type student struct {
	*contesttest.Client
	lesson string
	cost   concepts.Cost
}

// ask asks a new point or, every tenth time, an EQ.
func (st *student) ask(ctx context.Context) (err error) {
	if n := st.cost.Total(1); n%10 == 9 {
		st.cost.Equivalence++
		_, err = st.Guess(st.lesson, concepts.NewDNF(concepts.Above(concepts.Point(fmt.Sprintf("%016b", n)))))
	} else {
		st.cost.Membership++
		_, err = st.MQ(ctx, &pb.MembershipRequest{LessonId: st.lesson, Points: points(n)})
	}
	return err
}

// work returns the latencies of one phase. A call is timed from when it was due, so
// that a stall counts against every call that it delays.
func work(b *testing.B, class []*student) []time.Duration {
	began, latencies := time.Now(), make([][]time.Duration, len(class))
	var all sync.WaitGroup
	for i, st := range class {
		all.Go(func() {
			for at := thought * time.Duration(i) / classSize; at < phase; at += thought {
				time.Sleep(time.Until(began.Add(at)))
				if err := st.ask(b.Context()); err != nil {
					b.Error(err)
				}
				latencies[i] = append(latencies[i], time.Since(began)-at)
			}
		})
	}
	all.Wait()
	return slices.Concat(latencies...)
}

// flood keeps sending, on 16 lessons at once, hypotheses that are right and cannot
// be proved so. Stop returns how many reached the work limit.
func flood(b *testing.B, s *contesttest.Server, c *contesttest.Client) (stop func() int) {
	lessons := c.Attempt("wide", 1)
	for range 8 {
		lessons = append(lessons, c.Practise("wide"))
	}
	var stopping atomic.Bool
	var undecided atomic.Int32
	var all sync.WaitGroup
	for i, id := range lessons {
		var builder concepts.Builder
		h := wire.EncodeHypothesis(builder.Circuit(builder.Or(builder.Add(s.Target(id)), builder.Add(hard(i)))))
		all.Go(func() {
			for n := 0; !stopping.Load(); n++ {
				reply, err := c.EQ(b.Context(), &pb.EQRequest{LessonId: id, RequestId: fmt.Sprint(n), Proposal: &pb.EQRequest_Hypothesis{Hypothesis: h}})
				if reply.GetOutcome() == pb.Outcome_OUTCOME_UNDECIDED {
					undecided.Add(1)
				} else if wire.Reason(err) != wire.Overloaded {
					b.Errorf("a hard EQ got %v, %v", reply, err)
					return
				}
			}
		})
	}
	return func() int {
		stopping.Store(true)
		all.Wait()
		return int(undecided.Load())
	}
}

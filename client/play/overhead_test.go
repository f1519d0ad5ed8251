package play_test

import (
	"flag"
	"runtime"
	"testing"
	"time"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

var (
	target         = flag.String("target", "mdnf:n=64,terms=2000,width=12", "the target of BenchmarkOverhead")
	oracle         = flag.String("oracle", "mq", "its oracle")
	counterexample = flag.String("counterexample", "random", "its counterexamples")
	learner        = flag.String("learner", catalog.Auto, "its learner")
	wrapper        = flag.String("wrapper", catalog.Auto, "its wrapper")
)

// BenchmarkOverhead plays one lesson twice: as 'fallible run' does, and with the
// learner calling the teacher directly. It reports the ratio of their times.
func BenchmarkOverhead(b *testing.B) {
	recipe, err := challenge.Compile(challenge.Challenge{Name: "overhead", Target: *target, Oracle: *oracle, Counterexample: *counterexample}, challenge.Env{})
	if err != nil {
		b.Fatal(err)
	}
	method, err := catalog.Builtin().Choose(recipe.Rules, *learner, *wrapper, nil)
	if err != nil {
		b.Fatal(err)
	}
	timed := func(work func()) time.Duration {
		runtime.GC()
		start := time.Now()
		work()
		return time.Since(start)
	}
	var through, straight time.Duration
	for b.Loop() {
		lesson := direct.New(b, recipe.Draw(1), recipe.Adversaries)
		straight += timed(func() {
			if _, err := method.Learn(b.Context(), lesson, recipe.Rules, 0); err != nil {
				b.Fatal(err)
			}
		})
		cost := lesson.Cost()
		through += timed(func() {
			conn, stop := daemon.Embedded(1, recipe)
			defer stop()
			if report, err := play.Open(b.Context(), conn, method, 0); err != nil || !report.Solved || report.Cost != cost {
				b.Fatalf("got %+v, %v, %v, want it solved for %+v", report.Cost, report.Failure, err, cost)
			}
		})
	}
	b.ReportMetric(straight.Seconds()/float64(b.N), "direct-s/op")
	b.ReportMetric(through.Seconds()/float64(b.N), "run-s/op")
	b.ReportMetric(float64(through)/float64(straight), "run/direct")
}

package switches_test

import (
	"fmt"
	"testing"
)

var shapes = []string{"one", "apart", "overlapping"}

// BenchmarkRuns gives the runs that a search takes, and how many in a hundred are
// wrong. Each iteration has a seed of its own: use -benchtime 200x.
func BenchmarkRuns(b *testing.B) {
	for _, setting := range []struct {
		name string
		box  box
	}{
		{"monotone", box{n: 256, monotone: true}},
		{"default", box{n: 256}},
		{"wide", box{n: 4096, monotone: true}},
		{"jobs=8", box{n: 256, monotone: true, jobs: 8}},
	} {
		for _, shape := range shapes {
			for _, n := range noises {
				b.Run(fmt.Sprint(setting.name, "/", shape, "/", n.name), func(b *testing.B) {
					var seed uint64
					var runs, rounds, wrong float64
					for b.Loop() {
						seed++
						box := setting.box
						box.fails, box.noise = drawCauses(shape, box.n, seed), n.noise
						o := box.search(b, seed)
						runs, rounds = runs+float64(len(o.runs)), rounds+float64(o.rounds)
						if !same(b, box.n, o.result, box.fails) {
							wrong++
							b.Logf("seed %d: %v, %v; want %v", seed, o.result, o.err, box.fails)
						}
					}
					b.ReportMetric(runs/float64(seed), "runs")
					b.ReportMetric(rounds/float64(seed), "rounds")
					b.ReportMetric(100*wrong/float64(seed), "%wrong")
				})
			}
		}
	}
}

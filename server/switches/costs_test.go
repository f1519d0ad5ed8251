package switches_test

import (
	"fmt"
	"testing"
)

// BenchmarkRuns gives the runs that a search takes, and how many in a hundred are
// wrong or do not end. Each iteration has a seed of its own: use -benchtime 200x.
func BenchmarkRuns(b *testing.B) {
	for _, setting := range []struct {
		name     string
		shapes   []shape
		monotone bool
		jobs     int
	}{
		{"monotone", goals(256), true, 1},
		{"default", goals(256), false, 1},
		{"wide", goals(4096), true, 1},
		{"jobs=8", goals(256), true, 8},
		{"varied", varied, false, 1},
		{"jobs=4", varied, false, 4},
	} {
		for _, shape := range setting.shapes {
			for _, n := range noises {
				b.Run(fmt.Sprint(setting.name, "/", shape.name, "/", n.name), func(b *testing.B) {
					var seed uint64
					var runs, rounds, wrong float64
					for b.Loop() {
						seed++
						box := shape.draw(seed)
						box.noise, box.monotone, box.jobs = n.noise, setting.monotone, setting.jobs
						o := box.search(b, seed)
						runs, rounds = runs+float64(len(o.runs)), rounds+float64(o.rounds)
						if !box.right(b, o) {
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

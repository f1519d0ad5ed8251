package bbk_test

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/server/challenge"
)

// BenchmarkSteps reports the time of one query, the teacher's share included. It
// should not grow with the number of cells: compare 1 lie with 16.
func BenchmarkSteps(b *testing.B) {
	split := bbk.Split(bbk.Schedule{})
	for _, c := range []struct {
		name, target, oracle string
		learn                learners.Func
	}{
		{"split/1", "mdnf", "mmq:lies=1,adversary=boundary", split.Wrap(monotone.Angluin)},
		{"split/16", "mdnf", "mmq:lies=16,adversary=boundary", split.Wrap(monotone.Angluin)},
		{"isolate/1", "mdnf", "lmq:omissions=1,adversary=boundary", bbk.Isolate.Wrap(monotone.Angluin)},
		{"isolate/16", "mdnf", "lmq:omissions=16,adversary=boundary", bbk.Isolate.Wrap(monotone.Angluin)},
		{"words", "dfa:states=100", "mmq:lies=5", split.Wrap(automata.KV)},
		{"parity", "parity:n=400", "mmq:lies=1,adversary=first", split.Wrap(parity.Learner)},
	} {
		b.Run(c.name, func(b *testing.B) {
			total := 0
			for b.Loop() {
				lesson := direct.Open(b, challenge.Challenge{Target: c.target, Oracle: c.oracle, Counterexample: "maximal"}, 1)
				steps, err := suite.Play(b.Context(), lesson, c.learn, 0)
				if err != nil {
					b.Fatal(err)
				}
				total += steps.Total(1)
			}
			b.ReportMetric(float64(total)/float64(b.N), "steps")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(total), "ns/step")
		})
	}
}

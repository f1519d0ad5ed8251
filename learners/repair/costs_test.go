package repair_test

import (
	"fmt"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

const (
	small = "mdnf:n=64,terms=16,width=5"
	large = "mdnf:n=256,terms=32,width=5"
)

// A trial is a method against a teacher.
type trial struct {
	target, oracle, strategy string
	learner, wrapper         string
}

// mean returns the cost and the faults told, over 20 seeds. As with a target from
// a file, the rules give no bound on its size.
func (tr trial) mean(tb testing.TB) (cost, faults float64) {
	tb.Helper()
	const seeds uint64 = 20 // the mean of a few strays past the bounds
	for seed := range seeds {
		lesson := direct.Open(tb, challenge.Challenge{Target: tr.target, Oracle: tr.oracle, Counterexample: tr.strategy}, seed)
		lesson.Rules.Size, lesson.Rules.Width = 0, 0
		method, err := catalog.Builtin().Choose(lesson.Rules, tr.learner, tr.wrapper, nil)
		if err != nil {
			tb.Fatal(err)
		}
		if _, err := suite.Play(tb.Context(), lesson, method.Learn, 0); err != nil {
			tb.Fatalf("%+v, seed %d: %v", tr, seed, err)
		}
		cost += float64(lesson.Cost().Total(1))
		faults += float64(len(lesson.Told().Lies) + len(lesson.Told().Unanswered))
	}
	return cost / float64(seeds), faults / float64(seeds)
}

// honest returns the same learner's trial with nothing to repair.
func (tr trial) honest() trial { return trial{tr.target, "mq", tr.strategy, tr.learner, "none"} }

func TestAutoOnMonotoneTargets(t *testing.T) {
	for _, c := range []struct {
		target, oracle string
		most           float64
	}{
		{small, "mq", 400},
		{small, "lmq:omissions=16,adversary=boundary", 420},
		{small, "lmq:omissions=16,adversary=mixed", 420},
		{small, "mmq:lies=16,adversary=boundary", 650},
		{small, "mmq:lies=16,adversary=poison", 600},
		{small, "mmq:lies=16,adversary=mixed", 650},
		{small, "imq:p=0.5", 880},
		{small, "imq:p=0.9", 6500},
		{large, "mq", 1120},
		{large, "lmq:omissions=16,adversary=boundary", 1140},
		{large, "mmq:lies=16,adversary=boundary", 1500},
	} {
		cost, faults := trial{target: c.target, oracle: c.oracle, strategy: "maximal"}.mean(t)
		if cost > c.most || faults < 8 && c.oracle != "mq" {
			t.Errorf("%s under %s: cost %.0f with %.1f faults, want at most %.0f with 8 or more", c.target, c.oracle, cost, faults, c.most)
		}
	}
}

func TestOverhead(t *testing.T) {
	for tr, most := range map[trial]float64{
		{small, "lmq:omissions=16,adversary=boundary", "maximal", "angluin", "repair"}: 1.15,
		{small, "mmq:lies=4,adversary=boundary", "maximal", "angluin", "repair"}:       1.25,
		{small, "mmq:lies=16,adversary=boundary", "maximal", "angluin", "repair"}:      1.4,
		{small, "mmq:lies=16,adversary=poison", "maximal", "angluin", "repair"}:        1.7,
		{small, "mmq:lies=16,adversary=mixed", "maximal", "angluin", "repair"}:         1.7,
		{"tree:n=32,leaves=32", "lmq:omissions=16", "random", "cdnf", "repair"}:        1.3,
		{"tree:n=32,leaves=32", "mmq:lies=16", "random", "cdnf", "repair"}:             2,
		{"dfa:states=100,letters=2", "mmq:lies=16", "minimal", "auto", "auto"}:         1.1,
	} {
		cost, faults := tr.mean(t)
		honest, _ := tr.honest().mean(t)
		if cost > most*honest || faults < 3 {
			t.Errorf("%+v: %.2f times the honest cost with %.1f faults, want at most %.2f with 3 or more", tr, cost/honest, faults, most)
		}
	}
}

// BenchmarkCost prints mean costs, and their ratio to the same learner's honest
// cost. Its times mean nothing: run it with -benchtime 1x.
func BenchmarkCost(b *testing.B) {
	var trials []trial
	for _, oracle := range []string{
		"mq", "lmq:omissions=16,adversary=boundary", "mmq:lies=4,adversary=boundary", "mmq:lies=16,adversary=boundary",
		"mmq:lies=16,adversary=poison", "mmq:lies=16,adversary=mixed", "imq:p=0.5", "imq:p=0.9",
	} {
		trials = append(trials,
			trial{small, oracle, "maximal", "angluin", "repair"},
			trial{small, oracle, "maximal", "group", "auto"},
			trial{large, oracle, "maximal", "group", "auto"})
	}
	for _, base := range []trial{
		{target: "tree:n=32,leaves=32", strategy: "random", learner: "cdnf"},
		{target: "parity:n=32", strategy: "random", learner: "parity"},
		{target: "dfa:states=50,letters=3", strategy: "minimal", learner: "kv"},
		{target: "dfa:states=50,letters=3", strategy: "random", learner: "kv"},
	} {
		for _, c := range [][2]string{
			{"lmq:omissions=8,adversary=mixed", "repair"}, {"lmq:omissions=8,adversary=mixed", "isolate"},
			{"mmq:lies=8,adversary=mixed", "repair"}, {"mmq:lies=8,adversary=mixed", "split"}, {"imq:p=0.1", "repair"},
		} {
			trials = append(trials, trial{base.target, c[0], base.strategy, base.learner, c[1]})
		}
	}
	for _, tr := range trials {
		b.Run(fmt.Sprint(tr), func(b *testing.B) {
			var cost, faults float64
			for b.Loop() {
				cost, faults = tr.mean(b)
			}
			honest, _ := tr.honest().mean(b)
			b.ReportMetric(cost, "queries")
			b.ReportMetric(faults, "faults")
			b.ReportMetric(cost/honest, "x-honest")
		})
	}
}

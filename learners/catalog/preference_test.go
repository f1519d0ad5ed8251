package catalog_test

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/monotone"
)

func TestWhatAutoChooses(t *testing.T) {
	for _, c := range []struct {
		lesson           lesson
		learner, wrapper string
	}{
		{lesson{Target: "a&b"}, "group", "none"},
		{lesson{Target: "a&b", Oracle: "imq:p=0.9"}, "group", "none"},
		{lesson{Target: "a&b", Oracle: "lmq:omissions=1"}, "group", "fallback"},
		{lesson{Target: "a&b", Oracle: "mmq:lies=1"}, "group", "fallback"},
		{lesson{Target: "a&b", Oracle: "mmq:lies=1", Proper: true}, "group", "none"},
		{lesson{Target: "a&b", Oracle: "lmq:region=a"}, "group", "region"},
		{lesson{Target: "a&b", FalseCounterexamples: 1}, "group", "repair"},
		{lesson{Target: "a&b", Oracle: "none"}, "elimination", "none"},
		{lesson{Target: "a&!b"}, "cdnf", "none"},
		{lesson{Target: "a&!b", Oracle: "mmq:lies=1"}, "cdnf", "fallback"},
		{lesson{Target: "a&!b", Class: "dnf"}, "cdnf", "none"},
		{lesson{Target: "tree", Oracle: "imq:p=0.5"}, "cdnf", "repair"},
		{lesson{Target: "cnf", Oracle: "mmq:lies=1"}, "elimination", "none"},
		{lesson{Target: "cnf", FalseCounterexamples: 1}, "elimination", "repair"},
		{lesson{Target: "cnf", Oracle: "mmq:lies=1", FalseCounterexamples: 1}, "elimination", "split"},
		{lesson{Target: "dnf:n=100,terms=4,width=5"}, "cdnf", "none"},
		{lesson{Target: "parity"}, "parity", "none"},
		{lesson{Target: "parity", Oracle: "mmq:lies=1"}, "gauss", "none"},
		{lesson{Target: "parity", Oracle: "lmq:omissions=1", NoEquivalence: true}, "parity", "isolate"},
		{lesson{Target: "dfa", Oracle: "mmq:lies=1"}, "hunch", "none"},
		{lesson{Target: "dfa", Oracle: "lmq:omissions=1"}, "hunch", "fallback"},
		{lesson{Target: "addressing", Oracle: "mmq:lies=1"}, "addressing", "none"},
	} {
		m, err := catalog.Builtin().Choose(direct.Open(t, c.lesson, 0).Rules, catalog.Auto, catalog.Auto, nil)
		if err != nil || m.Learner != c.learner || m.Wrapper != c.wrapper {
			t.Errorf("%+v: %s under %s, want %s under %s: %v", c.lesson, m.Learner, m.Wrapper, c.learner, c.wrapper, err)
		}
	}
}

func TestAnAppendedLearnerMaySayThatItIsCheap(t *testing.T) {
	mine := monotone.Angluin
	mine.Name = "mine"
	mine.Rank = func(rules concepts.Rules) learners.Rank { return learners.Cheap.If(rules.Price > 1) }
	all := catalog.Builtin()
	all.Learners = append(all.Learners, mine)
	for price, want := range map[int]string{1: "group", 2: "mine"} {
		rules := direct.Open(t, lesson{Target: "a&b", Price: price}, 0).Rules
		if m, err := all.Choose(rules, catalog.Auto, catalog.Auto, nil); m.Learner != want {
			t.Errorf("at a price of %d: %s, want %s: %v", price, m.Learner, want, err)
		}
	}
}

package catalog_test

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/learners/catalog"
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
		{lesson{Target: "a&!b", Oracle: "mmq:lies=1"}, "cdnf", "repair"},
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
		{lesson{Target: "addressing", Oracle: "mmq:lies=1"}, "addressing", "none"},
	} {
		m, err := catalog.Builtin().Choose(direct.Open(t, c.lesson, 0).Rules, catalog.Auto, catalog.Auto, nil)
		if err != nil || m.Learner != c.learner || m.Wrapper != c.wrapper {
			t.Errorf("%+v: %s under %s, want %s under %s: %v", c.lesson, m.Learner, m.Wrapper, c.learner, c.wrapper, err)
		}
	}
}

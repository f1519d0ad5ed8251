package catalog_test

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type lesson = challenge.Challenge

var files = fstest.MapFS{
	"halves.txt":  {Data: []byte("x1\n!x1\n")},
	"a,b.txt":     {Data: []byte("1\n")},
	"gap.txt":     {Data: []byte("x1\n!x1&x2\n")},
	"overlap.txt": {Data: []byte("x1\n!x1\nx2\n")},
	"twice.txt":   {Data: []byte("x1\n!x1\nx1\n")},
	"empty.txt":   {},
}

func TestNamesAreDistinct(t *testing.T) {
	seen := map[string]bool{catalog.Auto: true}
	note := func(name, summary string) {
		if seen[name] || summary == "" {
			t.Errorf("%s is listed twice, or with no summary", name)
		}
		seen[name] = true
	}
	for _, l := range catalog.Builtin().Learners {
		note(l.Name, l.Summary)
	}
	for _, w := range catalog.Builtin().Wrappers {
		note(w.Name, w.Summary)
	}
}

// Wherever the papers promise a way, auto must find one, and it must work.
func TestAutoCopes(t *testing.T) {
	faulty := []string{"mq", "imq:p=0.2", "lmq:omissions=2,adversary=first", "mmq:lies=2,adversary=first"}
	var lessons []lesson
	for _, target := range []string{"mdnf:n=6,terms=3,width=2", "dnf:n=6", "cnf:n=6", "tree:n=6,leaves=6", "parity:n=6", "x1^x2&x3", "dfa:states=4"} {
		region := "lmq:region=x1|!x2"
		if strings.HasPrefix(target, "dfa") {
			region = "lmq:region=dfa:states=2"
		}
		for _, oracle := range append(faulty, region) {
			lessons = append(lessons, lesson{Target: target, Oracle: oracle}, lesson{Target: target, Oracle: oracle, FalseCounterexamples: 1, HideBounds: true})
		}
	}
	for _, target := range []string{"addressing:n=4", "parity-addressing:n=3", "mdnf:n=6,terms=3,width=2", "dfa:states=4", "parity:n=6"} {
		for _, oracle := range faulty {
			lessons = append(lessons, lesson{Target: target, Oracle: oracle, Proper: true})
		}
	}
	lessons = append(lessons,
		lesson{Target: "parity:n=32", NoEquivalence: true},
		lesson{Target: "parity:n=32", NoEquivalence: true, Oracle: "lmq:omissions=2,adversary=first"},
		lesson{Target: "cnf:n=16,width=2", Oracle: "none"},
		lesson{Target: "cnf:n=16,width=2", Oracle: "none", FalseCounterexamples: 2})
	for seed, c := range lessons {
		l := direct.Open(t, c, uint64(seed))
		m, err := catalog.Builtin().Choose(l.Rules, catalog.Auto, catalog.Auto, nil)
		if err == nil {
			_, err = suite.Play(t.Context(), l, m.Learn, 0)
		}
		if err != nil {
			t.Errorf("%+v: %s under %s: %v", c, m.Learner, m.Wrapper, err)
		}
	}
}

func TestAutoAddsNoNeedlessWrapper(t *testing.T) {
	for _, c := range []struct {
		learner string
		lesson  lesson
	}{
		{"auto", lesson{Target: "mdnf"}},
		{"auto", lesson{Target: "dnf"}},
		{"auto", lesson{Target: "dfa"}},
		{"auto", lesson{Target: "parity", NoEquivalence: true}},
		{"auto", lesson{Target: "mdnf", Oracle: "mmq:lies=0"}},
		{"auto", lesson{Target: "dfa", Oracle: "imq:p=0"}},
		{"simon", lesson{Target: "mdnf", Oracle: "imq:p=0.5"}},
		{"addressing", lesson{Target: "addressing", Oracle: "imq:p=0.5"}},
		{"elimination", lesson{Target: "cnf", Oracle: "mmq:lies=4"}}, // it asks no membership query
	} {
		if m, err := catalog.Builtin().Choose(direct.Open(t, c.lesson, 0).Rules, c.learner, "", nil); err != nil || m.Wrapper != "none" {
			t.Errorf("%s on %+v gets the wrapper %q (%v)", c.learner, c.lesson, m.Wrapper, err)
		}
	}
}

func TestAutoHeedsPriceAndSilence(t *testing.T) {
	for want, c := range map[string]lesson{
		"elimination": {Target: "x1&x2|x3", Oracle: "imq:p=1"},
		"cdnf":        {Target: "dnf", Price: 20},
		"hunch":       {Target: "dfa:letters=10", Price: 20},
		"":            {Target: "mdnf", Oracle: "imq:p=1"},
	} {
		if m, err := catalog.Builtin().Choose(direct.Open(t, c, 0).Rules, catalog.Auto, catalog.Auto, nil); m.Learner != want {
			t.Errorf("%+v gets %q (%v), want %q", c, m.Learner, err, want)
		}
	}
}

// The product of six sums has 4,096 terms, so the rival wins.
func TestRunCallsTheLearnThatItIsGiven(t *testing.T) {
	l := direct.Open(t, lesson{Target: "(a|b|c|d) & (e|f|g|h) & (i|j|k|l) & (m|n|o|p) & (q|r|s|t) & (u|v|w|x)"}, 0)
	m, err := catalog.Builtin().Choose(l.Rules, catalog.Auto, catalog.Auto, nil)
	if err != nil {
		t.Fatal(err)
	}
	learn, called := m.Learn, false
	m.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		called = true
		return learn(ctx, o, rules, seed)
	}
	if _, winner, err := m.Run(t.Context(), l, l.Rules, 0); err != nil || !called || winner.Learner != "diagram" {
		t.Errorf("called: %v, and %s won: %v", called, winner.Learner, err)
	}
}

func TestChoose(t *testing.T) {
	honest, lying := lesson{Target: "x1&x2|x3"}, lesson{Target: "x1&x2|x3", Oracle: "mmq:lies=1"}
	for _, c := range []struct {
		lesson           lesson
		learner, wrapper string
		want             string // in the error, or empty if there is none
	}{
		{honest, "cdnf", "partition:terms=halves.txt", ""},
		{honest, "auto", "partition:terms=a,b.txt", ""},
		{lying, "auto", "split: steps = 9", ""},
		{lying, "angluin", "none", ""},
		{honest, "anglin", "auto", `unknown learner "anglin"; want one of auto, `},
		{honest, "auto", "spilt", `unknown wrapper "spilt"`},
		{honest, "auto", "auto:k=1", "auto: takes no settings"},
		{honest, "auto", "isolate:k=1", "isolate: takes no settings"},
		{honest, "auto", "split:steps=0", `steps is "0"`},
		{honest, "auto", "split:steps=9,schedule=paper", "only one of"},
		{honest, "auto", "region:class=G", "want one of F, M, points"},
		{honest, "auto", "region:class=M", "k= is missing"},
		{honest, "auto", "partition", "terms= is missing"},
		{honest, "auto", "partition:terms=gone.txt", "gone.txt"},
		{honest, "auto", "partition:terms=gap.txt", "gap.txt: the terms are not complete: none is true at 000"},
		{honest, "auto", "partition:terms=overlap.txt", "overlap.txt: the terms x1 and x2 overlap"},
		{honest, "auto", "partition:terms=twice.txt", "the terms x1 and x1 overlap"},
		{honest, "auto", "partition:terms=empty.txt", "empty"},
		{honest, "kv", "auto", "kv learns the class dfa or moore or mealy, but the target's is monotone; --learner "},
		{honest, "parity", "none", "parity learns the class parity"},
		{lying, "angluin", "isolate", "neither copes with lies; --learner angluin --wrapper "},
		{lying, "simon", "exhaustive", "neither copes with lies"},
		{lying, "angluin", "partition:terms=halves.txt", "neither copes with lies"},
		{lesson{Target: "tree", Oracle: "mmq:lies=1", Proper: true}, "cdnf", "auto", "hypotheses must be proper"},
		{lesson{Target: "x1", Oracle: "mmq:lies=1", Proper: true}, "angluin", "split", "not proper"},
		{lesson{Target: "x1", Oracle: "imq:p=0.5"}, "angluin", "split", "neither copes with missing answers"},
		{lesson{Target: "x1", Oracle: "lmq:region=x1"}, "angluin", "region:class=points", "does not cover"},
		{lesson{Target: "x1", NoEquivalence: true}, "angluin", "auto", "needs equivalence queries"},
		{lesson{Target: "mdnf", Oracle: "none"}, "auto", "auto", "elimination cannot learn here"},
		{lesson{Target: "parity", Oracle: "mmq:lies=1", NoEquivalence: true}, "auto", "auto", "no pair can cope"},
		{lesson{Target: "parity", Oracle: "lmq:region=x1", NoEquivalence: true}, "auto", "auto", "region:class=M,k=K"},
		{lesson{Target: "addressing", Oracle: "lmq:omissions=1"}, "auto", "isolate", "only assignments and words"},
		{lesson{Target: "dfa"}, "kv", "split:schedule=paper", "needs assignments"},
		{lesson{Target: "dfa"}, "kv", "region:class=M,k=1", "regions of assignments"},
		{lesson{Target: "dfa"}, "kv", "partition:terms=halves.txt", "terms divide assignments"},
	} {
		_, err := catalog.Builtin().Choose(direct.Open(t, c.lesson, 0).Rules, c.learner, c.wrapper, files.ReadFile)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s under %s on %+v: %v, want %q", c.learner, c.wrapper, c.lesson, err, c.want)
		}
	}
}

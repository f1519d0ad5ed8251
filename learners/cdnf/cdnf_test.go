package cdnf_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/learners/repair"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

var strategies = []string{"random", "minimal", "maximal"}

func TestEveryFunctionOfThreeVariables(t *testing.T) {
	points := concepttest.Points(concepts.Variables(3))
	for table := range 1 << len(points) {
		f := concepts.NewDNF()
		for i, p := range points {
			if table>>i&1 == 1 {
				f = f.With(concepts.Term{concepts.Lit(0, p.Bit(0)), concepts.Lit(1, p.Bit(1)), concepts.Lit(2, p.Bit(2))})
			}
		}
		for _, strategy := range strategies {
			setup := direct.Open(t, challenge.Challenge{Target: "x1&x2&!x3", Counterexample: strategy}, uint64(table)).Setup()
			setup.Target = f
			if _, err := suite.Play(t.Context(), direct.New(t, setup, adversary.Builtin()), cdnf.Learner.Learn, 0); err != nil {
				t.Fatalf("%v, %s counterexamples: %v", f, strategy, err)
			}
		}
	}
}

// leaves counts the false and the true leaves of a decision tree.
func leaves(c concepts.Concept) (clauses, terms int) {
	b, ok := c.(*concepts.Branch)
	if !ok {
		if c == concepts.Const(true) {
			return 0, 1
		}
		return 1, 0
	}
	c0, t0 := leaves(b.Parts()[0])
	c1, t1 := leaves(b.Parts()[1])
	return c0 + c1, t0 + t1
}

// Bshouty's argument: a part for each clause at most, and in it a term for each term.
func TestTreesStayWithinTheBound(t *testing.T) {
	for seed := range uint64(30) {
		for _, strategy := range strategies {
			lesson := direct.Open(t, challenge.Challenge{Target: fmt.Sprint("tree:n=10,leaves=", 2+seed), Counterexample: strategy}, seed)
			h, err := cdnf.Learner.Learn(t.Context(), lesson, lesson.Rules, 0)
			if err != nil {
				t.Fatal(err)
			}
			if domain := lesson.Rules.Domain; concepttest.Table(domain, h) != concepttest.Table(domain, lesson.Target) {
				t.Fatalf("seed %d, %s: the result is not the target", seed, strategy)
			}
			clauses, terms := leaves(lesson.Target)
			parts := h.(*concepts.And).Parts()
			if len(parts) > clauses || slices.ContainsFunc(parts, func(c concepts.Concept) bool { return c.(*concepts.DNF).Len() > terms }) {
				t.Errorf("seed %d, %s: the parts are %v, for %d clauses and %d terms", seed, strategy, parts, clauses, terms)
			}
			if bound, _ := cdnf.Learner.Bound(lesson.Rules); lesson.Cost().Membership > bound.Membership || lesson.Cost().Equivalence > bound.Equivalence {
				t.Errorf("seed %d, %s: paid %+v, want at most %+v", seed, strategy, lesson.Cost(), bound)
			}
		}
	}
}

// One flip at a time, a single walk would take some 250 queries here.
func TestIrrelevantVariablesCostLittle(t *testing.T) {
	var idle strings.Builder
	for v := range 500 {
		fmt.Fprintf(&idle, " | y%d&!y%[1]d", v)
	}
	lesson := direct.Open(t, challenge.Challenge{Target: "s&a | !s&b" + idle.String()}, 0)
	if n := lesson.Rules.Domain.(concepts.Assignments).N(); n != 503 {
		t.Fatalf("the target has %d variables, want 503", n)
	}
	if steps, err := suite.Play(t.Context(), lesson, cdnf.Learner.Learn, 0); err != nil || steps.Total(1) > 200 {
		t.Errorf("took %+v, want at most 200: %v", steps, err)
	}
}

// Mending its own terms must be cheaper than being replayed, or cdnf need not know of lies.
func TestLiesCostLessThanUnderRepair(t *testing.T) {
	var alone, repaired int
	for seed := range uint64(20) {
		c := challenge.Challenge{Target: "tree:n=14,leaves=24", Oracle: "mmq:lies=12,rate=0.05", Counterexample: strategies[seed%3]}
		first, second := direct.Open(t, c, seed), direct.Open(t, c, seed)
		_, err1 := suite.Play(t.Context(), first, cdnf.Learner.Learn, seed)
		_, err2 := suite.Play(t.Context(), second, repair.Wrapper.Wrap(cdnf.Learner), seed)
		if err := errors.Join(err1, err2); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		alone, repaired = alone+first.Cost().Total(1), repaired+second.Cost().Total(1)
	}
	if alone >= repaired {
		t.Errorf("%d queries alone, and %d under repair", alone, repaired)
	}
}

package cdnf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners/cdnf"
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

package equiv

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/dd"
)

// The target has no small diagram, and the hypotheses are some of its terms. Those are
// so long that no random point is a counterexample.
func TestEasyQuestionsWasteFewSteps(t *testing.T) {
	domain := concepts.Variables(80)
	target := concepttest.New(domain, 1).DNF(400, 24, true)
	checker := New(domain, target)
	for terms := 1; terms < 6; terms++ {
		part := concepts.NewDNF(slices.Collect(target.Terms())[:terms]...)
		h := reduced(t, part)
		got, found, err := checker.Find(t.Context(), h, Search{Style: Minimal, Rand: concepts.Rand(1, "eq")})
		want, _, _ := New(domain, target).Find(t.Context(), part, Search{Style: Minimal, Rand: concepts.Rand(1, "eq")})
		if !found || got != want {
			t.Fatalf("%d terms: got %q, %v, want %q", terms, got, err, want)
		}
	}
	if wasted := checker.finder.(*assignments).wasted; wasted == 0 || wasted > dd.MaxSteps/8 {
		t.Errorf("the last build failed after %d steps", wasted)
	}
}

// The solver alone takes over a minute for this proof.
func TestAHardQuestionGetsTheDiagram(t *testing.T) {
	domain := concepts.Variables(20)
	target := concepttest.New(domain, 1).DNF(200, 6, true)
	checker := New(domain, target)
	if p, found, err := checker.Find(t.Context(), reduced(t, target), Search{}); found || err != nil {
		t.Fatalf("got %q, %v for an equal diagram", p, err)
	}
	if p := checker.finder.(*assignments); p.wasted == 0 || p.orders[0].table == nil {
		t.Errorf("%d steps were wasted, and the target's diagram is %v", p.wasted, p.orders[0].table)
	}
}

func reduced(t *testing.T, c concepts.Concept) *concepts.Diagram {
	t.Helper()
	d, err := dd.Reduce(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

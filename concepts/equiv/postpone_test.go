package equiv

import (
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
)

// randomTerms returns a monotone DNF in which each term has the given width.
func randomTerms(n, terms, width int) *concepts.DNF {
	random, f := concepts.Rand(1, "terms"), concepts.NewDNF()
	for range terms {
		p := concepts.Variables(n).Fill(false)
		for _, v := range random.Perm(n)[:width] {
			p = p.Flip(v)
		}
		f = f.With(concepts.Above(p))
	}
	return f
}

// The target has no small diagram, and the hypotheses are some of its terms. Those are
// so long that no random point is a counterexample.
func TestEasyQuestionsWasteFewSteps(t *testing.T) {
	const n = 80
	domain, target := concepts.Variables(n), randomTerms(n, 400, 24)
	checker := New(domain, target)
	for terms := 1; terms < 6; terms++ {
		part := randomTerms(n, terms, 24)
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
	const n = 20
	target := randomTerms(n, 200, 6)
	checker := New(concepts.Variables(n), target)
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

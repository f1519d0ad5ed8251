package equiv

import (
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
)

// Each hypothesis is a new circuit that only the solver can tell from the
// target, so without resets it would keep the clauses of them all.
func TestSolverForgetsOldHypotheses(t *testing.T) {
	d := concepttest.New(concepts.Variables(30), 0)
	target := d.Circuit(40, "&|^")
	checker := New(d.Domain, target)
	for range 500 {
		var b concepts.Builder
		f, g := b.Add(target), b.Add(d.DNF(6, 3, false))
		h := b.Circuit(b.Or(b.And(f, g), b.And(f, g.Not())))
		if p, found, err := checker.Find(t.Context(), h, Search{}); found || err != nil {
			t.Fatalf("got %s, %v for an equal circuit", p, err)
		}
	}
	if sat := checker.finder.(*assignments).sat; sat.generation < 2 || sat.Size() > 25_000 {
		t.Errorf("the solver holds %d gates and literals after %d starts", sat.Size(), sat.generation)
	}
}

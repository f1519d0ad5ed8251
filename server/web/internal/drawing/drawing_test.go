package drawing

import (
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/fallible/fallible/concepts"
)

func TestNodesStayApartAndInPlace(t *testing.T) {
	rng := concepts.Rand(1, "graphs")
	for n := 1; n <= 12; n++ {
		var edges []Edge
		for i := range n {
			if to := rng.IntN(n); to != i+1 {
				edges = append(edges, Edge{From: i, To: to})
			}
			if i > 0 {
				edges = append(edges, Edge{From: i - 1, To: i})
			}
		}
		d := Draw(make([]Node, n), edges)
		if len(d.Arrows) != len(edges)+1 || !reflect.DeepEqual(d, Draw(make([]Node, n), edges)) {
			t.Errorf("%d nodes: %d arrows for %d edges, or another picture the second time", n, len(d.Arrows), len(edges))
		}
		for i, c := range d.Circles {
			for _, other := range d.Circles[:i] {
				if gap := r2.Norm(r2.Sub(c.At, other.At)); math.IsNaN(gap) || gap < spacing-2 {
					t.Errorf("%d nodes: two are %.0f apart", n, gap)
				}
			}
		}
	}
}

func TestARingIsUntangled(t *testing.T) {
	const n = 8
	var edges []Edge
	for i := range n {
		edges = append(edges, Edge{From: i, To: (i + 3) % n})
	}
	at := place(n, edges)
	for _, e := range edges {
		for _, f := range edges {
			if a, b, c, d := at[e.From], at[e.To], at[f.From], at[f.To]; parts(a, b, c, d) && parts(c, d, a, b) {
				t.Errorf("%v crosses %v", e, f)
			}
		}
	}
}

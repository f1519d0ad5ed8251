package drawing

import (
	"math"
	"reflect"
	"slices"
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
				if gap := r2.Norm(r2.Sub(c.At, other.At)); math.IsNaN(gap) || gap < spacings[0]-2 {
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
	curves := clearest(make([]Node, n), edges).curves
	for i, c := range curves {
		if slices.ContainsFunc(curves[:i], c.crosses) {
			t.Errorf("arrow %d crosses another", i)
		}
	}
}

func TestLongLabelsCoverNoOther(t *testing.T) {
	rng := concepts.Rand(1, "machines")
	for n := 1; n <= 5; n++ {
		var edges []Edge
		for from := range n {
			for _, to := range slices.Compact([]int{from, (from + 1) % n, (from + 1 + rng.IntN(max(1, n-1))) % n}) {
				edges = append(edges, Edge{From: from, To: to, Lines: []string{"guess/denied"}})
			}
		}
		boxes := clearest(make([]Node, n), edges).boxes
		for i, box := range boxes {
			if slices.ContainsFunc(boxes[:i], func(other r2.Box) bool { return overlap(box, other) }) {
				t.Errorf("%d nodes: label %d covers a node or a label", n, i-n)
			}
		}
	}
}

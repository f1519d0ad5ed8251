package concepts_test

import (
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
)

func TestMalformedDiagramsAreRefused(t *testing.T) {
	type nodes = map[int32]concepts.Decision
	to := func(v, low, high int32) concepts.Decision {
		return concepts.Decision{Var: v, Next: [2]int32{low, high}}
	}
	d := must(concepts.NewDiagram([]int{2, 0}, []concepts.Decision{to(0, 0, 1), to(2, 0, 2)}, 3))
	for want, change := range map[string]nodes{
		"node 1 is set":              {1: to(0, 0, 1)},
		"node 5 is set":              {5: to(0, 0, 1)},
		"not in the order":           {4: to(1, 0, 1)},
		"cannot change its variable": {2: to(2, 0, 1)},
		"goes to node 9":             {2: to(0, 9, 1)},
		"not later in the order":     {2: to(0, 3, 1)},
	} {
		if _, err := d.With(change, 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := d.With(nil, 4); err == nil {
		t.Error("took a root that is no node")
	}
	if _, err := concepts.NewDiagram([]int{0, 0}, nil, 0); err == nil {
		t.Error("took a variable twice")
	}
	if !d.Eval("101") || d.Eval("001") {
		t.Error("a refused change has altered the diagram")
	}
}

func TestDiagramsDifferByTheirChangeAlone(t *testing.T) {
	const n = 1000
	order, chain := make([]int, n), make([]concepts.Decision, n)
	for i := range chain {
		order[i], chain[i] = i, concepts.Decision{Var: int32(n - 1 - i), Next: [2]int32{0, int32(i + 1)}}
	}
	old := must(concepts.NewDiagram(order, chain, n+1))
	chain[500].Next[0] = 1
	next := must(old.With(map[int32]concepts.Decision{502: chain[500]}, n+1))
	if edits := concepts.Diff(old, next); len(edits) != 1 || len(edits[0].Nodes) != 1 || old.Node(502).Next[0] != 0 {
		t.Errorf("got the edits %v, want one node", edits)
	}
	if whole := must(concepts.NewDiagram(order, chain, n+1)); whole.Shape() != next.Shape() || old.Shape() == next.Shape() {
		t.Error("the digest does not follow the nodes")
	}
}

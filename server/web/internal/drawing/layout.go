package drawing

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/layout"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// tries is the number of layouts to choose from. A spring layout settles
	// where its random start leads it, and that is often in a tangle.
	tries = 24
	// updates lets a dozen nodes settle.
	updates = 120
)

// layouts yields spring layouts (Eades 1984), each a position for every node. The
// nearest two are 1 apart, and node 0 is at the left or at the top.
func layouts(nodes int, edges []Edge) iter.Seq[[]r2.Vec] {
	g := ordered{simple.NewUndirectedGraph()}
	for i := range nodes {
		g.AddNode(simple.Node(i))
	}
	for _, e := range edges {
		if e.From != e.To {
			g.SetEdge(simple.Edge{F: simple.Node(e.From), T: simple.Node(e.To)})
		}
	}
	return func(yield func([]r2.Vec) bool) {
		if nodes == 1 {
			yield([]r2.Vec{{}})
			return
		}
		for seed := range uint64(tries) {
			// Gonum's own example has this rate and repulsion. A Theta of 0 approximates nothing.
			springs := layout.EadesR2{Updates: updates, Repulsion: 1, Rate: 0.05, Src: rand.NewPCG(seed, 0)}
			optimizer := layout.NewOptimizerR2(g, springs.Update)
			for moving := true; moving; {
				moving = optimizer.Update()
			}
			at := make([]r2.Vec, nodes)
			for i := range at {
				at[i] = optimizer.Coord2(int64(i))
			}
			const left, top = math.Pi, -math.Pi / 2
			if !yield(normalised(at, left)) || !yield(normalised(at, top)) {
				return
			}
		}
	}
}

// ordered is a graph that lists its nodes by number, and not in a map's order.
type ordered struct{ *simple.UndirectedGraph }

func (g ordered) Nodes() graph.Nodes        { return byID(g.UndirectedGraph.Nodes()) }
func (g ordered) From(id int64) graph.Nodes { return byID(g.UndirectedGraph.From(id)) }

func byID(nodes graph.Nodes) graph.Nodes {
	all := graph.NodesOf(nodes)
	slices.SortFunc(all, func(a, b graph.Node) int { return int(a.ID() - b.ID()) })
	return iterator.NewOrderedNodes(all)
}

// normalised scales a layout, and turns it so that node 0 lies in a direction from its centre.
func normalised(at []r2.Vec, direction float64) (turned []r2.Vec) {
	var centre r2.Vec
	nearest := math.Inf(1)
	for i, p := range at {
		centre = r2.Add(centre, r2.Scale(1/float64(len(at)), p))
		for _, q := range at[:i] {
			nearest = min(nearest, r2.Norm(r2.Sub(p, q)))
		}
	}
	turn := direction - angle(r2.Sub(at[0], centre))
	for _, p := range at {
		turned = append(turned, r2.Scale(1/nearest, r2.Rotate(r2.Sub(p, centre), turn, r2.Vec{})))
	}
	return turned
}

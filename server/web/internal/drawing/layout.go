package drawing

import (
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
	// spacing is the distance between the nearest nodes: room for an arrow and its label.
	spacing = 5 * radius
)

// place returns a position for each node, with node 0 on the left. It is the
// clearest of several spring layouts (Eades 1984), and the same each time.
func place(nodes int, edges []Edge) []r2.Vec {
	g := ordered{simple.NewUndirectedGraph()}
	for i := range nodes {
		g.AddNode(simple.Node(i))
	}
	for _, e := range edges {
		if e.From != e.To {
			g.SetEdge(simple.Edge{F: simple.Node(e.From), T: simple.Node(e.To)})
		}
	}
	best, least := make([]r2.Vec, nodes), math.Inf(1)
	if nodes == 1 {
		return best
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
		normalise(at)
		if c := clutter(at, edges); c < least {
			best, least = at, c
		}
	}
	return best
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

// normalise scales a layout to the spacing, and turns it so that node 0 is left of its centre.
func normalise(at []r2.Vec) {
	var centre r2.Vec
	nearest := math.Inf(1)
	for i, p := range at {
		centre = r2.Add(centre, r2.Scale(1/float64(len(at)), p))
		for _, q := range at[:i] {
			nearest = min(nearest, r2.Norm(r2.Sub(p, q)))
		}
	}
	turn := math.Pi - angle(r2.Sub(at[0], centre))
	for i, p := range at {
		at[i] = r2.Scale(spacing/nearest, r2.Rotate(r2.Sub(p, centre), turn, r2.Vec{}))
	}
}

// clutter scores a layout. An edge through a node misleads, so it counts as much as
// five crossings, which only distract. Each spacing of width counts as one, as a wider
// drawing is shown smaller.
func clutter(at []r2.Vec, edges []Edge) float64 {
	box := bounds(at).Size()
	score := max(box.X, box.Y) / spacing
	for i, e := range edges {
		a, b := at[e.From], at[e.To]
		for n, p := range at {
			if n != e.From && n != e.To && e.From != e.To && distance(p, a, b) < 2*radius {
				score += 5
			}
		}
		for _, f := range edges[:i] {
			if c, d := at[f.From], at[f.To]; parts(a, b, c, d) && parts(c, d, a, b) {
				score++
			}
		}
	}
	return score
}

// distance returns that from p to the segment between a and b.
func distance(p, a, b r2.Vec) float64 {
	ab := r2.Sub(b, a)
	along := max(0, min(1, r2.Dot(r2.Sub(p, a), ab)/r2.Norm2(ab)))
	return r2.Norm(r2.Sub(p, r2.Add(a, r2.Scale(along, ab))))
}

// parts reports whether the line through a and b has c and d strictly on either side.
func parts(a, b, c, d r2.Vec) bool {
	ab := r2.Sub(b, a)
	return r2.Cross(ab, r2.Sub(c, a))*r2.Cross(ab, r2.Sub(d, a)) < -1 // not 0, for a shared end's rounding
}

func bounds(points []r2.Vec) r2.Box {
	box := r2.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		box.Min = r2.Vec{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y)}
		box.Max = r2.Vec{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y)}
	}
	return box
}

func angle(v r2.Vec) float64 { return math.Atan2(v.Y, v.X) }

// toward returns the point at a distance from p, in the direction of an angle.
func toward(p r2.Vec, angle, distance float64) r2.Vec {
	return r2.Add(p, r2.Scale(distance, r2.Vec{X: math.Cos(angle), Y: math.Sin(angle)}))
}

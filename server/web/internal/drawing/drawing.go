// Package drawing turns a small directed graph into the shapes of an SVG picture.
// Gonum places the nodes. This package routes the arrows between them, finds room
// for the labels, and keeps the clearest of several such pictures.
package drawing

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Node is a circle.
type Node struct {
	// Label stands inside it, and Note beside it.
	Label, Note string
	// Double and Marked are for the page to render.
	Double, Marked bool
}

// An Edge is an arrow between two nodes, by their index. No two have the same ends.
type Edge struct {
	From, To int
	// Lines are its short label, and Title is the whole.
	Lines  []string
	Title  string
	Marked bool
}

// A Drawing has the shapes of a graph whose first node is its start.
type Drawing struct {
	// ViewBox and Width are those of the SVG element.
	ViewBox string
	Width   int
	// Wide says that it would be hard to read if it were shrunk to half of a page.
	Wide    bool
	Circles []Circle
	// Arrows has one for each edge, and then the one into the start.
	Arrows []Arrow
}

// A Circle is a node with its centre, and its note if it has one.
type Circle struct {
	Node
	At    r2.Vec
	Texts []Text
}

// An Arrow is an edge with two SVG paths, and its label.
type Arrow struct {
	Edge
	Shaft, Head string
	Texts       []Text
}

// A Text is one line, with its centre.
type Text struct {
	Line string
	At   r2.Vec
}

// spacings are the distances between the nearest nodes to try: from room for an
// arrow and a letter, to room for a label of two words.
var spacings = []float64{5 * radius, 7 * radius, 9 * radius, 12 * radius}

// Draw lays out a connected graph, the same way each time. It is legible up to a
// dozen nodes or so.
func Draw(nodes []Node, edges []Edge) *Drawing {
	return clearest(nodes, edges).finish()
}

func clearest(nodes []Node, edges []Edge) (best *pen) {
	least := math.Inf(1)
	for layout := range layouts(len(nodes), edges) {
		for _, spacing := range spacings {
			p := sketch(nodes, edges, layout, spacing)
			if clutter := p.clutter(); clutter < least {
				best, least = p, clutter
			}
		}
	}
	return best
}

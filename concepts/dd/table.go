// Package dd computes with reduced decision diagrams: ordinary ones, which stand
// for Boolean functions (Bryant 1986), and zero-suppressed ones, which stand for
// sets of terms (Minato 1993).
//
// Either can be exponentially large, so all work here has a limit. The limits are
// counted, not timed: a concept is within them on every machine or on none.
package dd

import (
	"context"
	"errors"

	"github.com/fallible/fallible/concepts"
)

// ErrTooLarge says that a diagram takes too much work or memory.
var ErrTooLarge = errors.New("the decision diagram is too large")

// maxSteps bounds the operations that one table works out, and so its nodes. They
// take about a second and 100 MB.
const maxSteps = 1 << 21

// A Ref names a node as a wire names a gate. [concepts.Low] and [concepts.High]
// are the two terminals.
type Ref = concepts.Wire

// A node has the variable or literal of a level. Levels grow towards the terminals.
type node struct {
	level     int32
	low, high Ref
}

// bottom is the level of the terminals, below the two literals of every variable.
const bottom = 2 * concepts.MaxVariables

type operator int32

const (
	and operator = iota
	or
	xor
	prune // keep the sets of a that include no set of b
)

type operation struct {
	operator operator
	a, b     Ref
}

// A table holds each node once, after its successors, and the results of past
// operations. Once err is set, results mean nothing.
type table struct {
	ctx   context.Context
	err   error
	nodes []node
	known map[node]Ref
	memo  map[operation]Ref
}

func newTable(ctx context.Context) table {
	return table{ctx: ctx, nodes: []node{{level: bottom}}, known: map[node]Ref{}, memo: map[operation]Ref{}}
}

func (t *table) intern(n node) Ref {
	f, ok := t.known[n]
	if !ok {
		f = concepts.WireOf(len(t.nodes))
		t.nodes, t.known[n] = append(t.nodes, n), f
	}
	return f
}

// remember records the result of a step, and stops the table at its limits.
func (t *table) remember(op operation, f Ref) Ref {
	switch {
	case t.err != nil:
	case len(t.memo) >= maxSteps:
		t.err = ErrTooLarge
	default:
		t.memo[op], t.err = f, t.ctx.Err()
	}
	return f
}

// Level returns the level of f's first variable, or one below all if it has none.
func (t *table) Level(f Ref) int32 { return t.nodes[f.Gate()].level }

// depthFirst returns the variables of c in the order in which a walk from its
// output meets them. That keeps together the inputs of each part of a fault tree.
func depthFirst(c *concepts.Circuit) []int {
	var order []int
	seen := make([]bool, len(c.Gates()))
	for stack := []concepts.Wire{c.Output()}; len(stack) > 0; {
		i := stack[len(stack)-1].Gate()
		stack = stack[:len(stack)-1]
		switch g := c.Gates()[i]; {
		case seen[i]:
		case g.Op == concepts.OpVar:
			order = append(order, int(g.Var))
		default:
			stack = append(stack, g.B, g.A)
		}
		seen[i] = true
	}
	return order
}

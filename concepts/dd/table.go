// Package dd computes with reduced decision diagrams: ordinary ones, which stand
// for Boolean functions (Bryant 1986), and zero-suppressed ones, which stand for
// sets of terms (Minato 1993).
//
// Either can be exponentially large, so all work here has a limit. The limits are
// counted, not timed: a concept is within them on every machine or on none. That, and
// heeding a context, is why this package exists: rudd ignores its node limit, and has
// no zero-suppressed diagrams.
package dd

import (
	"context"
	"errors"
	"math/bits"

	"github.com/fallible/fallible/concepts"
)

// ErrTooLarge says that a diagram takes too much work or memory.
var ErrTooLarge = errors.New("the decision diagram is too large")

// The limits of one table.
const (
	// MaxSteps bounds the operations that it works out. They take about a second.
	MaxSteps = 1 << 22
	// maxNodes bounds its nodes, at 20 bytes each.
	maxNodes = 2_000_000
	// maxMemo bounds the results that it keeps, at 16 bytes each.
	maxMemo = 1 << 20
	// minSlots is the size at which both of its hash tables start.
	minSlots = 64
)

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

type result struct {
	operation
	f Ref
}

// A table holds each node once, after its successors, and the results of past
// operations. Once err is set, results mean nothing.
//
// Its hash tables are slices whose length is a power of two. Maps took three times
// the memory.
type table struct {
	ctx   context.Context
	err   error
	nodes []node
	slots []Ref    // the nodes, by linear probing; at least half are 0, which is free
	memo  []result // a new result takes the place of any old one with its hash
	steps int
	limit int // of the steps
}

func newTable(ctx context.Context) table {
	return table{ctx: ctx, limit: MaxSteps, nodes: []node{{level: bottom}}, slots: make([]Ref, minSlots), memo: make([]result, minSlots)}
}

// hash is Fibonacci hashing, into a table of the given size.
func hash(tag int32, a, b Ref, size int) int {
	const golden = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	h := ((uint64(a)<<32|uint64(b))*golden + uint64(tag)) * golden
	return int(h >> bits.LeadingZeros64(uint64(size-1)))
}

// slot returns the slot that holds n, or else the free one where it belongs.
func (t *table) slot(n node) *Ref {
	i := hash(n.level, n.low, n.high, len(t.slots))
	for t.slots[i] != 0 && t.nodes[t.slots[i].Gate()] != n {
		i = (i + 1) & (len(t.slots) - 1)
	}
	return &t.slots[i]
}

func (t *table) intern(n node) Ref {
	if 2*len(t.nodes) > len(t.slots) {
		t.slots = make([]Ref, 2*len(t.slots))
		for i := 1; i < len(t.nodes); i++ {
			*t.slot(t.nodes[i]) = concepts.WireOf(i)
		}
	}
	slot := t.slot(n)
	if *slot == 0 {
		*slot = concepts.WireOf(len(t.nodes))
		t.nodes = append(t.nodes, n)
	}
	return *slot
}

func (t *table) place(op operation) *result {
	return &t.memo[hash(int32(op.operator), op.a, op.b, len(t.memo))]
}

// recall returns the result of an earlier step, if that is still kept.
func (t *table) recall(op operation) (Ref, bool) {
	r := t.place(op)
	return r.f, r.operation == op
}

// remember records the result of a step, and stops the table at its limits.
func (t *table) remember(op operation, f Ref) Ref {
	if t.err != nil {
		return f
	}
	t.steps++
	if old := t.memo; t.steps > len(old)/2 && len(old) < maxMemo {
		t.memo = make([]result, 2*len(old))
		for _, r := range old {
			*t.place(r.operation) = r
		}
	}
	*t.place(op), t.err = result{op, f}, t.ctx.Err()
	if t.steps > t.limit || len(t.nodes) > maxNodes {
		t.err = ErrTooLarge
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

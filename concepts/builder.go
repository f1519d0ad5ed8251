package concepts

import (
	"context"
	"fmt"
	"slices"
)

// A Builder assembles circuits. It folds constants, sorts operands and reuses
// equal gates, so formulas written alike get the same wire. The zero Builder is
// ready for use.
type Builder struct {
	gates []Gate
	known map[Gate]Wire
	ctx   context.Context // of the [Builder.AddContext] in progress, if any
}

// Gates returns the gates made so far, each after those it reads. The slice is
// shared, and later calls only extend it.
func (b *Builder) Gates() []Gate {
	if b.gates == nil {
		b.gates, b.known = []Gate{{Op: OpFalse}}, map[Gate]Wire{}
	}
	return b.gates
}

func (b *Builder) gate(g Gate) Wire {
	w, ok := b.known[g]
	if !ok {
		w = WireOf(len(b.Gates()))
		b.gates, b.known[g] = append(b.gates, g), w
	}
	return w
}

// Var returns the wire of variable v.
func (b *Builder) Var(v int) Wire { return b.gate(Gate{Op: OpVar, Var: int32(v)}) }

// Literal returns the wire of l.
func (b *Builder) Literal(l Literal) Wire { return b.Var(l.Var()).Is(l.Value()) }

// Literals returns the wires of the literals of t.
func (b *Builder) Literals(t Term) []Wire {
	wires := make([]Wire, len(t))
	for i, l := range t {
		wires[i] = b.Literal(l)
	}
	return wires
}

// And returns the conjunction of the wires.
func (b *Builder) And(wires ...Wire) Wire { return reduce(wires, High, b.and) }

// Or returns the disjunction of the wires.
func (b *Builder) Or(wires ...Wire) Wire { return reduce(wires, Low, b.or) }

// Xor returns the parity of the wires.
func (b *Builder) Xor(wires ...Wire) Wire { return reduce(wires, Low, b.xor) }

// If returns one where test holds and zero elsewhere.
func (b *Builder) If(test, one, zero Wire) Wire {
	if one == zero {
		return one
	}
	return b.or(b.and(test, one), b.and(test.Not(), zero))
}

// AtLeast returns a wire that holds when k or more of the wires do. It makes up
// to 2k gates for each wire.
func (b *Builder) AtLeast(k int, wires ...Wire) Wire {
	if k > len(wires) {
		return Low
	}
	k = max(k, 0)
	reached := make([]Wire, k+1) // reached[j]: j or more of the wires so far hold
	reached[0] = High
	for i, w := range wires {
		// Counts too low for the remaining wires to lift them to k are skipped.
		for j := k; j > 0 && j >= k-(len(wires)-1-i); j-- {
			reached[j] = b.or(reached[j], b.and(reached[j-1], w))
		}
	}
	return reached[k]
}

// reduce combines the wires in a balanced tree, which keeps circuits shallow.
func reduce(wires []Wire, unit Wire, combine func(x, y Wire) Wire) Wire {
	switch len(wires) {
	case 0:
		return unit
	case 1:
		return wires[0]
	case 2:
		return combine(wires[0], wires[1])
	}
	if !slices.IsSorted(wires) {
		wires = slices.Sorted(slices.Values(wires))
	}
	half := len(wires) / 2
	return combine(reduce(wires[:half], unit, combine), reduce(wires[half:], unit, combine))
}

func (b *Builder) and(x, y Wire) Wire {
	x, y = min(x, y), max(x, y)
	switch x {
	case Low, y.Not():
		return Low
	case High, y:
		return y
	}
	return b.gate(Gate{Op: OpAnd, A: x, B: y})
}

func (b *Builder) or(x, y Wire) Wire { return b.and(x.Not(), y.Not()).Not() }

func (b *Builder) xor(x, y Wire) Wire {
	sign := (x ^ y) & 1
	x, y = min(x, y)&^1, max(x, y)&^1
	switch x {
	case y:
		return Low ^ sign
	case Low:
		return y ^ sign
	}
	return b.gate(Gate{Op: OpXor, A: x, B: y}) ^ sign
}

// Add returns a wire that computes c, which must be a concept over assignments.
func (b *Builder) Add(c Concept) Wire {
	if b.stopped() {
		return Low
	}
	switch c := c.(type) {
	case Const:
		return High.Is(bool(c))
	case *DNF:
		return b.trie(c.root)
	case *CNF:
		return b.trie(c.excluded.root).Not()
	case *Circuit:
		return b.circuit(c, b.Var)
	case *Diagram:
		return Fold(c, Low, High, func(id int32, low, high Wire) Wire {
			if b.stopped() {
				return Low
			}
			return b.If(b.Var(int(c.Node(id).Var)), high, low)
		})
	case *Branch:
		return b.If(b.Var(c.variable), b.Add(c.parts[1]), b.Add(c.parts[0]))
	case *And:
		wires := make([]Wire, len(c.parts))
		for i, part := range c.parts {
			wires[i] = b.Add(part)
		}
		return b.And(wires...)
	case *Machine, *Prefix, *Address:
	}
	panic(fmt.Sprintf("concepts: a %T is no function of assignments", c))
}

// AddContext is [Builder.Add], which takes seconds over a hypothesis of the largest
// size, in steps that heed ctx. If that ends, the wire means nothing.
func (b *Builder) AddContext(ctx context.Context, c Concept) Wire {
	b.ctx = ctx
	defer func() { b.ctx = nil }()
	return b.Add(c)
}

func (b *Builder) stopped() bool { return b.ctx != nil && b.ctx.Err() != nil }

func (b *Builder) trie(n *trie) Wire {
	if n == nil || n.end || b.stopped() {
		return High.Is(n != nil)
	}
	wires := make([]Wire, len(n.edges))
	for i, e := range n.edges {
		wires[i] = b.and(b.Literal(e.literal), b.trie(e.to))
	}
	return b.Or(wires...)
}

// Substitute returns a wire that computes c with each variable v replaced by input(v).
func (b *Builder) Substitute(c Concept, input func(v int) Wire) Wire {
	return b.circuit(Lower(c), input)
}

// Given returns a wire that computes c with one variable fixed, so that l holds.
func (b *Builder) Given(c Concept, l Literal) Wire {
	return b.Substitute(c, func(v int) Wire {
		if v == l.Var() {
			return High.Is(l.Value())
		}
		return b.Var(v)
	})
}

func (b *Builder) circuit(c *Circuit, input func(v int) Wire) Wire {
	return c.Map(func(g Gate) Wire {
		switch {
		case b.stopped():
			return Low
		case g.Op == OpVar:
			return input(int(g.Var))
		case g.Op == OpXor:
			return b.xor(g.A, g.B)
		}
		return b.and(g.A, g.B)
	})
}

// Circuit returns the circuit that computes output, with no unused gate.
func (b *Builder) Circuit(output Wire) *Circuit {
	var cone Builder
	output = cone.circuit(&Circuit{gates: b.Gates(), output: output}, cone.Var)
	return newCircuit(cone.Gates(), output)
}

// Lower returns c, which must be a concept over assignments, as a circuit.
func Lower(c Concept) *Circuit {
	if circuit, ok := c.(*Circuit); ok {
		return circuit
	}
	var b Builder
	return b.Circuit(b.Add(c))
}

package equiv

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// The limits of [MinimalTerms]. They are counted, not timed, so a circuit is
// within them on every machine or on none.
const (
	maxSteps    = 1 << 21
	maxLiterals = 1 << 22 // as many as a hypothesis may have
)

// MinimalTerms returns the minimal terms of a circuit without negation: for a
// fault tree, its minimal cut sets. It reports false if the circuit has a
// negation, or if the terms or the work would be too much.
//
// It computes those of every gate as a zero-suppressed decision diagram, after
// Minato (1993) and Rauzy (1993), with the variables in depth-first order.
func MinimalTerms(ctx context.Context, c *concepts.Circuit) ([]concepts.Term, bool, error) {
	if !concepts.Monotone(c) {
		return nil, false, nil
	}
	d := diagram{
		ctx:   ctx,
		gates: c.Gates(),
		wires: map[concepts.Wire]family{concepts.Low: noSet, concepts.High: emptySet},
		nodes: []node{{level: leaf}, {level: leaf}},
		known: map[node]family{},
		memo:  map[operation]family{},
	}
	root := d.wire(c.Output())
	var terms []concepts.Term
	literals := 0
	complete := !d.stopped && d.list(root, nil, func(t concepts.Term) bool {
		terms, literals = append(terms, slices.Sorted(slices.Values(t))), literals+len(t)
		return literals <= maxLiterals && ctx.Err() == nil
	})
	if !complete {
		return nil, false, ctx.Err()
	}
	return terms, true, nil
}

// A family is a set of sets of variables, none a subset of another. It is an
// index into the nodes of a diagram.
type family int32

const (
	noSet    family = 0 // false
	emptySet family = 1 // true
)

// A node has the sets of without, and those of with plus the variable at level.
type node struct {
	level         int32
	without, with family
}

const leaf = concepts.MaxVariables // the level below all variables

type operation struct {
	kind operator
	a, b family
}

type operator int32

const (
	or operator = iota
	and
	prune // keep the sets of a that include no set of b
)

type diagram struct {
	ctx     context.Context
	stopped bool // results mean nothing from here on

	gates     []concepts.Gate
	wires     map[concepts.Wire]family
	variables []int // by level

	nodes []node
	known map[node]family
	memo  map[operation]family
}

func (d *diagram) wire(w concepts.Wire) family {
	f, ok := d.wires[w]
	if ok || d.stopped {
		return f
	}
	switch g := d.gates[w.Gate()]; {
	case g.Op == concepts.OpVar:
		f = d.node(node{int32(len(d.variables)), noSet, emptySet})
		d.variables = append(d.variables, int(g.Var))
	case w.Negated():
		f = d.apply(or, d.wire(g.A.Not()), d.wire(g.B.Not()))
	default:
		f = d.apply(and, d.wire(g.A), d.wire(g.B))
	}
	d.wires[w] = f
	return f
}

func (d *diagram) node(n node) family {
	if n.with == noSet {
		return n.without
	}
	f, ok := d.known[n]
	if !ok {
		f = family(len(d.nodes))
		d.nodes, d.known[n] = append(d.nodes, n), f
	}
	return f
}

// split returns the sets of f that lack the variable at level, and the rest of
// those that have it.
func (d *diagram) split(f family, level int32) (without, with family) {
	if n := d.nodes[f]; n.level == level {
		return n.without, n.with
	}
	return f, noSet
}

func (d *diagram) apply(kind operator, a, b family) family {
	if kind != prune {
		a, b = min(a, b), max(a, b)
	}
	switch {
	case d.stopped, kind == prune && (a == noSet || a == b || b == emptySet):
		return noSet
	case kind == prune && (b == noSet || a == emptySet), a == b, kind == and && a == noSet, kind == or && a == emptySet:
		return a
	case a <= emptySet:
		return b
	}
	f, ok := d.memo[operation{kind, a, b}]
	if ok {
		return f
	}
	n := node{level: min(d.nodes[a].level, d.nodes[b].level)}
	a0, a1 := d.split(a, n.level)
	b0, b1 := d.split(b, n.level)
	switch n.without = d.apply(kind, a0, b0); kind {
	case or:
		n.with = d.apply(prune, d.apply(or, a1, b1), n.without)
	case and:
		n.with = d.apply(prune, d.apply(and, d.apply(or, a0, a1), d.apply(or, b0, b1)), n.without)
	case prune:
		n.with = d.apply(prune, d.apply(prune, a1, b1), b0)
	}
	f = d.node(n)
	d.memo[operation{kind, a, b}] = f
	d.stopped = d.stopped || len(d.memo) > maxSteps || d.ctx.Err() != nil
	return f
}

// list yields the sets of f, each after path, and reports whether it got through.
func (d *diagram) list(f family, path concepts.Term, yield func(concepts.Term) bool) bool {
	if f <= emptySet {
		return f == noSet || yield(path)
	}
	n := d.nodes[f]
	return d.list(n.without, path, yield) && d.list(n.with, append(path, concepts.Lit(d.variables[n.level], true)), yield)
}

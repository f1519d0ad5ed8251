package dd

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// Functions is a table of Boolean functions in one order of the variables. Equal
// functions have the same [Ref], and [concepts.Wire.Not] negates one. For that,
// no node has a negated low edge.
type Functions struct {
	table
	order  []int
	levels map[int]int32
}

// NewFunctions returns an empty table. Variables that the order leaves out join
// it at the end, as they are met.
func NewFunctions(order []int) *Functions {
	t := &Functions{table: newTable(context.Background()), levels: map[int]int32{}}
	for _, v := range order {
		t.level(v)
	}
	return t
}

func (t *Functions) level(v int) int32 {
	level, ok := t.levels[v]
	if !ok {
		level = int32(len(t.order))
		t.order, t.levels[v] = append(t.order, v), level
	}
	return level
}

// Order returns the variables by level. The slice is shared.
func (t *Functions) Order() []int { return t.order }

// Split returns f with the variable of a level set to 0, and to 1. The level
// must not be below that of f.
func (t *Functions) Split(f Ref, level int32) (low, high Ref) {
	if n := t.nodes[f.Gate()]; n.level == level {
		return n.low.Is(!f.Negated()), n.high.Is(!f.Negated())
	}
	return f, f
}

// Decision returns the first test of f, which must not be a constant. Refs serve as the
// numbers of nodes.
func (t *Functions) Decision(f int32) concepts.Decision {
	level := t.Level(Ref(f))
	low, high := t.Split(Ref(f), level)
	return concepts.Decision{Var: int32(t.order[level]), Next: [2]int32{int32(low), int32(high)}}
}

func (t *Functions) node(level int32, low, high Ref) Ref {
	if low == high {
		return low
	}
	plain := !low.Negated()
	return t.intern(node{level, low.Is(plain), high.Is(plain)}).Is(plain)
}

// Restrict returns the conjunction of f and c, a concept over assignments. After
// an error, what the table had before is still there.
func (t *Functions) Restrict(ctx context.Context, f Ref, c concepts.Concept) (Ref, error) {
	t.ctx, t.err = ctx, nil
	f = t.and(f, t.add(c))
	return f, t.err
}

// Limit sets how many steps the table may take, which is [MaxSteps] at first and at most.
func (t *Functions) Limit(steps int) { t.limit = min(steps, MaxSteps) }

// Forget frees what only further calls of [Functions.Restrict] would gain by.
func (t *Functions) Forget() { t.memo, t.steps = make([]result, minSlots), 0 }

func (t *Functions) add(c concepts.Concept) Ref {
	variable := func(v int) Ref { return t.node(t.level(v), concepts.Low, concepts.High) }
	if d, ok := c.(*concepts.Diagram); ok {
		return concepts.Fold(d, concepts.Low, concepts.High, func(id int32, low, high Ref) Ref {
			v := int(d.Node(id).Var)
			if level := t.level(v); level < min(t.Level(low), t.Level(high)) {
				return t.node(level, low, high)
			}
			return t.or(t.and(variable(v).Not(), low), t.and(variable(v), high))
		})
	}
	return concepts.Lower(c).Map(func(g concepts.Gate) Ref {
		switch g.Op {
		case concepts.OpVar:
			return variable(int(g.Var))
		case concepts.OpXor:
			return t.apply(xor, g.A, g.B)
		}
		return t.and(g.A, g.B)
	})
}

func (t *Functions) and(a, b Ref) Ref { return t.apply(and, a, b) }
func (t *Functions) or(a, b Ref) Ref  { return t.apply(and, a.Not(), b.Not()).Not() }

// apply is Bryant's algorithm for and or xor: it combines the halves of a and b
// for each value of their first variable, and works out no pair twice.
func (t *Functions) apply(op operator, a, b Ref) Ref {
	a, b = min(a, b), max(a, b)
	switch {
	case t.err != nil, op == and && (a == concepts.Low || a == b.Not()):
		return concepts.Low
	case op == and && (a == concepts.High || a == b):
		return b
	case op == xor && a <= concepts.High:
		return b.Is(a == concepts.Low)
	case op == xor && a.Gate() == b.Gate():
		return concepts.High.Is(a != b)
	}
	if f, ok := t.recall(operation{op, a, b}); ok {
		return f
	}
	level := min(t.Level(a), t.Level(b))
	a0, a1 := t.Split(a, level)
	b0, b1 := t.Split(b, level)
	return t.remember(operation{op, a, b}, t.node(level, t.apply(op, a0, b0), t.apply(op, a1, b1)))
}

// build returns c in a table of its own: in its order if it is a diagram, and
// otherwise in depth-first order.
func build(ctx context.Context, c concepts.Concept) (*Functions, Ref, error) {
	var t *Functions
	if d, ok := c.(*concepts.Diagram); ok {
		t = NewFunctions(d.Order())
	} else {
		circuit := concepts.Lower(c)
		t, c = NewFunctions(depthFirst(circuit)), circuit
	}
	f, err := t.Restrict(ctx, concepts.High, c)
	return t, f, err
}

// Reduce returns the reduced diagram of c, a concept over assignments: the
// smallest in its order. A diagram keeps the order that it has.
func Reduce(ctx context.Context, c concepts.Concept) (*concepts.Diagram, error) {
	t, f, err := build(ctx, c)
	if err != nil {
		return nil, err
	}
	return t.Diagram(f), nil
}

// Diagram returns f as a concept.
func (t *Functions) Diagram(f Ref) *concepts.Diagram {
	var decisions []concepts.Decision
	ids := map[Ref]int32{concepts.Low: 0, concepts.High: 1}
	var number func(f Ref) int32
	number = func(f Ref) int32 {
		id, ok := ids[f]
		if !ok {
			low, high := t.Split(f, t.Level(f))
			next := [2]int32{number(low), number(high)}
			id = int32(len(ids))
			ids[f], decisions = id, append(decisions, concepts.Decision{Var: int32(t.order[t.Level(f)]), Next: next})
		}
		return id
	}
	root := number(f)
	d, _ := concepts.NewDiagram(t.order, decisions, root) // the table keeps its order
	return d
}

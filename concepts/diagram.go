package concepts

import (
	"fmt"
	"maps"
	"slices"
)

// A Decision is an inner node of a [Diagram]. It tests a variable, and goes on
// to node Next[0] if that is 0 and to node Next[1] if it is 1.
type Decision struct {
	Var  int32
	Next [2]int32
}

func (n Decision) digest(id int32) Digest {
	return digest('d', int(id), []int32{n.Var, n.Next[0], n.Next[1]})
}

// FirstDecision is the number of a diagram's first inner node. Node 0 is false
// and node 1 is true.
const FirstDecision = 2

// A Diagram is an ordered binary decision diagram (Bryant 1986): on every path
// the variables come in one order. It need not be reduced, and may have nodes
// that the root does not reach.
//
// In the order x1, x2 the function x1&x2 has the root 3 and the nodes
//
//	2: {Var: 1, Next: {0, 1}}
//	3: {Var: 0, Next: {0, 2}}
type Diagram struct {
	order  []int
	levels []int32         // by variable: its place in order, or -1
	nodes  paged[Decision] // from FirstDecision on
	root   int32
	sum    Digest // of the order and the nodes
}

// NewDiagram returns the diagram whose nodes are the decisions, numbered from
// [FirstDecision]. The order lists distinct variables, and all that are tested.
func NewDiagram(order []int, decisions []Decision, root int32) (*Diagram, error) {
	d := &Diagram{order: slices.Clone(order)}
	for level, v := range order {
		if v < 0 || v >= MaxVariables || d.level(int32(v)) >= 0 {
			return nil, fmt.Errorf("x%d is out of range, or comes twice in the order", v+1)
		}
		for len(d.levels) <= v {
			d.levels = append(d.levels, -1)
		}
		d.levels[v] = int32(level)
	}
	d.sum = digest('o', len(order), d.levels)
	nodes := make(map[int32]Decision, len(decisions))
	for i, n := range decisions {
		nodes[FirstDecision+int32(i)] = n
	}
	return d.With(nodes, root)
}

func (d *Diagram) level(v int32) int32 {
	if v < 0 || int(v) >= len(d.levels) {
		return -1
	}
	return d.levels[v]
}

// With returns d with the given root, and the given nodes replaced or added. New
// nodes must be numbered on from [Diagram.Len] without a gap. An old node keeps
// its variable, so that the edges into it need no second look.
func (d *Diagram) With(nodes map[int32]Decision, root int32) (*Diagram, error) {
	e := *d
	e.root = root
	set := e.nodes.revise()
	ids := slices.Sorted(maps.Keys(nodes))
	for _, id := range ids {
		n := nodes[id]
		switch {
		case id < FirstDecision || id > e.Len():
			return nil, fmt.Errorf("node %d is set, want %d to %d", id, FirstDecision, e.Len())
		case d.level(n.Var) < 0:
			return nil, fmt.Errorf("node %d tests x%d, which is not in the order", id, n.Var+1)
		case id == e.Len(): // a new node
		case n.Var != d.Node(id).Var:
			return nil, fmt.Errorf("node %d tests x%d, and cannot change its variable", id, d.Node(id).Var+1)
		default:
			e.sum = e.sum.minus(d.Node(id).digest(id))
		}
		set(int(id-FirstDecision), n)
		e.sum = e.sum.plus(n.digest(id))
	}
	for _, id := range ids {
		for _, next := range nodes[id].Next {
			if next < 0 || next >= e.Len() {
				return nil, fmt.Errorf("node %d goes to node %d, want 0 to %d", id, next, e.Len()-1)
			} else if e.Level(next) <= e.Level(id) {
				return nil, fmt.Errorf("node %d goes to node %d, whose variable is not later in the order", id, next)
			}
		}
	}
	if root < 0 || root >= e.Len() {
		return nil, fmt.Errorf("the root is node %d, want 0 to %d", root, e.Len()-1)
	}
	return &e, nil
}

// Changes returns the nodes that are new or different since old, or false if
// [Diagram.With] cannot make d of old. It skips the pages that the two share.
func (d *Diagram) Changes(old *Diagram) (map[int32]Decision, bool) {
	if d.Len() < old.Len() || !slices.Equal(d.order, old.order) {
		return nil, false
	}
	changes := map[int32]Decision{}
	for i := range d.nodes.differences(&old.nodes) {
		id := FirstDecision + int32(i)
		if id < old.Len() && d.Node(id).Var != old.Node(id).Var {
			return nil, false
		}
		changes[id] = d.Node(id)
	}
	return changes, true
}

// Order returns the variables, that of level 0 first. The slice is shared.
func (d *Diagram) Order() []int { return d.order }

// Len returns the number of nodes, the two constants included.
func (d *Diagram) Len() int32 { return FirstDecision + int32(d.nodes.len) }

// Root returns the node at which every path starts.
func (d *Diagram) Root() int32 { return d.root }

// Node returns an inner node.
func (d *Diagram) Node(id int32) Decision { return d.nodes.at(int(id - FirstDecision)) }

// Level returns the place of a node's variable in the order. The constants are
// below every variable, at [MaxVariables].
func (d *Diagram) Level(id int32) int32 {
	if id < FirstDecision {
		return MaxVariables
	}
	return d.levels[d.Node(id).Var]
}

// Eval implements [Concept].
func (d *Diagram) Eval(p Point) bool {
	id := d.root
	for id >= FirstDecision {
		n := d.Node(id)
		id = n.Next[p[n.Var]&1]
	}
	return id == 1
}

// Answer implements [Concept].
func (d *Diagram) Answer(p Point) Answer { return AnswerOf(d.Eval(p)) }

// Shape implements [Concept]. A node counts with its two edges.
func (d *Diagram) Shape() Shape {
	return Shape{
		Size:   len(d.order) + 3*int(d.Len()-FirstDecision),
		Digest: d.sum.plus(digest[int32]('r', int(d.root), nil)),
		needs:  needs{variables: len(d.levels), kinds: onAssignments},
	}
}

func (*Diagram) monotone() bool { return false }

// Fold computes a value for each node that the root of d reaches, from those of
// its two successors, and returns that of the root.
func Fold[T any](d *Diagram, zero, one T, combine func(id int32, low, high T) T) T {
	values, done := make([]T, d.Len()), make([]bool, d.Len())
	values[0], values[1], done[0], done[1] = zero, one, true, true
	var visit func(id int32) T
	visit = func(id int32) T {
		if !done[id] {
			next := d.Node(id).Next
			values[id], done[id] = combine(id, visit(next[0]), visit(next[1])), true
		}
		return values[id]
	}
	return visit(d.root)
}

package diagram

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A class is a node of the discrimination tree. An inner one parts functions by
// their value at its test, and a leaf holds one node of the hypothesis.
type class struct {
	parent *class
	test   word
	likely *block // to settle a word that ends like the test
	kids   [2]*class
	node   *node
}

// side returns the value that the functions in c have at its parent's test.
func (c *class) side() bool { return c == c.parent.kids[1] }

// A node of the hypothesis stands for the function of its access prefix, whose
// length is the node's level.
type node struct {
	id     int32
	access word
	// witness has, by value, a word at which the function has it. The two start with
	// the access prefix, and differ at the node's level alone.
	witness [2]word

	class *class
	out   [2]edge
	in    []*edge
}

func (u *node) level() int        { return len(u.access) }
func (u *node) constant() bool    { return u.id < concepts.FirstDecision }
func (u *node) next(w word) *edge { return &u.out[w[u.level()]&1] }

// eval returns the value that the edges from u give to w.
func (u *node) eval(w word) bool {
	for !u.constant() {
		u = u.next(w).to
	}
	return u.id == 1
}

// An edge leads to the node in whose class the function of its prefix is.
type edge struct {
	prefix   word
	from, to *node  // from is nil for the edge into the root
	class    *class // how far the prefix has been sifted
}

// A tree learns the target's diagram in one order.
//
// Invariant: the tests tell all nodes apart, and each node's witness shows that its
// function depends on the variable of its level. So the nodes are distinct nodes
// of the target's reduced diagram, each at its true level.
type tree struct {
	labels
	classes *class
	root    edge
	nodes   int32
	loose   []*edge                     // to be sifted
	changed map[int32]concepts.Decision // since the latest hypothesis
	history []stage

	// For [tree.audit], under a monotone target.
	unaudited []*node
	implied   map[[2]int32]bool // pairs of which the first was seen to imply the second
}

func newTree(teacher teacher, o order) *tree {
	ones := teacher.domain.Fill(true)
	t := &tree{
		labels:  labels{teacher: teacher, order: o, examples: learners.NewCache(teacher.oracle)},
		classes: &class{test: ones},
		nodes:   concepts.FirstDecision,
		implied: map[[2]int32]bool{},
		changed: map[int32]concepts.Decision{},
	}
	for id := range t.nodes {
		leaf := &class{parent: t.classes}
		t.classes.kids[id], leaf.node = leaf, &node{id: id, access: ones, class: leaf}
	}
	t.h, _ = concepts.NewDiagram(o, nil, 0) // an order lists each variable once
	t.history = []stage{{0, t.h}}
	t.root.class, t.loose = t.classes, []*edge{&t.root}
	return t
}

// A stage is a hypothesis, and what had been spent when it was made.
type stage struct {
	spent int
	h     *concepts.Diagram
}

// stageGap spaces the stages that are kept: each has cost 1/stageGap more than the last.
const stageGap = 32

// learnUntil goes on until so much has been spent in all, and returns the hypothesis
// of that time. A yes ends it with the error [solved].
func (t *tree) learnUntil(spent int) (*concepts.Diagram, error) {
	for t.err == nil && t.history[len(t.history)-1].spent < spent {
		if len(t.unaudited) > 0 {
			t.audit()
		} else {
			t.guess()
		}
		if last := t.history[len(t.history)-1]; t.spent >= min(spent, last.spent+last.spent/stageGap) {
			t.publish()
			t.history = append(t.history, stage{t.spent, t.h})
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	return t.history[sort.Search(len(t.history), func(i int) bool { return t.history[i].spent >= spent })].h, nil
}

// publish makes a hypothesis of the nodes.
func (t *tree) publish() {
	if t.err != nil {
		return
	}
	t.h, t.err = t.h.With(t.changed, t.root.to.id)
	clear(t.changed)
}

// guess asks one equivalence query, and mends the nodes at its counterexample.
func (t *tree) guess() {
	t.close()
	t.publish()
	if t.err != nil {
		return
	}
	t.spent += t.price
	x, equal, err := t.oracle.Guess(t.ctx, t.h)
	switch {
	case err != nil:
		t.err = err
	case equal:
		t.err = solved{t.h}
	default:
		t.overrule(x, !t.h.Eval(x))
		t.mend(&t.root, t.order.word(x))
	}
}

// mend adds nodes until the path from an edge gives z the value of that edge's function.
func (t *tree) mend(e *edge, z word) {
	label := t.at(e.prefix, z)
	for t.err == nil && e.to.eval(z) != label {
		x := z
		if t.monotone {
			x = t.push(e.to, z, label)
		}
		t.refine(e, x, label)
		t.close()
	}
}

// passes returns the value of a prefix's function at the test of c.
func (t *tree) passes(prefix word, c *class) bool { return t.label(join(prefix, c.test), &c.likely) }

// at returns the value of a prefix's function at z.
func (t *tree) at(prefix, z word) bool { return t.label(join(prefix, z), new(*block)) }

// sift returns the node in whose class a prefix's function is, given that it is in c.
func (t *tree) sift(prefix word, c *class) *node {
	for c.node == nil {
		c = c.kids[bit(t.passes(prefix, c))]
	}
	return c.node
}

// close gives every loose edge a target. An edge cannot lead upwards: its function
// ignores that node's variable, so one word of the node's witness tells the two apart.
func (t *tree) close() {
	for len(t.loose) > 0 && t.err == nil {
		e := t.loose[0]
		to := t.sift(e.prefix, e.class)
		if to.level() < len(e.prefix) {
			if t.sift(e.prefix, t.classes) == to {
				t.split(to, e.prefix, to.witness[bit(!t.at(e.prefix, to.witness[0]))])
			} else { // a label that led it there has been overruled
				e.class = t.classes
			}
			continue
		}
		t.loose, to.in = t.loose[1:], append(to.in, e)
		moved := e.to != to
		e.to, e.class = to, to.class
		if u := e.from; moved && u != nil && u.out[0].to != nil && u.out[1].to != nil {
			t.changed[u.id] = concepts.Decision{Var: int32(t.order[u.level()]), Next: [2]int32{u.out[0].to.id, u.out[1].to.id}}
			if t.monotone {
				t.unaudited = append(t.unaudited, u)
			}
		}
	}
}

// refine mends an edge on the path of x from start, which ends in the wrong label.
//
// Follow x through the hypothesis, and at each node put its access prefix in the
// place of what has been read. The target's value starts as the label and ends as
// the opposite. Bisection finds an edge across which it changes (Rivest and Schapire).
func (t *tree) refine(start *edge, x word, label bool) {
	path := []*edge{start}
	for u := start.to; !u.constant(); u = u.next(x).to {
		path = append(path, u.next(x))
	}
	e := path[sort.Search(len(path)-1, func(i int) bool { return t.at(path[i].to.access, x) != label })]
	if t.sift(e.prefix, t.classes) == e.to {
		t.split(e.to, e.prefix, join(e.prefix, x))
	} else { // a label that led it there has been overruled
		e.to.in = slices.DeleteFunc(e.to.in, func(in *edge) bool { return in == e })
		t.loose, e.class = append(t.loose, e), t.classes
	}
}

// nodeCost is what a node counts in a tree's spending. Where most labels are inferred it takes
// time but few queries, and a poor order would be given up too late.
const nodeCost = 3

// split makes a node for a prefix that is in the class of old, but differs from
// it at the test.
func (t *tree) split(old *node, prefix, test word) {
	c, side := old.class, bit(t.at(prefix, test))
	u := &node{id: t.nodes, class: &class{parent: c}}
	t.nodes++
	t.spent += nodeCost
	u.class.node, old.class = u, &class{parent: c, node: old}
	c.test, c.node = test, nil
	c.kids[side], c.kids[1-side] = u.class, old.class

	t.place(u, join(prefix, test), len(prefix))
	u.out = [2]edge{{prefix: u.access + "0", from: u, class: t.classes}, {prefix: u.access + "1", from: u, class: t.classes}}
	t.loose = append(append(t.loose, old.in...), &u.out[0], &u.out[1])
	old.in = nil
	t.err = cmp.Or(t.err, t.ctx.Err())
}

// nearTests is how many of the tests above a new node are used in the first search for
// its level. That halves the cost of a priority encoder, whose tree of tests is deep, and
// changes that of fault trees by some 2%.
const nearTests = 6

// place finds the level of a new node, whose class has the first inside bits of w.
// All of w is a constant, and so outside. So some prefix of w is inside while the next is
// not, and the variable between matters.
func (t *tree) place(u *node, w word, inside int) {
	var above []*class
	for c := u.class; c.parent != nil; c = c.parent {
		above = append(above, c)
	}
	level := t.lastInside(above[:min(len(above), nearTests)], w, inside)
	if level > inside && t.missed(above, w[:level]) != nil {
		level = t.lastInside(above, w, inside)
	}
	u.access = w[:level]
	c := t.missed(above, w[:level+1])
	u.witness[bit(c.side())], u.witness[bit(!c.side())] = join(u.access, c.parent.test), join(w[:level+1], c.parent.test)
	if v := t.order[level]; t.pivots[v] == "" {
		t.pivots[v] = t.order.point(u.witness[0])
	}
}

// missed returns the first of the classes whose last test a prefix's function fails, or nil.
func (t *tree) missed(classes []*class, prefix word) *class {
	for _, c := range classes {
		if t.passes(prefix, c.parent) != c.side() {
			return c
		}
	}
	return nil
}

// lastInside gallops and then bisects, from a length at which a prefix of w misses none of
// the classes. It returns another such, after which one is missed or w ends.
func (t *tree) lastInside(classes []*class, w word, inside int) int {
	outside := func(length int) bool { return t.missed(classes, w[:length]) != nil }
	step := 1
	for inside+step < len(w) && !outside(inside+step) {
		inside, step = inside+step, 2*step
	}
	open := min(step, len(w)-inside) - 1
	return inside + sort.Search(open, func(i int) bool { return outside(inside + 1 + i) })
}

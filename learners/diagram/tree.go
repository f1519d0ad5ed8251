package diagram

import (
	"cmp"
	"slices"
	"sort"

	"github.com/fallible/fallible/concepts"
)

// A class is a node of the discrimination tree. An inner one parts functions by
// their value at its test, and a leaf holds one node of the hypothesis.
type class struct {
	parent *class
	test   word
	asked  bounds // of the words that end like the test
	kids   [2]*class
	node   *node
}

// side returns the value that the functions in c have at its parent's test.
func (c *class) side() bool { return c == c.parent.kids[1] }

// A node of the hypothesis stands for the function of its access prefix, whose
// length is the node's level.
type node struct {
	id     int32
	access prefix
	// witness has, by value, a word at which the function has it. The two differ
	// at the node's level alone.
	witness [2]word

	class *class
	out   [2]edge
	in    []*edge
}

func (u *node) level() int     { return u.access.length }
func (u *node) constant() bool { return u.id < concepts.FirstDecision }

// An edge leads to the node in whose class the function of its prefix is.
type edge struct {
	prefix
	from, to *node // from is nil for the edge into the root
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
}

func newTree(teacher teacher, o order) *tree {
	t := &tree{
		labels:  labels{teacher: teacher, order: o, known: map[word]bool{}, examples: map[word]bool{}},
		classes: &class{test: o.word(teacher.domain.Fill(true))},
		nodes:   concepts.FirstDecision,
		changed: map[int32]concepts.Decision{},
	}
	for id := range t.nodes {
		leaf := &class{parent: t.classes}
		t.classes.kids[id], leaf.node = leaf, &node{id: id, access: prefix{length: len(o)}, class: leaf}
	}
	t.h, _ = concepts.NewDiagram(o, nil, 0) // an order lists each variable once
	t.history = []stage{{0, t.h}}
	t.root.word, t.loose = t.classes.test, []*edge{&t.root}
	return t
}

// A stage is a hypothesis, and what had been spent when it was proposed.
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
		t.guess()
		if last := t.history[len(t.history)-1]; t.spent >= min(spent, last.spent+last.spent/stageGap) {
			t.history = append(t.history, stage{t.spent, t.h})
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	return t.history[sort.Search(len(t.history), func(i int) bool { return t.history[i].spent >= spent })].h, nil
}

// guess asks one equivalence query. If that has a counterexample, it adds nodes until
// the next hypothesis is right there.
func (t *tree) guess() {
	if t.close(); t.err != nil {
		return
	}
	if t.h, t.err = t.h.With(t.changed, t.root.to.id); t.err != nil {
		return
	}
	clear(t.changed)
	t.spent += t.price
	x, equal, err := t.oracle.Guess(t.ctx, t.h)
	if equal {
		err = solved{t.h}
	}
	if t.err = err; err != nil {
		return
	}
	w, label := t.order.word(x), !t.h.Eval(x)
	t.overrule(w, label)
	for t.err == nil && t.refine(w, label) {
		t.close()
	}
}

// passes returns the value of a prefix's function at the test of c.
func (t *tree) passes(p prefix, c *class) bool { return t.label(p.then(c.test), &c.asked) }

// at returns the value of a prefix's function at z.
func (t *tree) at(p prefix, z word) bool { return t.label(p.then(z), new(bounds)) }

// sift returns the node in whose class a prefix's function is.
func (t *tree) sift(p prefix) *node {
	c := t.classes
	for c.node == nil {
		c = c.kids[bit(t.passes(p, c))]
	}
	return c.node
}

// close gives every loose edge a target. An edge cannot lead upwards: its function
// ignores that node's variable, so one word of the node's witness tells the two apart.
func (t *tree) close() {
	for len(t.loose) > 0 && t.err == nil {
		e := t.loose[0]
		to := t.sift(e.prefix)
		if to.level() < e.length {
			t.split(to, e.prefix, to.witness[bit(!t.at(e.prefix, to.witness[0]))])
			continue
		}
		t.loose, to.in = t.loose[1:], append(to.in, e)
		moved := e.to != to
		e.to = to
		if u := e.from; moved && u != nil && u.out[0].to != nil && u.out[1].to != nil {
			t.changed[u.id] = concepts.Decision{Var: int32(t.order[u.level()]), Next: [2]int32{u.out[0].to.id, u.out[1].to.id}}
		}
	}
}

// refine reports whether the nodes give x the wrong label, and if so mends an edge.
//
// Follow x through the hypothesis, and at each node put its access prefix in the
// place of what has been read. The target's value starts as the label and ends as
// the opposite. Bisection finds an edge across which it changes (Rivest and Schapire).
func (t *tree) refine(x word, label bool) bool {
	path, u := []*edge{&t.root}, t.root.to
	for !u.constant() {
		path = append(path, &u.out[x.bit(u.level())])
		u = path[len(path)-1].to
	}
	if u.id == int32(bit(label)) {
		return false
	}
	path = slices.DeleteFunc(path, func(e *edge) bool { return !e.to.constant() && e.then(x) == e.to.access.then(x) })
	e := path[sort.Search(len(path)-1, func(i int) bool { return t.at(path[i].to.access, x) != label })]
	if t.sift(e.prefix) != e.to { // a counterexample has overruled a label that led it there
		e.to.in = slices.DeleteFunc(e.to.in, func(in *edge) bool { return in == e })
		t.loose = append(t.loose, e)
		return true
	}
	// Under a monotone target, all ones and all zeros are the only tests that the
	// constants need. The first is at the root, and this brings in the second.
	if zeros := t.order.word(t.domain.Fill(false)); t.infers() && e.to.id == 1 && !t.at(e.prefix, zeros) {
		x = zeros
	}
	t.split(e.to, e.prefix, e.then(x))
	return true
}

// split makes a node for a prefix that is in the class of old, but differs from
// it at the test.
func (t *tree) split(old *node, p prefix, test word) {
	c, side := old.class, bit(t.at(p, test))
	u := &node{id: t.nodes, class: &class{parent: c}}
	t.nodes++
	u.class.node, old.class = u, &class{parent: c, node: old}
	c.test, c.node = test, nil
	c.kids[side], c.kids[1-side] = u.class, old.class

	t.place(u, p.then(test), p.length)
	for b := range byte(2) {
		u.out[b] = edge{prefix: prefix{u.access.with(u.level(), b), u.level() + 1}, from: u}
	}
	t.loose = append(append(t.loose, old.in...), &u.out[0], &u.out[1])
	old.in = nil
	t.err = cmp.Or(t.err, t.ctx.Err())
}

// nearTests is how many of the tests above a new node are used in the first search for
// its level. That halves the cost of a priority encoder, whose tree of tests is deep, and
// changes that of fault trees by 2% at most.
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
	if t.missed(above, prefix{w, level}) != nil {
		level = t.lastInside(above, w, inside)
	}
	u.access = prefix{w, level}
	c := t.missed(above, prefix{w, level + 1})
	u.witness[bit(c.side())], u.witness[bit(!c.side())] = c.parent.test, c.parent.test.with(level, w.bit(level))
	if v := t.order[level]; t.pivots[v] == "" {
		t.pivots[v] = t.order.point(u.access.then(u.witness[0]))
	}
}

// missed returns the first of the classes whose last test a prefix's function fails, or nil.
func (t *tree) missed(classes []*class, p prefix) *class {
	for _, c := range classes {
		if t.passes(p, c.parent) != c.side() {
			return c
		}
	}
	return nil
}

// lastInside gallops and then bisects, from a length at which a prefix of w misses none of
// the classes. It returns another such, after which one is missed or w ends.
func (t *tree) lastInside(classes []*class, w word, inside int) int {
	outside := func(length int) bool { return t.missed(classes, prefix{w, length}) != nil }
	step := 1
	for inside+step < len(t.order) && !outside(inside+step) {
		inside, step = inside+step, 2*step
	}
	open := min(step, len(t.order)-inside) - 1
	return inside + sort.Search(open, func(i int) bool { return outside(inside + 1 + i) })
}

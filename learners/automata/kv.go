package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// KV is the learner of Kearns and Vazirani (1994, chapter 8), with Rivest and
// Schapire's bisection in place of their scan of a counterexample. The states
// are the leaves of a tree of suffixes, and a transition is asked only about the
// suffixes on its way down.
//
// It needs honest answers, and asks at most n equivalence queries and
// O(knd + n log m) membership queries, where the tree's depth d is at most n.
var KV = declare("kv", "DFA, by a discrimination tree (Kearns and Vazirani)", 0, onePerState,
	func(ctx context.Context, m *machine, _ concepts.Rules) (concepts.Concept, error) {
		return learn(ctx, m, newTree(m))
	})

// A tree is a discrimination tree, whose root has the empty suffix.
type tree struct {
	*machine
	root    *node
	leaves  []*node // by state
	sifting []sift
}

// A node is a leaf, or sends a word on by its label when followed by the suffix.
type node struct {
	suffix   word
	children [2]*node

	leaf     bool
	state    int
	incoming []transition
}

// child returns the place of the child for a label.
func (n *node) child(label bool) **node {
	if label {
		return &n.children[1]
	}
	return &n.children[0]
}

// A sift is a transition on its way down the tree.
type sift struct {
	transition
	at *node
}

func newTree(m *machine) *tree {
	d := &tree{machine: m, root: &node{}}
	d.plant(d.root, 0)
	return d
}

// plant gives the new state q a leaf, and starts its transitions at the root.
func (d *tree) plant(parent *node, q int) {
	d.leaves = append(d.leaves, &node{leaf: true, state: q})
	*parent.child(d.labels[d.access[q]+parent.suffix]) = d.leaves[q]
	for a := range d.letters {
		d.sifting = append(d.sifting, sift{transition{q, a}, d.root})
	}
}

// separate splits the leaf that t went to. What went there must sift further.
func (d *tree) separate(_ context.Context, t transition, suffix word) error {
	q := d.target(t)
	fork := d.leaves[q]
	for _, other := range fork.incoming {
		if other != t {
			d.sifting = append(d.sifting, sift{other, fork})
		}
	}
	d.leaves[q] = &node{leaf: true, state: q}
	*fork = node{suffix: suffix}
	*fork.child(d.labels[d.access[q]+suffix]) = d.leaves[q]
	d.plant(fork, d.promote(t))
	return nil
}

// close sifts all transitions at once.
func (d *tree) close(ctx context.Context) error {
	for len(d.sifting) > 0 {
		if err := d.descend(ctx); err != nil {
			return err
		}
	}
	return nil
}

// descend takes every transition that is sifting one step down, with one batch
// of queries.
func (d *tree) descend(ctx context.Context) error {
	sifting, words := d.sifting, make([]word, len(d.sifting))
	for i, s := range sifting {
		words[i] = d.access[s.from] + concepts.Letter(s.letter) + s.at.suffix
	}
	if err := d.ask(ctx, words...); err != nil {
		return err
	}
	d.sifting = nil
	for i, s := range sifting {
		switch child := *s.at.child(d.labels[words[i]]); {
		case child == nil: // the root has had only one label, or a leaf was evicted
			d.plant(s.at, d.promote(s.transition))
		case child.leaf:
			d.point(s.transition, child.state)
			child.incoming = append(child.incoming, s.transition)
		default:
			d.sifting = append(d.sifting, sift{s.transition, child})
		}
	}
	return nil
}

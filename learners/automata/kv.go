package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// KV is the learner of Kearns and Vazirani (1994, chapter 8), with Rivest and
// Schapire's bisection in place of their scan of a counterexample. The states
// are the leaves of a tree of suffixes, and a transition is asked only about the
// suffixes on its way down.
//
// It needs honest answers, and asks at most n equivalence queries and
// O(knd + n log m) membership queries, where the tree's depth d is at most n.
var KV = declare("kv", "DFA, by a discrimination tree (Kearns and Vazirani)",
	func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
		m, err := start(ctx, o, rules)
		if err != nil {
			return nil, err
		}
		d := &tree{machine: m, root: &node{children: map[bool]*node{}}}
		d.plant(d.root, 0)
		return learn(ctx, m, d)
	})

// A tree is a discrimination tree, whose root has the empty suffix.
type tree struct {
	*machine
	root    *node
	leaves  []*node // by state
	sifting []sift
}

// A node is a leaf if it has no children.
type node struct {
	suffix   word
	children map[bool]*node // by the label of a word followed by the suffix

	state    int
	incoming []transition
}

// A sift is a transition on its way down the tree.
type sift struct {
	transition
	at *node
}

// plant gives the new state q a leaf, and starts its transitions at the root.
func (d *tree) plant(parent *node, q int) {
	d.leaves = append(d.leaves, &node{state: q})
	parent.children[d.labels[d.access[q]+parent.suffix]] = d.leaves[q]
	for _, t := range d.leaving(q) {
		d.sifting = append(d.sifting, sift{t, d.root})
	}
}

// separate splits the leaf that t went to. What went there must sift further.
func (d *tree) separate(_ context.Context, t transition, suffix word) error {
	q := d.target(t)
	fork := d.leaves[q]
	for _, other := range fork.incoming {
		d.sifting = append(d.sifting, sift{other, fork})
	}
	d.leaves[q] = &node{state: q}
	*fork = node{suffix: suffix, children: map[bool]*node{d.labels[d.access[q]+suffix]: d.leaves[q]}}
	d.plant(fork, d.promote(t))
	return nil
}

// close sifts all transitions at once, with one batch of queries for each step down.
func (d *tree) close(ctx context.Context) error {
	for len(d.sifting) > 0 {
		sifting, words := d.sifting, make([]word, len(d.sifting))
		for i, s := range sifting {
			words[i] = d.word(s.transition) + s.at.suffix
		}
		if err := d.ask(ctx, words...); err != nil {
			return err
		}
		d.sifting = nil
		for i, s := range sifting {
			switch child := s.at.children[d.labels[words[i]]]; {
			case child == nil: // only the root can lack a child
				d.plant(s.at, d.promote(s.transition))
			case child.children == nil:
				d.point(s.transition, child.state)
				child.incoming = append(child.incoming, s.transition)
			default:
				d.sifting = append(d.sifting, sift{s.transition, child})
			}
		}
	}
	return nil
}

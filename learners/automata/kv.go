package automata

import "context"

// KV is the learner of Kearns and Vazirani (1994, chapter 8), with Rivest and
// Schapire's bisection in place of their scan of a counterexample. The states
// are the leaves of a tree of suffixes, and a transition is asked only about the
// suffixes on its way down.
//
// It needs honest answers, and asks at most n equivalence queries and
// O(knd + n log m) membership queries, where the tree's depth d is at most n.
var KV = classic("kv", "automata, by a discrimination tree (Kearns and Vazirani)", func(m *machine) classifier {
	d := &discriminationTree{machine: m, root: &fork{}}
	d.plant(d.root, m.start())
	return d
})

// A discriminationTree has the empty suffix at its root.
type discriminationTree struct {
	*machine
	root    *fork
	leaves  []*fork // by state
	sifting []sift
}

// A fork sends a word on by its output when followed by the suffix. A leaf has a
// state instead.
type fork struct {
	suffix   word
	children map[output]*fork

	state    *state
	incoming []*transition
}

// A sift is a transition on its way down the tree.
type sift struct {
	*transition
	at *fork
}

// hang gives q a leaf below the parent.
func (d *discriminationTree) hang(parent *fork, q *state) *fork {
	if parent.children == nil {
		parent.children = map[output]*fork{}
	}
	leaf := &fork{state: q}
	parent.children[d.cell(q.node, parent.suffix)] = leaf
	return leaf
}

// plant gives the new state q a leaf, and starts its transitions at the root.
func (d *discriminationTree) plant(parent *fork, q *state) {
	d.leaves = append(d.leaves, d.hang(parent, q))
	for a := range q.transitions {
		d.sifting = append(d.sifting, sift{&q.transitions[a], d.root})
	}
}

// separate splits the leaf that the jump went to. What went there must sift further.
func (d *discriminationTree) separate(j jump) {
	old := j.to
	split := d.leaves[old.number]
	for _, t := range split.incoming {
		if t != j.transition {
			d.sifting = append(d.sifting, sift{t, split})
		}
	}
	*split = fork{suffix: j.suffix}
	d.leaves[old.number] = d.hang(split, old)
	d.plant(split, d.promote(j.transition))
}

// close sifts all transitions at once.
func (d *discriminationTree) close(ctx context.Context) error {
	for len(d.sifting) > 0 {
		if err := d.descend(ctx); err != nil {
			return err
		}
	}
	return nil
}

// descend takes every transition that is sifting one step down, with one batch
// of queries.
func (d *discriminationTree) descend(ctx context.Context) error {
	sifting, words := d.sifting, make([]word, len(d.sifting))
	for i, s := range sifting {
		words[i] = s.word() + s.at.suffix
	}
	if err := d.ask(ctx, words...); err != nil {
		return err
	}
	d.sifting = nil
	for _, s := range sifting {
		switch child := s.at.children[d.cell(s.node, s.at.suffix)]; {
		case child == nil: // no state has given this output here
			d.plant(s.at, d.promote(s.transition))
		case child.state != nil:
			d.point(s.transition, child.state)
			child.incoming = append(child.incoming, s.transition)
		default:
			d.sifting = append(d.sifting, sift{s.transition, child})
		}
	}
	return nil
}

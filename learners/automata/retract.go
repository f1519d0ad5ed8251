package automata

import (
	"cmp"
	"slices"
)

// retract flips the label of w, which was a lie, and takes back what rested on it.
//
// Follow w along access words. A state on the way is suspect if the rest of w
// is a suffix on the way to its leaf: it may be no new state at all. The first
// transition that leaves the access words may have gone astray.
func (g *gambler) retract(w word) {
	for q, i := 0, 0; ; i++ {
		if g.evict(q, w[i:]) && g.demote(q) {
			break
		} else if i == len(w) {
			g.own(q).Accepting = !g.labels[w]
			break
		}
		t := transition{q, int(w[i])}
		if q = g.target(t); g.parents[q] != t {
			g.resift(t)
			break
		}
	}
	g.labels[w] = !g.labels[w]
}

// evict removes the leaf of state q, if the suffix is on the way to it. The
// state stays in the machine, but nothing more is sifted to it.
func (g *gambler) evict(q int, suffix word) bool {
	above, place, rests := &g.root, &g.root, false
	for n := *place; n != nil && !n.leaf; n = *place {
		above, place, rests = place, n.child(g.labels[g.access[q]+n.suffix]), rests || n.suffix == suffix
	}
	leaf := g.leaves[q]
	if !rests || *place != leaf {
		return false
	}
	for _, t := range leaf.incoming {
		g.sifting = append(g.sifting, sift{t, g.root})
	}
	*place, leaf.incoming = nil, nil
	if above != &g.root {
		g.bypass(above)
	}
	return true
}

// bypass takes out a fork that has lost a child. It would cost every transition
// that passes it a query, and decide nothing.
func (g *gambler) bypass(place **node) {
	fork := *place
	*place = cmp.Or(fork.children[0], fork.children[1])
	for _, b := range slices.Clone(g.bets) {
		if b.at == fork {
			g.resift(b.transition)
		}
	}
	for i, s := range g.sifting {
		if s.at == fork {
			g.sifting[i].at = g.root
		}
	}
}

// demote makes an evicted state unreachable, unless others are reached through it.
func (g *gambler) demote(q int) bool {
	if q == 0 || slices.ContainsFunc(g.parents, func(t transition) bool { return t.from == q }) {
		return false
	}
	for a := range g.letters {
		g.forget(transition{q, a})
	}
	g.resift(g.parents[q])
	g.parents[q] = nowhere
	return true
}

// resift starts t at the root again. Labels that are known cost nothing.
func (g *gambler) resift(t transition) {
	g.forget(t)
	g.sifting = append(g.sifting, sift{t, g.root})
}

// forget takes t out of the tree and the bets.
func (g *gambler) forget(t transition) {
	leaf := g.leaves[g.target(t)]
	leaf.incoming = slices.DeleteFunc(leaf.incoming, func(u transition) bool { return u == t })
	g.bets = slices.DeleteFunc(g.bets, func(b bet) bool { return b.transition == t })
	g.sifting = slices.DeleteFunc(g.sifting, func(s sift) bool { return s.transition == t })
}

package automata

import (
	"context"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// Hunch is [KV] with bets. An equivalence query checks all transitions at once,
// so a good guess at a transition's target saves the queries that would sift it.
// If a counterexample refutes the bet, the transition is sifted after all, and
// is never bet on again. It bets on two things:
//
//   - Letters commute: u·b·a goes where u·a·b goes. That is common where a system
//     has independent parts, or ignores an input.
//   - One step above two leaves, a transition goes to the older state.
//
// What it has seen decides whether a bet pays: see [gambler.regret].
//
// It needs honest answers. A bet never adds a state, so it asks at most n + kn
// equivalence queries and O(knd + kn log m) membership queries.
var Hunch = declare("hunch", "DFA, by a discrimination tree and bets on transitions",
	func(n, k int) int { return n + k*n },
	func(m *machine, rules concepts.Rules) classifier {
		return &gambler{tree: newTree(m), price: rules.Price, lost: map[transition]bool{}}
	})

// A gambler takes transitions out of a tree's sifting for as long as it can
// guess their targets.
type gambler struct {
	*tree
	price int
	bets  []bet // the oldest first, since one may lean on earlier ones
	lost  map[transition]bool

	// How often commuting letters foretold a transition's own label, and how
	// often they did not or were refuted later.
	hits, misses int
}

// A bet is a sift that has paused.
type bet struct {
	sift
	commuting bool // or else on the older state
}

// A regret below this is no reason to hold back a bet.
const negligible = 0.25

// regret estimates the cost of losing a bet: an equivalence query and the
// tracing of its counterexample, less the label that comes with it. It is near 0
// if such queries are cheap and their counterexamples short.
func (g *gambler) regret() float64 {
	return float64(g.price-1) + float64(g.probes+1)/float64(g.blames+1)
}

// separate sifts t if its target was a bet, and otherwise adds a state.
func (g *gambler) separate(t transition, suffix word) {
	i := slices.IndexFunc(g.bets, func(b bet) bool { return b.transition == t })
	if i < 0 {
		g.tree.separate(t, suffix)
		return
	}
	if g.bets[i].commuting {
		g.misses++
	}
	g.lost[t], g.sifting = true, append(g.sifting, g.bets[i].sift)
	g.bets = slices.Delete(g.bets, i, i+1)
}

// close sifts what it will not bet on.
func (g *gambler) close(ctx context.Context) error {
	for len(g.sifting) > 0 {
		g.sifting = slices.DeleteFunc(g.sifting, g.place)
		if err := g.descend(ctx); err != nil {
			return err
		}
		if len(g.sifting) == 0 {
			g.review()
		}
	}
	return nil
}

// place bets on s if that should pay. Every transition is first asked for its
// own label, at the root, and that tests the hunch of commuting letters for free.
func (g *gambler) place(s sift) bool {
	if s.at == g.root || g.lost[s.transition] {
		return false
	}
	if _, applies := g.commuted(s); applies {
		q, fits := g.foretell(bet{s, true})
		if !fits {
			g.misses++
		} else if g.hits++; g.trustsCommuting() {
			g.bets = append(g.bets, bet{s, true})
			g.point(s.transition, q)
			return true
		}
	}
	// After one letter, the counterexample to a lost bet is most often the very
	// query that the bet skipped.
	q, applies := older(s.at)
	if !applies || len(s.at.suffix) > 1 || g.regret() > negligible {
		return false
	}
	g.bets = append(g.bets, bet{s, false})
	g.point(s.transition, q)
	return true
}

// trustsCommuting weighs the regret against the log n queries that a won bet
// saves. For each wrong label foretold, about one more was right by chance.
func (g *gambler) trustsCommuting() bool {
	saving, regret := math.Log2(float64(len(g.states))), g.regret()
	return regret <= negligible || float64(g.misses+1)*(regret+saving) < float64(g.hits)*saving
}

// review follows the machine's changes, and resumes the sifts whose bets have
// lost their grounds.
func (g *gambler) review() {
	g.bets = slices.DeleteFunc(g.bets, func(b bet) bool {
		q, fits := g.foretell(b)
		if fits {
			g.point(b.transition, q)
		} else {
			g.sifting = append(g.sifting, b.sift)
		}
		return !fits
	})
}

// foretell returns the state that b is a bet on, if there is one that fits.
func (g *gambler) foretell(b bet) (q int, fits bool) {
	if !b.commuting {
		return older(b.at)
	}
	q, applies := g.commuted(b.sift)
	return q, applies && g.alike(b.sift, q)
}

// commuted returns where u·a·b goes, for the transition u·b·a just below the
// root. It applies if u·a is like the transition, and leads to an older state
// than u·b, so that no two bets lean on each other.
func (g *gambler) commuted(s sift) (q int, applies bool) {
	if s.from == 0 {
		return 0, false
	}
	ub := g.parents[s.from]
	ua := g.target(transition{ub.from, s.letter})
	return g.target(transition{ua, ub.letter}), ua < s.from && g.alike(s, ua)
}

// alike reports whether s is just below the root, on the side of state q.
func (g *gambler) alike(s sift, q int) bool { return s.at == *g.root.child(g.states[q].Accepting) }

// older returns the older of the two states below n, if there are only two.
func older(n *node) (q int, applies bool) {
	no, yes := n.children[0], n.children[1]
	return min(no.state, yes.state), no.leaf && yes.leaf
}

package automata

import (
	"context"
	"math"
	"slices"
)

// A gambler takes transitions out of a tree's sifting for as long as it can
// guess their targets.
type gambler struct {
	*tree
	price int   // of an equivalence query
	wary  bool  // labels may be lies
	bets  []bet // by the state that they leave, since one may lean on those of older states
	lost  map[transition]bool
	sink  int // the state to which most transitions went when it was split, or 0

	// How often commuting letters foretold a transition's own label, and how
	// often they did not or were refuted later.
	hits, misses int
}

// A bet is a sift that has paused.
type bet struct {
	sift
	on hunch
}

type hunch int

const (
	// commuting says that u·b·a goes where u·a·b goes.
	commuting hunch = iota
	// seniority says that one step above two leaves, the older state is right.
	seniority
	// looping says that a transition stays in its state. It is a poor guess, but
	// lets an equivalence query catch a lie before the lie is sifted.
	looping
	// sinking says that a transition with the sink's label goes there. A lie that
	// puts a false state beside the sink would else cost most transitions a query.
	sinking
)

// regret estimates the cost of losing a bet: an equivalence query and the
// tracing of its counterexample, less the label that comes with it. It is near 0
// if such queries are cheap and their counterexamples short.
func (g *gambler) regret() float64 {
	return float64(g.price-1) + float64(g.probes+1)/float64(g.blames+1)
}

// carefree reports whether even a poor bet pays, as losing it costs next to
// nothing. It does take the teacher's time, so there are only a few for each state.
func (g *gambler) carefree() bool {
	const negligible, stake = 0.25, 8
	return g.regret() <= negligible && len(g.bets)+len(g.lost) < stake*len(g.states)
}

// separate sifts t if its target was a bet, and otherwise adds a state.
func (g *gambler) separate(ctx context.Context, t transition, suffix word) error {
	i := slices.IndexFunc(g.bets, func(b bet) bool { return b.transition == t })
	if i < 0 {
		if q := g.target(t); g.wary && g.drains(q) {
			g.sink = q
		}
		suffix, err := g.shorten(ctx, t, suffix)
		if err != nil {
			return err
		}
		return g.tree.separate(ctx, t, suffix)
	}
	if g.bets[i].on == commuting {
		g.misses++
	}
	g.lost[t], g.sifting = true, append(g.sifting, g.bets[i].sift)
	g.bets = slices.Delete(g.bets, i, i+1)
	return nil
}

// drains reports whether q is a sink: most transitions go there, and nearly all
// of its own.
func (g *gambler) drains(q int) bool {
	in, loops := g.leaves[q].incoming, 0
	for _, to := range g.states[q].Next {
		if int(to) == q {
			loops++
		}
	}
	return 2*len(in) > g.letters*len(g.states) && 5*loops > 4*g.letters
}

// close sifts what it will not bet on.
func (g *gambler) close(ctx context.Context) error {
	for {
		for len(g.sifting) > 0 {
			g.sifting = slices.DeleteFunc(g.sifting, g.place)
			if err := g.descend(ctx); err != nil {
				return err
			}
		}
		if g.bets = slices.DeleteFunc(g.bets, g.lapses); len(g.sifting) == 0 {
			return nil
		}
	}
}

// place bets on s if that should pay.
func (g *gambler) place(s sift) bool {
	on, pays := g.choose(s)
	if pays {
		i, _ := slices.BinarySearchFunc(g.bets, s.from+1, func(b bet, from int) int { return b.from - from })
		g.bets = slices.Insert(g.bets, i, bet{s, on})
		q, _ := g.foretell(g.bets[i])
		g.point(s.transition, q)
	}
	return pays
}

// choose picks a bet. Every transition is first asked for its own label, at the
// root, and that tests the hunch of commuting letters for free.
func (g *gambler) choose(s sift) (on hunch, pays bool) {
	if s.at == g.root || g.lost[s.transition] {
		return 0, false
	}
	if g.trustsSink() && g.labels[g.word(s.transition)] == g.states[g.sink].Accepting {
		return sinking, true
	}
	if q, applies := g.commuted(s); applies && !g.alike(s, q) {
		g.misses++
	} else if applies {
		if g.hits++; g.trustsCommuting() {
			return commuting, true
		}
	}
	if !g.carefree() {
		return 0, false
	}
	// Where the other label belongs to one state alone, such as a sink, most
	// transitions go there, and so most lies end up on this side.
	if other := *g.root.child(!g.states[s.from].Accepting); g.wary && other != nil && other.leaf && g.alike(s, s.from) {
		return looping, true
	}
	// After one letter, the counterexample to a lost bet is most often the very
	// query that the bet skipped.
	_, applies := older(s.at)
	return seniority, applies && len(s.at.suffix) <= 1
}

// trustsCommuting weighs the regret against the log n queries that a won bet
// saves. For each wrong label foretold, about one more was right by chance.
func (g *gambler) trustsCommuting() bool {
	saving := math.Log2(float64(len(g.states)))
	return g.carefree() || float64(g.misses+2)*(g.regret()+saving) < float64(g.hits)*saving
}

// trustsSink reports whether there is a sink, and bets on it are seldom lost and
// cheap to lose. A long counterexample is dear to trace, and draws long lies.
func (g *gambler) trustsSink() bool {
	const long = 32
	return g.sink > 0 && len(g.lost)*max(1, g.price) < len(g.states) && g.traced < long*g.blames
}

// lapses makes b follow the machine's changes, or resumes its sift if it has
// lost its grounds.
func (g *gambler) lapses(b bet) bool {
	q, fits := g.foretell(b)
	if fits {
		g.point(b.transition, q)
	} else {
		g.sifting = append(g.sifting, b.sift)
	}
	return !fits
}

// foretell returns the state that b is a bet on, if there is one that fits.
func (g *gambler) foretell(b bet) (q int, fits bool) {
	switch b.on {
	case seniority:
		return older(b.at)
	case sinking:
		return g.sink, true
	case looping:
		return b.from, true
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

// older returns the older of the two states below n, if there are just two.
func older(n *node) (q int, applies bool) {
	no, yes := n.children[0], n.children[1]
	if no == nil || yes == nil {
		return 0, false
	}
	return min(no.state, yes.state), no.leaf && yes.leaf
}

package equiv

import (
	"cmp"
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
)

// maxPairs bounds a pairing, at about 80 bytes a pair. Half way there it starts
// afresh, because most pairs belong to past hypotheses.
const maxPairs = 1 << 21

// A pairing searches the product of two diagrams in one order, a hypothesis and a
// goal, for a point where the goal holds and the hypothesis lacks a value.
//
// Invariant: if a pair is marked empty, so are its successors under the present
// hypothesis. When a node gets new edges only its own pairs are proved again, and
// those above them lose their marks only if that fails.
type pairing struct {
	table *dd.Functions
	h     *concepts.Diagram
	right int32 // the constant of h that has the value

	pairs  []pair
	known  map[[2]int32]int32 // by node and goal
	latest []int32            // by node: the last pair that tests its variable
	links  []link

	// The search in progress.
	ctx    context.Context
	err    error
	search int32
	demand cube // nil if no earlier failure holds
	point  []byte
	// since has, by variable, the last search whose failures no longer hold at the
	// pairs that test it.
	since []int32
	// narrow says that the demand fixes a variable.
	narrow bool
	// The hypothesis and the goal, each on its own.
	wrong, wanted factor
}

// The pairs that have no successors. Being 0, unknown also ends each list.
const (
	unknown   = iota
	agreed    // has no point
	disagreed // has every point
)

// A pair is a node of the hypothesis and one of the goal, which one prefix reaches.
type pair struct {
	node     int32
	goal     dd.Ref
	variable int32    // the first that either tests
	next     [2]int32 // by its value
	sibling  int32    // the pair before it that tests the variable of the same node
	parents  int32    // the last link to a pair that leads here, or once did
	failed   int32    // the last search that found no point of its demand here
	empty    bool     // proved, whatever the demand
}

type link struct{ pair, previous int32 }

// find returns a point of demand at which the goal holds and h lacks the value.
// Where it has the choice, it follows the hint.
func (w *pairing) find(ctx context.Context, table *dd.Functions, h *concepts.Diagram, value bool, goal dd.Ref, demand cube, hint concepts.Point) (concepts.Point, bool, error) {
	if w.err != nil {
		w.demand = nil // the last search failed where it was cut short
	}
	w.ctx, w.err = ctx, nil
	followed := w.h == h || w.follow(h)
	if !followed {
		*w = pairing{
			table: table, h: h, right: int32(index(value)), ctx: ctx,
			pairs: []pair{agreed: {empty: true}, disagreed: {}},
			known: map[[2]int32]int32{}, latest: make([]int32, h.Len()), links: make([]link, 1),
			since:  make([]int32, len(demand)),
			wrong:  factor{node: func(id int32) concepts.Decision { return w.h.Node(id) }, sought: int32(index(!value))},
			wanted: factor{node: table.Decision, sought: 1},
		}
	}
	w.start(demand, hint)
	found := w.visit(w.pair(h.Root(), goal))
	return concepts.Point(w.point), found && w.err == nil, w.err
}

// start begins a search. A pair that had no point of the last demand has none of this
// one, unless this one allows more at the pair's level or below. Choosing a
// counterexample takes a search for each variable, and so they share most of their work.
func (w *pairing) start(demand cube, hint concepts.Point) {
	w.search++
	wider := w.demand == nil
	for _, v := range slices.Backward(w.table.Order()) {
		wider = wider || w.demand[v] != free && w.demand[v] != demand[v]
		if wider {
			w.since[v] = w.search - 1
		}
	}
	w.demand, w.point = append(w.demand[:0], demand...), demand.near(hint)
	w.narrow = slices.ContainsFunc(demand, func(b byte) bool { return b != free })
}

// follow takes in the next hypothesis, or reports that a fresh start is better.
func (w *pairing) follow(h *concepts.Diagram) bool {
	if w.h == nil || len(w.pairs) > maxPairs/2 || len(w.links) > 2*maxPairs {
		return false
	}
	changes, ok := h.Changes(w.h)
	if !ok {
		return false
	}
	w.h, w.latest = h, append(w.latest, make([]int32, h.Len()-w.h.Len())...)
	var doubted []int32
	for node := range changes {
		for i := w.latest[node]; i != unknown; i = w.pairs[i].sibling {
			w.pairs[i].next = [2]int32{unknown, unknown}
			if w.pairs[i].empty {
				doubted = append(doubted, i)
			}
		}
	}
	// The deepest go first, so that each proof rests on marks that are right.
	slices.SortFunc(doubted, func(i, j int32) int {
		return cmp.Or(cmp.Compare(h.Level(w.pairs[j].node), h.Level(w.pairs[i].node)), cmp.Compare(i, j))
	})
	everywhere := newCube(len(w.point))
	for _, i := range doubted {
		if w.pairs[i].empty {
			w.pairs[i].empty, w.demand = false, nil
			w.start(everywhere, concepts.Point(w.point))
			w.visit(i)
			if !w.pairs[i].empty {
				w.reopenAbove(i)
			}
		}
	}
	w.demand = nil
	return true
}

func (w *pairing) reopenAbove(i int32) {
	for l := w.pairs[i].parents; l != unknown; l = w.links[l].previous {
		if parent := &w.pairs[w.links[l].pair]; parent.empty && (parent.next[0] == i || parent.next[1] == i) {
			parent.empty = false
			w.reopenAbove(w.links[l].pair)
		}
	}
}

// pair returns the number of a pair, which it makes if it is new.
func (w *pairing) pair(node int32, goal dd.Ref) int32 {
	if node == w.right || goal == concepts.Low {
		return agreed
	} else if node < concepts.FirstDecision && goal == concepts.High {
		return disagreed
	}
	key := [2]int32{node, int32(goal)}
	i, ok := w.known[key]
	if ok {
		return i
	}
	i, level := int32(len(w.pairs)), w.level(node, goal)
	p := pair{node: node, goal: goal, variable: int32(w.table.Order()[level])}
	if level == w.h.Level(node) {
		p.sibling, w.latest[node] = w.latest[node], i
	}
	w.pairs, w.known[key] = append(w.pairs, p), i
	w.err = cmp.Or(w.err, w.ctx.Err())
	if len(w.pairs) > maxPairs {
		w.err = cmp.Or(w.err, dd.ErrTooLarge)
	}
	return i
}

func (w *pairing) level(node int32, goal dd.Ref) int32 {
	return min(w.h.Level(node), w.table.Level(goal))
}

// successor returns where pair i leads if its variable has the value bit.
func (w *pairing) successor(i int32, bit byte) int32 {
	p := w.pairs[i]
	if p.next[bit] != unknown {
		return p.next[bit]
	}
	level := w.level(p.node, p.goal)
	if level == w.h.Level(p.node) {
		p.node = w.h.Node(p.node).Next[bit]
	}
	var goals [2]dd.Ref
	goals[0], goals[1] = w.table.Split(p.goal, level)
	next := w.pair(p.node, goals[bit])
	if next > disagreed {
		w.links = append(w.links, link{i, w.pairs[next].parents})
		w.pairs[next].parents = int32(len(w.links) - 1)
	}
	w.pairs[i].next[bit] = next
	return next
}

// visit reports whether pair i has a point of the demand, and if so writes the
// way there into w.point. If it has no point at all, visit may mark it empty.
func (w *pairing) visit(i int32) bool {
	if i == disagreed {
		return true
	}
	v := w.pairs[i].variable
	if w.pairs[i].empty || w.pairs[i].failed > w.since[v] || w.err != nil {
		return false
	}
	if w.narrow && (!w.reaches(&w.wrong, w.pairs[i].node) || !w.reaches(&w.wanted, int32(w.pairs[i].goal))) {
		return false
	}
	first := w.point[v] & 1
	if w.visit(w.successor(i, first)) {
		return true
	}
	if w.demand[v] == free && w.visit(w.successor(i, 1-first)) {
		w.point[v] ^= 1
		return true
	}
	p := &w.pairs[i]
	p.failed, p.empty = w.search, w.pairs[p.next[0]].empty && w.pairs[p.next[1]].empty
	return false
}

// A factor is one of the two diagrams of a product. Where it alone has no point of the
// demand, none of the many pairs with that node need be visited.
type factor struct {
	node   func(id int32) concepts.Decision
	sought int32 // a constant
	// found has, by node, the last search that got from it to the constant, or the
	// negative of the last that could not.
	found []int32
}

// reaches reports whether a point of the demand leads from a node to what f seeks.
func (w *pairing) reaches(f *factor, id int32) bool {
	if id < concepts.FirstDecision {
		return id == f.sought
	}
	if missing := int(id) + 1 - len(f.found); missing > 0 {
		f.found = append(f.found, make([]int32, missing)...)
	}
	if f.found[id] == w.search {
		return true
	}
	n := f.node(id)
	if -f.found[id] > w.since[n.Var] {
		return false
	}
	demanded := w.demand[n.Var]
	reached := demanded != '1' && w.reaches(f, n.Next[0]) || demanded != '0' && w.reaches(f, n.Next[1])
	f.found[id] = -w.search
	if reached {
		f.found[id] = w.search
	}
	return reached
}

package equiv

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
)

// A prover says whether a hypothesis over assignments is wrong anywhere in a
// cube. It takes the hypothesis apart: a Branch into its cells, an And into the
// parts that could be false, a leaf into terms, its own or the target's. What
// it proves of these it keeps, and what is left goes to [prover.solve]. A
// Diagram it leaves whole, to [prover.walk].
type prover struct {
	n      int
	scope  *scope
	target *cell
	within *cell // nil for the whole domain
	root   cell

	// cover lists, by value, terms that hold just where the target has that value.
	cover [2]struct {
		terms       []concepts.Term
		tried, made bool
	}
	sat    *solver
	orders []*ordered // the latest first
	// earned counts the steps that building a diagram may take, and wasted those of
	// the last build that failed. See [prover.postpone].
	earned, wasted int

	// The search in progress. Once err is set, results mean nothing, and none
	// is recorded.
	ctx    context.Context
	err    error
	h      concepts.Concept
	era    int            // changes when the scope narrows, and is never 0
	path   cube           // of the cell being visited
	hint   concepts.Point // where a choice is free, stay near this
	in     cube           // room for [prover.solve]
	buffer concepts.Term  // likewise
	// checkpoints limits each search of the SAT solver.
	checkpoints int
}

func newProver(n int, target concepts.Concept, s *scope) *prover {
	p := &prover{n: n, scope: s, target: newCell(target), path: newCube(n)}
	p.hint = concepts.Point(p.path.fill(false))
	if s.within != nil {
		p.within = newCell(s.within)
	}
	return p
}

func (p *prover) begin(ctx context.Context, h concepts.Concept) {
	p.ctx, p.err, p.h, p.era = ctx, nil, h, 1+len(p.scope.ignore)
	if p.sat != nil && p.sat.bloated(p.size()) {
		p.sat = newSolver(p.n, p.sat.generation+1)
	}
}

// size measures all that the solver could be asked about now.
func (p *prover) size() int {
	size := p.h.Shape().Size + p.target.Shape().Size + p.n*p.era
	if p.within != nil {
		size += p.within.Shape().Size
	}
	return size
}

// working reports whether the search may go on.
func (p *prover) working() bool {
	if p.err == nil {
		p.err = p.ctx.Err()
	}
	return p.err == nil
}

// wrong reports whether h is wrong anywhere that the target has the value.
func (p *prover) wrong(value bool) bool {
	_, found := p.seek(value, nil)
	return found
}

// seek looks in demand, which may be nil, for a point near the hint at which the
// target has the value and h has not.
func (p *prover) seek(value bool, demand cube) (concepts.Point, bool) {
	if h, ok := p.h.(*concepts.Diagram); ok {
		if point, found, ok := p.walk(h, value, demand); ok {
			return point, found
		}
	}
	return p.dissect(value, demand)
}

// dissect is [prover.seek] by taking h apart. With no demand it gives no point.
func (p *prover) dissect(value bool, demand cube) (concepts.Point, bool) {
	p.root.follow(p.h)
	if demand == nil {
		return "", p.settle(&p.root, !value)
	}
	return p.search(&p.root, !value, demand)
}

// forced returns a cube that holds every point that [prover.wrong] speaks of,
// once that has been asked: the path down to where two cells have such points.
func (p *prover) forced(value bool) cube {
	in := newCube(p.n)
	if p.root.Concept != p.h {
		return in // a walk has answered
	}
	open := func(c *cell) bool { return c != nil && !c.side(!value).empty }
	for c := &p.root; ; {
		b, ok := c.Concept.(*concepts.Branch)
		if !ok || open(c.parts[0]) == open(c.parts[1]) {
			return in
		}
		one := open(c.parts[1])
		in.fix(concepts.Lit(b.Var(), one))
		c = c.parts[index(one)]
	}
}

// witness returns a point of demand at which h is wrong and the target has the
// value. It tries for one near hint.
func (p *prover) witness(value bool, demand cube, hint concepts.Point) (concepts.Point, bool) {
	p.hint = hint
	return p.seek(value, demand)
}

// settle reports whether a side of c has a point, and records the answer. It
// settles every cell below, so that later searches pass over the empty ones.
func (p *prover) settle(c *cell, value bool) bool {
	s := c.side(value)
	if s.empty || s.seen == p.era {
		return !s.empty
	}
	var point concepts.Point
	var found bool
	if splits(c, value) {
		p.visit(c, nil, func(part *cell) bool {
			if p.settle(part, value) {
				point, found = part.side(value).witness, true
			}
			return true
		})
	} else {
		point, found = p.searchLeaf(c, value, nil)
	}
	if p.err != nil {
		return false
	}
	s.empty, s.witness, s.seen = !found, point, p.era
	return found
}

// search returns a point that is both in a side of c and in demand.
func (p *prover) search(c *cell, value bool, demand cube) (point concepts.Point, found bool) {
	switch s := c.side(value); {
	case !p.settle(c, value):
		return "", false
	case demand.contains(s.witness):
		return s.witness, true
	case !splits(c, value):
		return p.searchLeaf(c, value, demand)
	}
	p.visit(c, demand, func(part *cell) bool {
		point, found = p.search(part, value, demand)
		return !found
	})
	return point, found
}

// splits reports whether a side of c is the union of that side of its parts.
func splits(c *cell, value bool) bool {
	switch c.Concept.(type) {
	case *concepts.Branch:
		return true
	case *concepts.And:
		return !value
	default:
		return false
	}
}

// visit calls do on the parts of c whose cubes are not empty and meet demand,
// which may be nil, until it returns false.
func (p *prover) visit(c *cell, demand cube, do func(*cell) bool) {
	b, branches := c.Concept.(*concepts.Branch)
	more := true
	for i := 0; i < len(c.parts) && more && p.working(); i++ {
		if !branches {
			more = do(c.part(i))
		} else if l := concepts.Lit(b.Var(), i == 1); p.path.allows(l) && (demand == nil || demand.allows(l)) {
			before := p.path[l.Var()]
			p.path.fix(l)
			more = do(c.part(i))
			p.path[l.Var()] = before
		}
	}
}

// manyPieces is the number of pieces from which it pays to ask first whether
// their goals can be met at all.
const manyPieces = 32

// searchLeaf looks through the pieces of a side, and drops the empty ones. A
// nil demand allows every point.
func (p *prover) searchLeaf(c *cell, value bool, demand cube) (concepts.Point, bool) {
	s, goals, demanded := c.side(value), p.list(c, value), demand.term(nil)
	if len(s.pieces) >= manyPieces && demand != nil {
		if _, ok := p.solve(goals, demanded); !ok {
			return "", false
		}
	}
	own, ownValue := termsOf(c.Concept)
	for i := len(s.pieces) - 1; i >= 0 && p.working(); i-- {
		k := &s.pieces[i]
		if demand != nil && !demand.meets(k.term) {
			continue
		}
		open := p.path.meets(k.term) && (own == nil || ownValue != value || own.Has(k.term))
		if open && (demand == nil || k.open != s.version+1) {
			var point concepts.Point
			point, open = p.solve(goals, k.term)
			if open {
				k.open = s.version + 1
				if demand.contains(point) {
					return point, true
				}
			}
		}
		if open {
			if point, ok := p.solve(goals, k.term, demanded); ok {
				return point, true
			}
		} else if last := len(s.pieces) - 1; p.err == nil {
			s.pieces[i], s.pieces = s.pieces[last], s.pieces[:last]
		}
	}
	return "", false
}

// list cuts a side of a leaf into pieces, unless that has been done, and
// returns what is still to be met inside a piece.
func (p *prover) list(c *cell, value bool) []goal {
	var goals []goal
	var terms func() []concepts.Term
	own, ownValue := termsOf(c.Concept)
	switch {
	case own != nil && ownValue == value:
		goals = addGoal(goals, p.target, !value)
		terms = func() []concepts.Term { return slices.Collect(own.Terms()) }
	case own != nil && p.covered(!value):
		goals = addGoal(goals, c, value)
		terms = func() []concepts.Term { return p.terms(!value) }
	default:
		goals = addGoal(addGoal(goals, p.target, !value), c, value)
		terms = func() []concepts.Term { return []concepts.Term{nil} }
	}
	if s := c.side(value); !s.listed && p.err == nil {
		for _, t := range terms() {
			s.pieces = append(s.pieces, piece{term: t})
		}
		s.listed = true
	}
	if p.within != nil {
		goals = addGoal(goals, p.within, true)
	}
	return goals
}

// terms returns terms that hold just where the target has the value, or nil if
// there is no short list of them.
func (p *prover) terms(value bool) []concepts.Term {
	p.covered(value)
	return p.cover[index(value)].terms
}

// maxListed bounds the minimal terms of a circuit that are worth listing, with
// their literals: a fault tree's 46,000 cut sets fit twice.
const maxListed = 1 << 20

// covered reports whether there is such a list, which may be empty.
func (p *prover) covered(value bool) bool {
	c := &p.cover[index(value)]
	if c.tried || p.err != nil {
		return c.made
	}
	if f, v := termsOf(p.target.Concept); f != nil && v == value {
		c.terms, c.made = slices.Collect(f.Terms()), true
	} else if circuit, ok := p.target.Concept.(*concepts.Circuit); ok && value {
		c.terms, c.made, p.err = dd.ListMinimalTerms(p.ctx, circuit, maxListed)
	} else {
		c.terms, c.made = paths(p.target.Concept, value, nil, nil)
	}
	c.tried = p.err == nil
	return c.made
}

// paths appends the paths that lead to the value in a decision tree. It reports
// false if c is no decision tree.
func paths(c concepts.Concept, value bool, path []concepts.Literal, terms []concepts.Term) ([]concepts.Term, bool) {
	switch c := c.(type) {
	case concepts.Const:
		if t, ok := concepts.NewTerm(path...); ok && bool(c) == value {
			terms = append(terms, t)
		}
		return terms, true
	case *concepts.Branch:
		if terms, ok := paths(c.Parts()[0], value, append(path, concepts.Lit(c.Var(), false)), terms); ok {
			return paths(c.Parts()[1], value, append(path, concepts.Lit(c.Var(), true)), terms)
		}
	default:
	}
	return nil, false
}

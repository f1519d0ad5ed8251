package equiv

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A product runs a hypothesis, the target and the scope side by side.
type product struct {
	letters int
	target  *concepts.Machine
	scope   *scope
	within  table // with a tree of the ignored words added
	start   int32 // of within
	ignored int   // how many of them
	root    branch

	ctx context.Context
	// Each search has these to itself. They are kept for their memory.
	queue   []visit
	assumed classes
}

// A branch is a place in the tree of the latest hypothesis, with what is known
// of the concept there. The prefix that leads to it never changes, and so
// neither do the states of the target and the scope at which it starts.
type branch struct {
	concept concepts.Concept
	entry   states
	parts   []*branch         // of a Prefix, by letter
	machine *concepts.Machine // of a leaf
	equal   classes           // of a leaf: states that are proved alike

	// The result of [product.first] at the entry, if known.
	known bool
	word  concepts.Point
	found bool
}

// A position is where a word has led. In a Prefix, h is 0.
type position struct {
	*branch
	states
}

// proved reports whether it is known that no word leads from p into the difference.
func (p position) proved() bool {
	return p.known && p.entry == p.states && !p.found || p.equal.parent != nil && p.equal.same(p.states)
}

type states struct{ h, target, within int32 }

// A table is a DFA laid out for speed.
type table struct {
	next      []int32 // by state, then letter
	accepting []bool
}

func newTable(c concepts.Concept, letters int) table {
	var t table
	d := concepts.Automaton(c, letters)
	for q := range d.Len() {
		t.next, t.accepting = append(t.next, d.State(q).Next...), append(t.accepting, d.State(q).Accepting)
	}
	return t
}

func newProduct(letters int, target concepts.Concept, s *scope) *product {
	return &product{letters: letters, target: concepts.Automaton(target, letters), scope: s, ignored: -1}
}

// begin returns the position of the empty word.
func (p *product) begin(ctx context.Context, h concepts.Concept) position {
	p.ctx = ctx
	if p.ignored != len(p.scope.ignore) {
		p.root, p.ignored = branch{}, len(p.scope.ignore)
		p.tabulateScope()
	}
	start := position{&p.root, states{within: p.start}}
	p.follow(start, h)
	return start
}

// tabulateScope gives each prefix of an ignored word a state of its own, a copy
// of the one that it led to, so that the word alone can be rejected.
func (p *product) tabulateScope() {
	within := p.scope.within
	if within == nil {
		within = concepts.Const(true)
	}
	t, k := newTable(within, p.letters), p.letters
	shared := int32(len(t.accepting))
	own := func(q int32) int32 {
		if q < shared {
			t.next, t.accepting = append(t.next, t.next[int(q)*k:][:k]...), append(t.accepting, t.accepting[q])
			q = int32(len(t.accepting) - 1)
		}
		return q
	}
	p.start = 0
	for _, w := range p.scope.ignore {
		p.start = own(p.start)
		q := p.start
		for _, a := range []byte(w) {
			edge := int(q)*k + int(a)
			q = own(t.next[edge])
			t.next[edge] = q
		}
		t.accepting[q] = false
	}
	p.within = t
}

// follow puts c in the branch that starts at a position. The parts of a tree
// follow when they are visited.
func (p *product) follow(at position, c concepts.Concept) {
	if at.concept == c {
		return
	}
	b := branch{concept: c, entry: at.states}
	if _, ok := c.(*concepts.Prefix); !ok {
		b.machine = concepts.Automaton(c, p.letters)
	} else if at.parts != nil {
		b.parts = at.parts
	} else {
		b.parts = make([]*branch, p.letters)
	}
	*at.branch = b
}

func (p *product) next(from position, a int) position {
	to := position{from.branch, states{0, p.target.Next(int(from.target))[a], p.within.next[int(from.within)*p.letters+a]}}
	if from.machine != nil {
		to.h = from.machine.Next(int(from.h))[a]
		return to
	}
	if from.parts[a] == nil {
		from.parts[a] = new(branch)
	}
	to.branch = from.parts[a]
	p.follow(to, from.concept.(*concepts.Prefix).Parts()[1+a])
	return to
}

// first returns the first of the shortest words that lead from a position into
// the difference. Once the context has ended it finds none, and records nothing.
func (p *product) first(from position) (word concepts.Point, found bool) {
	if from.proved() {
		return "", false
	}
	if from.known && from.entry == from.states {
		return from.word, from.found
	}
	if from.machine != nil {
		word, found = p.breadthFirst(from)
	} else {
		word, found = p.firstInTree(from)
	}
	if from.states == from.entry && p.ctx.Err() == nil {
		from.known, from.word, from.found = true, word, found
	}
	return word, found
}

func (p *product) firstInTree(from position) (word concepts.Point, found bool) {
	if p.differs(from.concept.Answer(""), from.states) {
		return "", true
	}
	for a, output := range p.target.State(int(from.target)).Outputs { // those of a Mealy machine
		if output != from.concept.Answer(concepts.Letter(a)) && p.within.accepting[p.next(from, a).within] {
			return concepts.Letter(a), true
		}
	}
	for a := 0; a < p.letters && p.ctx.Err() == nil; a++ {
		if rest, ok := p.first(p.next(from, a)); ok && (!found || 1+len(rest) < len(word)) {
			word, found = concepts.Letter(a)+rest, true
		}
	}
	return word, found
}

func (p *product) differs(answer concepts.Answer, at states) bool {
	return answer != p.target.Output(int(at.target)) && p.within.accepting[at.within]
}

// A visit is a position in a leaf, and how the search came to it.
type visit struct {
	states
	parent int32
	letter byte
}

// wordTo returns the word that leads to visit i.
func wordTo(queue []visit, i int) concepts.Point {
	var word []byte
	for ; i > 0; i = int(queue[i].parent) {
		word = append(word, queue[i].letter)
	}
	slices.Reverse(word)
	return concepts.Point(word)
}

// breadthFirst is [product.first] in a leaf, by the algorithm of Hopcroft and
// Karp (1971): assume that the two states of each visit are alike, and skip the
// pairs of which that follows. Each visit merges two classes, so there are fewer
// visits than states, not pairs of states. A skipped pair hides no first word,
// since what tells it apart also tells apart an earlier pair.
func (p *product) breadthFirst(from position) (concepts.Point, bool) {
	if word, ok := p.firstOutput(from.machine, from.states); ok {
		return word, true
	}
	assumed := &p.assumed
	if from.equal.parent == nil {
		assumed.reset(from.machine.Len(), p.target.Len())
	} else {
		assumed.copy(&from.equal)
	}
	assumed.merge(from.states)
	p.queue = append(p.queue[:0], visit{states: from.states})
	for i := 0; i < len(p.queue); i++ {
		if i%256 == 0 && p.ctx.Err() != nil {
			return "", false
		}
		at, k := p.queue[i].states, p.letters
		leaf, target, within := from.machine.Next(int(at.h)), p.target.Next(int(at.target)), p.within.next[int(at.within)*k:][:k]
		for a := assumed.skip(0, leaf, target, within); a < k; a = assumed.skip(a+1, leaf, target, within) {
			to := states{leaf[a], target[a], within[a]}
			if !assumed.merge(to) {
				continue
			}
			// Outputs are compared on arrival, which spares the search its last and widest level.
			p.queue = append(p.queue, visit{to, int32(i), byte(a)})
			if suffix, ok := p.firstOutput(from.machine, to); ok {
				return wordTo(p.queue, len(p.queue)-1) + suffix, true
			}
		}
	}
	from.equal.copy(assumed) // no word tells any of them apart, so the assumptions are proved
	return "", false
}

// firstOutput returns the first word that counts and on which two states' own outputs
// differ: the empty one or, in a Mealy machine, a letter.
func (p *product) firstOutput(m *concepts.Machine, at states) (concepts.Point, bool) {
	if m.SameOutputs(int(at.h), p.target, int(at.target)) {
		return "", false
	}
	if p.differs(m.Output(int(at.h)), at) {
		return "", true
	}
	for a, output := range p.target.State(int(at.target)).Outputs {
		if _, said := m.Step(int(at.h), a); said != output && p.within.accepting[p.within.next[int(at.within)*p.letters+a]] {
			return concepts.Letter(a), true
		}
	}
	return "", false
}

// Package concepttest draws small concepts of every form, and lists small
// domains, for tests that compare with brute force.
package concepttest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// Points returns every point of a small domain or, of words, those of up to six letters.
func Points(domain concepts.Domain) []concepts.Point {
	var all []concepts.Point
	switch d := domain.(type) {
	case concepts.Assignments:
		for i := range 1 << d.N() {
			all = append(all, concepts.Point(fmt.Sprintf("%b", 1<<d.N()|i)[1:]))
		}
	case concepts.Words:
		all = append(all, "")
		for i := 0; i < len(all) && len(all[i]) < 6; i++ {
			for a := range d.Letters {
				all = append(all, all[i]+concepts.Letter(a))
			}
		}
	case concepts.Addresses:
		for column := range d.Columns {
			for bit := range d.Bits {
				all = append(all, concepts.AddressPoint(bit, column))
			}
			for _, address := range Points(concepts.Variables(d.Bits)) {
				all = append(all, concepts.DataPoint(string(address), column))
			}
		}
	}
	return all
}

// Table returns the values of c at the [Points] of the domain, one after another.
func Table(d concepts.Domain, c concepts.Concept) string {
	var table []byte
	for _, p := range Points(d) {
		table = append(table, c.Answer(p)...)
	}
	return string(table)
}

// Domains returns a small domain of each kind.
func Domains() []concepts.Domain {
	return []concepts.Domain{concepts.Variables(5), concepts.Words{Letters: []string{"a", "b"}}, concepts.Addresses{Bits: 3, Columns: 2}}
}

// Machines returns a small domain of each kind of machine with outputs.
func Machines() []concepts.Domain {
	letters := []string{"a", "b"}
	return []concepts.Domain{concepts.Words{Letters: letters, Kind: concepts.Moore}, concepts.Words{Letters: letters, Kind: concepts.Mealy}}
}

// A Drawer makes random concepts over a domain.
type Drawer struct {
	*rand.Rand
	Domain concepts.Domain
}

// New returns the drawer that a seed gives.
func New(d concepts.Domain, seed int) Drawer {
	return Drawer{concepts.Rand(uint64(seed), "concepttest"), d}
}

// Coin returns true half of the time.
func (d Drawer) Coin() bool { return d.IntN(2) == 0 }

func (d Drawer) n() int { return d.Domain.(concepts.Assignments).N() }

// Bits returns n random 0s and 1s.
func (d Drawer) Bits(n int) concepts.Point {
	b := make([]byte, n)
	for v := range b {
		b[v] = concepts.Digit(d.Coin())
	}
	return concepts.Point(b)
}

// Term returns a term of the given width.
func (d Drawer) Term(width int, monotone bool) concepts.Term {
	var t concepts.Term
	for _, v := range d.Perm(d.n())[:width] {
		t = append(t, concepts.Lit(v, monotone || d.Coin()))
	}
	slices.Sort(t)
	return t
}

// DNF returns up to so many terms of the given width.
func (d Drawer) DNF(terms, width int, monotone bool) *concepts.DNF {
	f := concepts.NewDNF()
	for range terms {
		f = f.With(d.Term(width, monotone))
	}
	return f
}

// Circuit returns up to so many gates of the kinds in ops, which are &|^=!.
func (d Drawer) Circuit(gates int, ops string) *concepts.Circuit {
	var b concepts.Builder
	var wires []concepts.Wire
	for v := range d.n() {
		wires = append(wires, b.Var(v))
	}
	for range gates {
		x, y := wires[d.IntN(len(wires))], wires[len(wires)-1-d.IntN(min(3, len(wires)))]
		all := map[byte]concepts.Wire{'&': b.And(x, y), '|': b.Or(x, y), '^': b.Xor(x, y), '=': b.If(x, y, y.Not()), '!': y.Not()}
		wires = append(wires, all[ops[d.IntN(len(ops))]])
	}
	return b.Circuit(wires[len(wires)-1])
}

// Diagram returns a diagram with so many inner nodes, in an order of some variables.
func (d Drawer) Diagram(nodes int) *concepts.Diagram {
	h := must(concepts.NewDiagram(d.Perm(d.n())[:d.n()-d.IntN(min(d.n(), 2))], nil, d.Int32N(2)))
	for i := range nodes {
		h = d.decide(h, h.Len(), int32((nodes-1-i)*len(h.Order())/nodes), h.Len())
	}
	return h
}

// decide gives a node of h at a level new edges, and h a root.
func (d Drawer) decide(h *concepts.Diagram, id, level, root int32) *concepts.Diagram {
	n := concepts.Decision{Var: int32(h.Order()[level])}
	for i := range n.Next {
		for range 4 { // the last of a few tries prefers inner nodes to the constants
			if to := d.Int32N(h.Len()); h.Level(to) > level {
				n.Next[i] = max(n.Next[i], to)
			}
		}
	}
	if d.IntN(3) == 0 {
		n.Next[d.IntN(2)] = d.Int32N(2)
	}
	return must(h.With(map[int32]concepts.Decision{id: n}, root))
}

// DFA returns a machine of the domain's kind with so many states, which need not be minimal.
func (d Drawer) DFA(states int) *concepts.DFA {
	all := make([]concepts.State, states)
	for q := range all {
		all[q] = d.state(states)
	}
	return must(concepts.NewMachine(d.Domain.(concepts.Words).Kind, all))
}

func (d Drawer) state(states int) concepts.State {
	words := d.Domain.(concepts.Words)
	outputs := []concepts.Answer{d.output(words.Kind)}
	for words.Kind == concepts.Mealy && len(outputs) < len(words.Letters) {
		outputs = append(outputs, d.output(words.Kind))
	}
	var next []int32
	for range words.Letters {
		next = append(next, d.Int32N(int32(states)))
	}
	return words.Kind.State(next, outputs...)
}

// output draws among outputs that careless code would take for other answers.
func (d Drawer) output(kind concepts.Kind) concepts.Answer {
	if kind == concepts.Acceptor {
		return concepts.AnswerOf(d.Coin())
	}
	return concepts.Output([]string{"1", "*", "not now"}[d.IntN(3)])
}

// Concept returns a concept of any form, with trees up to the given depth.
func (d Drawer) Concept(depth int) concepts.Concept {
	parts := func(n int) []concepts.Concept {
		all := make([]concepts.Concept, n)
		for i := range all {
			all[i] = d.Concept(depth - 1)
		}
		return all
	}
	form := d.IntN(6 + 3*min(depth, 1))
	switch domain := d.Domain.(type) {
	case concepts.Addresses:
		return must(concepts.NewAddress(domain, string(d.Bits(domain.Bits*domain.Columns)), d.IntN(domain.Columns)))
	case concepts.Words:
		if form >= 6 {
			return concepts.NewPrefix(parts(1 + len(domain.Letters))...)
		} else if form > 0 || domain.Kind != concepts.Acceptor {
			return d.DFA(max(1, form))
		}
	case concepts.Assignments: // the forms below
	}
	switch form {
	case 0:
		return concepts.Const(d.Coin())
	case 1:
		return d.DNF(d.IntN(8), d.IntN(d.n()+1), d.Coin())
	case 2:
		return concepts.Excluding(d.DNF(d.IntN(8), d.IntN(d.n()+1), d.Coin()))
	case 3, 4, 5:
		if d.IntN(4) == 0 {
			return d.Diagram(d.IntN(12))
		}
		return d.Circuit(d.IntN(16), []string{"&|", "^=!", "&|^=!"}[form-3])
	case 6:
		return concepts.NewAnd(parts(d.IntN(4))...)
	}
	return concepts.NewBranch(d.IntN(d.n()), d.Concept(depth-1), d.Concept(depth-1))
}

// Revise changes c as a learner might: in one place, sharing the rest.
func (d Drawer) Revise(c concepts.Concept) concepts.Concept {
	if _, ok := d.Domain.(concepts.Assignments); ok && d.IntN(12) == 0 {
		return concepts.NewBranch(d.IntN(d.n()), c, c)
	}
	switch c := c.(type) {
	case *concepts.DNF:
		if terms := slices.Collect(c.Terms()); len(terms) > 0 && d.Coin() {
			return c.Without(terms[d.IntN(len(terms))])
		}
		return c.With(d.Term(d.n()-d.IntN(min(d.n(), 3)), false))
	case *concepts.CNF:
		if f, ok := d.Revise(c.Excluded()).(*concepts.DNF); ok {
			return concepts.Excluding(f)
		}
	case *concepts.DFA:
		q := d.IntN(c.Len() + 1)
		return must(c.With(map[int]concepts.State{q: d.state(max(c.Len(), q+1))}))
	case *concepts.Diagram:
		id := concepts.FirstDecision + d.Int32N(c.Len()-1)
		if id < c.Len() {
			return d.decide(c, id, c.Level(id), c.Root())
		}
		return d.decide(c, id, d.Int32N(int32(len(c.Order()))), []int32{id, c.Root()}[d.IntN(2)])
	case concepts.Tree:
		if _, grows := c.(*concepts.And); grows && (len(c.Parts()) == 0 || d.IntN(4) == 0) {
			return concepts.NewAnd(append(slices.Clone(c.Parts()), concepts.Excluding(d.DNF(1, d.n(), false)))...)
		}
		i := d.IntN(len(c.Parts()))
		return must(concepts.Amend(c, concepts.Edit{Path: []int{i}, Replace: d.Revise(c.Parts()[i])}))
	default: // it is replaced
	}
	return d.Concept(1)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

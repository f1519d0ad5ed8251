package equiv

import (
	"math/big"

	"github.com/fallible/fallible/concepts"
)

// A parity is an affine function over GF(2): the sum of some variables and a
// constant. A SAT solver needs exponential time to see that two are the same.
type parity struct {
	variables big.Int // a set of bits
	constant  bool
}

func (f *parity) toggle(v int) { f.variables.SetBit(&f.variables, v, f.variables.Bit(v)^1) }

// each yields the variables of f.
func (f *parity) each(yield func(int) bool) {
	for v := range f.variables.BitLen() {
		if f.variables.Bit(v) == 1 && !yield(v) {
			return
		}
	}
}

// parityOf returns c as a parity if it is a circuit of XORs, else nil. A
// variable is in the parity if an odd number of paths lead to it.
func parityOf(c concepts.Concept) *parity {
	circuit, ok := c.(*concepts.Circuit)
	if !ok {
		return nil
	}
	gates := circuit.Gates()
	f, odd := new(parity), make([]bool, len(gates))
	add := func(w concepts.Wire) { odd[w.Gate()], f.constant = !odd[w.Gate()], f.constant != w.Negated() }
	add(circuit.Output())
	for i := len(gates) - 1; i > 0; i-- {
		if g := gates[i]; odd[i] && g.Op == concepts.OpVar {
			f.toggle(int(g.Var))
		} else if odd[i] {
			x, y, ok := summands(gates, g)
			if !ok {
				return nil
			}
			add(x)
			add(y)
		}
	}
	return f
}

// summands returns x and y if g is x⊕y, as one gate or as ¬(x∧y) ∧ ¬(¬x∧¬y),
// which is how AIGER files have to spell it.
func summands(gates []concepts.Gate, g concepts.Gate) (x, y concepts.Wire, ok bool) {
	if g.Op == concepts.OpXor {
		return g.A, g.B, true
	}
	a, b := gates[g.A.Gate()], gates[g.B.Gate()]
	nands := g.A.Negated() && g.B.Negated() && a.Op == concepts.OpAnd && b.Op == concepts.OpAnd
	return a.A, a.B, nands && a.A == b.A.Not() && a.B == b.B.Not()
}

// A system is a list of parities that must all be 0. None has the highest
// variable of an earlier one.
type system []*parity

// eliminate brings the goals that are parities into a system over the free
// variables of the cube, by Gauss's method. It reports false if they contradict
// each other.
func (p *prover) eliminate(in cube, goals []goal) (system, bool) {
	var s system
	for _, g := range goals {
		if g.parity == nil {
			continue
		}
		if !p.working() {
			return nil, false
		}
		f := &parity{constant: g.parity.constant != g.value}
		f.variables.Set(&g.parity.variables)
		for v := range g.parity.each {
			if in[v] != free {
				f.toggle(v)
				f.constant = f.constant != (in[v] == '1')
			}
		}
		for _, e := range s {
			if f.variables.Bit(e.pivot()) == 1 {
				f.variables.Xor(&f.variables, &e.variables)
				f.constant = f.constant != e.constant
			}
		}
		if f.pivot() >= 0 {
			s = append(s, f)
		} else if f.constant {
			return nil, false
		}
	}
	return s, true
}

func (f *parity) pivot() int { return f.variables.BitLen() - 1 }

// satisfy changes point, at pivots only, to solve the system.
func (s system) satisfy(point []byte) []byte {
	for i := len(s) - 1; i >= 0; i-- {
		sum := concepts.Digit(s[i].constant) & 1
		for v := range s[i].each {
			sum ^= point[v] & 1
		}
		point[s[i].pivot()] ^= sum
	}
	return point
}

// wire returns f as a wire of b.
func (f *parity) wire(b *concepts.Builder) concepts.Wire {
	wires := []concepts.Wire{b.Add(concepts.Const(f.constant))}
	for v := range f.each {
		wires = append(wires, b.Var(v))
	}
	return b.Xor(wires...)
}

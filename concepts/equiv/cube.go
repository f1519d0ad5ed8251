package equiv

import (
	"bytes"

	"github.com/fallible/fallible/concepts"
)

// A cube is a set of assignments, with '0', '1' or free for each variable.
type cube []byte

const free = '-'

func newCube(n int) cube { return bytes.Repeat([]byte{free}, n) }

// allows reports whether l holds somewhere in c.
func (c cube) allows(l concepts.Literal) bool { return c[l.Var()] != concepts.Digit(!l.Value()) }

// meets reports whether t holds somewhere in c.
func (c cube) meets(t concepts.Term) bool {
	for _, l := range t {
		if !c.allows(l) {
			return false
		}
	}
	return true
}

func (c cube) contains(p concepts.Point) bool {
	for v, b := range c {
		if b != free && b != p[v] {
			return false
		}
	}
	return true
}

// fix narrows c to where the literals hold. It must allow them.
func (c cube) fix(literals ...concepts.Literal) {
	for _, l := range literals {
		c[l.Var()] = concepts.Digit(l.Value())
	}
}

// term appends to t the literals that hold throughout c.
func (c cube) term(t concepts.Term) concepts.Term {
	for v, b := range c {
		if b != free {
			t = append(t, concepts.Lit(v, b == '1'))
		}
	}
	return t
}

// fill returns the point of c that gives the value to every free variable.
func (c cube) fill(value bool) []byte {
	return bytes.ReplaceAll(c, []byte{free}, []byte{concepts.Digit(value)})
}

// near returns the point of c that is nearest to p.
func (c cube) near(p concepts.Point) []byte {
	b := []byte(p)
	for v := range c {
		if c[v] != free {
			b[v] = c[v]
		}
	}
	return b
}

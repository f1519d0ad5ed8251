package diagram

import "github.com/fallible/fallible/concepts"

// A word is an assignment that lists its values by the levels of a diagram.
//
// A prefix of one stands for a function: that which maps z to the target's value at
// the prefix followed by the rest of z.
type word = concepts.Point

// join returns a prefix followed by the rest of z.
func join(prefix, z word) word { return prefix + z[len(prefix):] }

// An order lists the variables by level.
type order []int

func (o order) word(p concepts.Point) word {
	w := make([]byte, len(o))
	for level, v := range o {
		w[level] = p[v]
	}
	return word(w)
}

func (o order) point(w word) concepts.Point {
	p := make([]byte, len(o))
	for level, v := range o {
		p[v] = w[level]
	}
	return concepts.Point(p)
}

func bit(b bool) byte { return concepts.Digit(b) & 1 }

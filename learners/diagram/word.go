package diagram

import (
	"encoding/binary"

	"github.com/fallible/fallible/concepts"
)

// A word is an assignment with one bit for each level of a diagram, padded with
// zeros to a multiple of 64. It is a string so that it can key a map.
type word string

// An order lists the variables by level.
type order []int

func (o order) word(p concepts.Point) word {
	w := make([]byte, (len(o)+63)/64*8)
	for level, v := range o {
		w[level/8] |= p[v] & 1 << (level % 8)
	}
	return word(w)
}

func (o order) point(w word) concepts.Point {
	p := make([]byte, len(o))
	for level, v := range o {
		p[v] = '0' + w.bit(level)
	}
	return concepts.Point(p)
}

func (w word) bit(level int) byte { return w[uint(level)/8] >> (uint(level) % 8) & 1 }

func (w word) with(level int, bit byte) word {
	b := []byte(w)
	b[level/8] ^= (w.bit(level) ^ bit) << (level % 8)
	return word(b)
}

// below reports whether v has a 1 wherever w has.
func (w word) below(v word) bool {
	for i := 0; i < len(w); i += 8 {
		if binary.LittleEndian.Uint64([]byte(w[i:i+8]))&^binary.LittleEndian.Uint64([]byte(v[i:i+8])) != 0 {
			return false
		}
	}
	return true
}

// A prefix is the first levels of a word. It stands for the function that maps z
// to the target's value at the prefix followed by the rest of z.
type prefix struct {
	word
	length int
}

// then returns p followed by the rest of z.
func (p prefix) then(z word) word {
	w := []byte(z)
	whole := copy(w, p.word[:p.length/8])
	if mask := byte(1)<<(p.length%8) - 1; mask != 0 {
		w[whole] = p.word[whole]&mask | z[whole]&^mask
	}
	return word(w)
}

func bit(b bool) byte { return concepts.Digit(b) & 1 }

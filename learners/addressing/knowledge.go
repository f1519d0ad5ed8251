package addressing

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

const unknown = '*' // as in [concepts.Unanswered]

// drawsPerLie is how many draws for each column must fail before one more lie is assumed.
const drawsPerLie = 16

// knowledge is what the replies have told of the target. Its matrices are lists of
// rows, and hold 0, 1 or unknown.
type knowledge struct {
	concepts.Addresses
	likely  [][]byte                // the answers, as counterexamples have corrected them
	certain [][]byte                // those that cannot be lies
	data    concepts.Point          // the true data point, once it is seen
	refuted map[concepts.Point]bool // false data points that the certain entries allow
}

func newKnowledge(d concepts.Addresses, answers []concepts.Answer, lying bool) *knowledge {
	k := &knowledge{Addresses: d, refuted: map[concepts.Point]bool{}}
	for row := range slices.Chunk(answers, d.Columns) {
		likely, certain := make([]byte, d.Columns), bytes.Repeat([]byte{unknown}, d.Columns)
		for j, a := range row {
			likely[j] = a[0]
			if !lying {
				certain[j] = a[0]
			}
		}
		k.likely, k.certain = append(k.likely, likely), append(k.certain, certain)
	}
	return k
}

// parity returns the address bit that a row gives, which may be unknown.
func parity(row []byte) byte {
	if bytes.IndexByte(row, unknown) >= 0 {
		return unknown
	}
	return concepts.Digit(bytes.Count(row, []byte{'1'})%2 == 1)
}

func address(matrix [][]byte) []byte {
	bits := make([]byte, len(matrix))
	for i, row := range matrix {
		bits[i] = parity(row)
	}
	return bits
}

// allows reports whether the data point p may be the true one.
func (k *knowledge) allows(p concepts.Point) bool {
	for i, bit := range address(k.certain) {
		if bit != unknown && bit != concepts.Locate(p).Address[i] {
			return false
		}
	}
	return !k.refuted[p]
}

// note records the label of a counterexample, unless it contradicts the rest.
func (k *knowledge) note(x concepts.Point, label bool) bool {
	switch l := concepts.Locate(x); {
	case l.Data && k.data != "", !l.Data && k.certain[l.Bit][l.Column] != unknown:
		return false
	case l.Data && label:
		k.data = x
	case l.Data:
		k.refuted[x] = true
	default:
		k.likely[l.Bit][l.Column], k.certain[l.Bit][l.Column] = concepts.Digit(label), concepts.Digit(label)
		if bit := parity(k.certain[l.Bit]); bit != unknown {
			maps.DeleteFunc(k.refuted, func(p concepts.Point, _ bool) bool { return concepts.Locate(p).Address[l.Bit] != bit })
		}
	}
	return k.data == "" || k.allows(k.data)
}

// draw returns a data point that may be the true one, or "" if there is none. Those
// that fit the answers have equal chances. The more of its draws turn out to be
// refuted, the more bits of the address it takes for lies.
func (k *knowledge) draw(random *rand.Rand) concepts.Point {
	if k.data != "" {
		return k.data
	}
	likely, certain := address(k.likely), address(k.certain)
	if open := bytes.Count(certain, []byte{unknown}); open < 32 && k.Columns<<open <= len(k.refuted) {
		return ""
	}
	bits := make([]byte, k.Bits)
	for draws := 0; ; draws++ {
		copy(bits, likely)
		for range random.IntN(1 + min(draws/(drawsPerLie*k.Columns), 2*k.Bits)) {
			i := random.IntN(k.Bits)
			bits[i] = certain[i]
		}
		toss(bits, random)
		if p := concepts.DataPoint(string(bits), random.IntN(k.Columns)); !k.refuted[p] {
			return p
		}
	}
}

// toss gives each unknown entry a random value.
func toss(entries []byte, random *rand.Rand) {
	for i, entry := range entries {
		if entry == unknown {
			entries[i] = concepts.Digit(random.IntN(2) == 1)
		}
	}
}

// concept returns a concept that is true at the data point p, which must be
// allowed. It goes against an answer only where the address demands that.
func (k *knowledge) concept(p concepts.Point, random *rand.Rand) (*concepts.Address, error) {
	l := concepts.Locate(p)
	matrix := slices.Concat(k.likely...)
	toss(matrix, random)
	for i := range k.Bits {
		if row := matrix[i*k.Columns:][:k.Columns]; parity(row) != l.Address[i] {
			j := bytes.IndexByte(k.likely[i], unknown)
			if j < 0 {
				j = bytes.IndexByte(k.certain[i], unknown)
			}
			row[j] ^= 1
		}
	}
	return concepts.NewAddress(k.Addresses, string(matrix), l.Column)
}

package teacher

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/fallible/fallible/concepts"
)

// draws bounds the search for a fresh point on which to lie. A hypothesis that
// is wrong almost everywhere gets the truth, and the lie is kept for later.
const draws = 64

// falsehood returns a false counterexample to h, if malicious EQ has one left.
// It lies as early as it can, and repeats each point once unless it has
// meanwhile returned that point truthfully.
func (t *Teacher) falsehood(h concepts.Concept) (concepts.Point, bool) {
	agree := func(p concepts.Point) bool { return h.Eval(p) == t.target.Concept().Eval(p) }
	if i := slices.IndexFunc(t.unrepeated, agree); i >= 0 {
		return t.unrepeated[i], true
	}
	if len(t.falsehoods) >= t.setup.FalseCounterexamples {
		return "", false
	}
	r := concepts.Rand(t.setup.Seed, "falsehood "+strconv.Itoa(t.past.Cost.Equivalence))
	for range draws {
		if p := draw(t.setup.Rules.Domain, r); !t.cited[p] && t.counts(p) && agree(p) {
			return p, true
		}
	}
	return "", false
}

// draw returns a random point. A word has eight letters on average.
func draw(domain concepts.Domain, r *rand.Rand) concepts.Point {
	bits := func(n int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = concepts.Digit(r.IntN(2) == 1)
		}
		return string(b)
	}
	switch d := domain.(type) {
	case concepts.Words:
		var w concepts.Point
		for len(d.Letters) > 0 && r.IntN(9) > 0 {
			w += concepts.Letter(r.IntN(len(d.Letters)))
		}
		return w
	case concepts.Addresses:
		if r.IntN(2) == 0 {
			return concepts.AddressPoint(r.IntN(d.Bits), r.IntN(d.Columns))
		}
		return concepts.DataPoint(bits(d.Bits), r.IntN(d.Columns))
	}
	return concepts.Point(bits(domain.(concepts.Assignments).N()))
}

package teacher

import (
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
		if p := t.setup.Rules.Domain.Draw(r); !t.cited[p] && t.counts(p) && agree(p) {
			return p, true
		}
	}
	return "", false
}

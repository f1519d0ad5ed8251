package equiv

import (
	"context"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
)

// addresses finds counterexamples in the addressing classes.
type addresses struct {
	domain concepts.Addresses
	target *concepts.Address
	scope  *scope
}

// find lists the whole difference: the entries in which the matrices differ,
// and perhaps the two true data points.
func (a addresses) find(_ context.Context, hypothesis concepts.Concept, style Style, random *rand.Rand) (concepts.Point, bool, error) {
	h := hypothesis.(*concepts.Address)
	differs := func(p concepts.Point) bool { return h.Eval(p) != a.target.Eval(p) && a.scope.has(p) }
	if style == Maximal && differs(h.Data()) {
		return h.Data(), true, nil
	}
	var points []concepts.Point
	consider := func(p concepts.Point) {
		if differs(p) {
			points = append(points, p)
		}
	}
	for i := range len(h.Matrix()) {
		if h.Matrix()[i] != a.target.Matrix()[i] {
			consider(concepts.AddressPoint(i/a.domain.Columns, i%a.domain.Columns))
		}
	}
	if style == Random || len(points) == 0 {
		consider(h.Data())
		consider(a.target.Data())
	}
	if len(points) == 0 {
		return "", false, nil
	}
	return points[random.IntN(len(points))], true, nil
}

package equiv

import "github.com/fallible/fallible/concepts"

// findAddress lists the whole difference: the entries in which the matrices
// differ, and perhaps the two true data points.
func findAddress(d concepts.Addresses, target, h *concepts.Address, s Search, differs func(concepts.Point) bool) (concepts.Point, bool) {
	var points []concepts.Point
	consider := func(p concepts.Point) {
		if differs(p) {
			points = append(points, p)
		}
	}
	for i := range len(h.Matrix()) {
		if h.Matrix()[i] != target.Matrix()[i] {
			consider(concepts.AddressPoint(i/d.Columns, i%d.Columns))
		}
	}
	addresses := len(points)
	consider(h.Data())
	consider(target.Data())
	switch {
	case len(points) == 0:
		return "", false
	case s.Style == Maximal && differs(h.Data()):
		return h.Data(), true
	case s.Style != Random && addresses > 0:
		points = points[:addresses]
	}
	return points[s.Rand.IntN(len(points))], true
}

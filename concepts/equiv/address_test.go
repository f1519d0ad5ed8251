package equiv_test

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
)

func TestAddressesAgainstEveryPoint(t *testing.T) {
	domain := concepts.Addresses{Bits: 2, Columns: 2}
	var class []*concepts.Address
	points := concepttest.Points(domain)
	for column := range 2 {
		for _, matrix := range concepttest.Points(concepts.Variables(4)) {
			c, err := concepts.NewAddress(domain, string(matrix), column)
			if err != nil {
				t.Fatal(err)
			}
			class = append(class, c)
		}
	}
	r := stream(0)
	for _, target := range class {
		for _, h := range class {
			s := equiv.Search{Rand: r, Ignore: []concepts.Point{points[r.IntN(len(points))], points[r.IntN(len(points))]}}
			difference := slices.DeleteFunc(slices.Clone(points), func(p concepts.Point) bool {
				return h.Eval(p) == target.Eval(p) || slices.Contains(s.Ignore, p)
			})
			anyAddress := slices.ContainsFunc(difference, func(p concepts.Point) bool { return !concepts.Locate(p).Data })
			for _, s.Style = range styles {
				switch p, found := find(t, equiv.New(domain, target), h, s); {
				case found != (len(difference) > 0), found && !slices.Contains(difference, p),
					s.Style == equiv.Minimal && anyAddress && concepts.Locate(p).Data,
					s.Style == equiv.Maximal && slices.Contains(difference, h.Data()) && p != h.Data():
					t.Fatalf("style %d: got %q, %v from the difference %q", s.Style, p, found, difference)
				}
			}
		}
	}
}

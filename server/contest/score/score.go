// Package score turns lessons into points, and points into ranks.
package score

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A Lesson is what counts of one.
type Lesson struct {
	Solved bool
	Cost   int
}

// Points returns 100 × (solved + thrift) / (lessons + 1), where thrift is the mean
// over the lessons of par / (par + cost), with 0 for one that is not solved.
//
// Thrift is below 1, so one more lesson solved outweighs any saving.
func Points(lessons []Lesson, par int) float64 {
	var solved, thrift float64
	for _, l := range lessons {
		if l.Solved {
			solved++
			thrift += float64(par) / float64(par+l.Cost) / float64(len(lessons))
		}
	}
	return 100 * (solved + thrift) / float64(len(lessons)+1)
}

// Round returns points to the thousandth, as they are shown and compared. The
// order in which they were added up then breaks no tie.
func Round(points float64) float64 { return math.Round(points*1000) / 1000 }

// A Place is what decides a team's position.
type Place struct {
	Points float64
	// Reached is when it solved the last of the lessons that count.
	Reached time.Time
	// Unranked teams stand among the others, and displace none.
	Unranked bool
	// Rank is set by [Rank]: from 1, or 0 if Unranked.
	Rank int
}

// Rank sorts teams, the best first, and sets their ranks. Of two with equal points
// the one that reached them earlier is ahead; if that is equal too, they share a
// rank and keep their order.
func Rank[T any](teams []T, place func(T) *Place) {
	compare := func(p, q *Place) int {
		return cmp.Or(cmp.Compare(Round(q.Points), Round(p.Points)), p.Reached.Compare(q.Reached))
	}
	slices.SortStableFunc(teams, func(a, b T) int { return compare(place(a), place(b)) })
	var above *Place
	ranked := 0
	for _, team := range teams {
		p := place(team)
		if p.Unranked {
			continue
		}
		ranked++
		if p.Rank = ranked; above != nil && compare(above, p) == 0 {
			p.Rank = above.Rank
		}
		above = p
	}
}

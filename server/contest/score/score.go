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
	// DaysLate counts the days that had begun since the deadline when it was solved.
	DaysLate int
}

// A Rule says how the lessons of an attempt earn points.
type Rule struct {
	// Worth is what full thrift is worth, counted in solved lessons.
	Worth float64
	// Steepness is the power of the cost in a lesson's thrift.
	Steepness float64
	// LatePenalty is the share of the points that each day of lateness takes.
	LatePenalty float64
}

// Points returns from 0 to 100, and the share that lateness has taken. Late work
// never lowers them: an attempt is judged as it stood on the day that serves it best.
func (r Rule) Points(lessons []Lesson, par int) (points, penalty float64) {
	for _, l := range lessons {
		share := min(1, r.LatePenalty*float64(l.DaysLate))
		if then := (1 - share) * r.earned(lessons, par, l.DaysLate); then > points {
			points, penalty = then, share
		}
	}
	return points, penalty
}

// earned returns 100 × (solved + worth × thrift) / (lessons + worth) for what was
// solved by the given day. Thrift is the mean over the lessons of 1 / (1 + (cost/par)^steepness),
// with 0 for one that is not solved.
//
// Thrift is below 1, and until every lesson is solved it is worth at most one of
// them. So one more lesson solved outweighs any saving. With a worth of 5, five
// lessons at par earn 100 × (5 + 5 × 0.5) / 10 = 75, and four earn 100 × (4 + 0.4) / 10 = 44.
func (r Rule) earned(lessons []Lesson, par, daysLate int) float64 {
	var solved, thrift float64
	n, atPar := float64(len(lessons)), math.Pow(float64(par), r.Steepness)
	for _, l := range lessons {
		if l.Solved && l.DaysLate <= daysLate {
			solved++
			thrift += atPar / (atPar + math.Pow(float64(l.Cost), r.Steepness)) / n
		}
	}
	worth := r.Worth
	if solved < n {
		worth = min(worth, 1)
	}
	return 100 * (solved + worth*thrift) / (n + r.Worth)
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
		p.Rank = ranked
		if above != nil && compare(above, p) == 0 {
			p.Rank = above.Rank
		}
		above = p
	}
}

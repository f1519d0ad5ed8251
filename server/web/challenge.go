package web

import (
	"cmp"
	"io"
	"slices"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/course"
)

// A challengeView must show nothing of a challenge but its public rules and how it
// is graded, so it is given no more.
type challengeView struct {
	frame
	Description, Target, Teacher, Counterexamples string
	Generated, Graded, Frozen                     bool
	Budget, Price, Attempts, Lessons, Par         int
	Weight                                        float64
	Limits                                        course.Limits
	Address                                       string
	Chart                                         costChart
}

// A costChart has a strip for each team, with a dot for each lesson that it solved.
// Positions are percentages of the width.
type costChart struct {
	Ticks  []tick
	Par    float64
	Strips []strip
}

type strip struct {
	Name      string
	Reference bool
	contest.Cell
	Dots []tick
}

func (s *site) challengePage(w io.Writer, b *contest.Board, name string) error {
	ch := b.Course.Challenge(name)
	if ch == nil {
		return wire.Errorf(wire.ChallengeNotFound, "no such challenge")
	}
	view := challengeView{
		frame: frameOf(b, ch.Name), Description: ch.Description, Target: ch.Rules.DescribeTarget(), Teacher: ch.Rules.DescribeTeacher(),
		Generated: ch.Generated, Graded: ch.Graded(), Frozen: b.Frozen, Budget: ch.Rules.Budget, Attempts: ch.Attempts,
		Lessons: ch.Lessons, Par: ch.Par, Weight: ch.Weight, Limits: b.Course.Limits, Address: s.contest.Address(),
	}
	if ch.Rules.Equivalence {
		view.Counterexamples, view.Price = ch.Counterexample, ch.Rules.Price
	}
	if ch.Graded() {
		view.Chart = chartCosts(b.Rows, slices.Index(b.Course.Graded(), ch), ch.Par)
	}
	return templates.ExecuteTemplate(w, "challenge.html", view)
}

func chartCosts(rows []contest.Row, column, par int) costChart {
	var chart costChart
	least, most := par, par
	for _, row := range rows {
		if cell := row.Cells[column]; cell.Lessons > 0 {
			chart.Strips = append(chart.Strips, strip{Name: row.Name, Reference: row.Rank == 0, Cell: cell})
			for _, cost := range cell.Costs {
				least, most = min(least, cost), max(most, cost)
			}
		}
	}
	slices.SortStableFunc(chart.Strips, func(a, b strip) int { return cmp.Compare(b.Points, a.Points) })
	scale := logarithmic(float64(least), float64(most))
	chart.Ticks, chart.Par = scale.ticks, scale.at(float64(par))
	for i, s := range chart.Strips {
		for _, cost := range s.Costs {
			chart.Strips[i].Dots = append(chart.Strips[i].Dots, scale.tick(float64(cost)))
		}
	}
	return chart
}

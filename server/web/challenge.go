package web

import (
	"cmp"
	"io"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/web/internal/axis"
)

// A challengeView must show nothing of a challenge but its public rules and how it
// is graded, so it is given no more.
type challengeView struct {
	frame
	Description               string
	Rules                     []show.Fact
	Grading                   []course.Fact
	Counterexamples           string
	Generated, Graded, Frozen bool
	// Playable says that a team can start an attempt itself.
	Playable bool
	// Method has the words that choose the learner which sets par. Some rules have no default one.
	Method  []string
	Limits  course.Limits
	Address string
	Chart   costChart
}

// choices says how the built-in strategies choose a counterexample.
var choices = map[string]string{
	"random":  "Chosen at random.",
	"minimal": "As small as can be: no 1 can become 0, or the word is a shortest one (minimal).",
	"maximal": "As large as can be: no 0 can become 1, or the word is long (maximal).",
	"blind":   "At or near a point that went unanswered, where that is possible (blind).",
}

// A costChart has a strip for each team, with a dot for each lesson that it solved.
// Positions are percentages of the width.
type costChart struct {
	Ticks  []axis.Tick
	Par    float64
	Strips []strip
}

type strip struct {
	Name      string
	Reference bool
	contest.Cell
	Dots []axis.Tick
}

func (s *site) challengePage(w io.Writer, b *contest.Board, name string) error {
	ch := b.Course.Challenge(name)
	if ch == nil {
		return wire.Errorf(wire.ChallengeNotFound, "no such challenge")
	}
	view := challengeView{
		frame: frameOf(b, ch.Name, "/challenges/"), Description: ch.Description, Rules: show.Rules(ch.Rules), Grading: ch.Grading(),
		Generated: ch.Generated, Graded: ch.Graded(), Playable: ch.Graded() && !ch.Scoring.SubmissionsOnly, Frozen: b.Frozen,
		Limits: b.Course.Limits, Address: s.contest.Address(),
	}
	if ch.ParLearner != "" {
		view.Method = append(view.Method, "--learner", shellescape.Quote(ch.ParLearner))
	}
	if ch.ParWrapper != "" {
		view.Method = append(view.Method, "--wrapper", shellescape.Quote(ch.ParWrapper))
	}
	if ch.Rules.Equivalence {
		view.Counterexamples = cmp.Or(choices[ch.Counterexample], ch.Counterexample)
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
	scale := axis.Logarithmic(float64(least), float64(most))
	chart.Ticks, chart.Par = scale.Ticks, scale.At(float64(par))
	for i, s := range chart.Strips {
		for _, cost := range s.Costs {
			chart.Strips[i].Dots = append(chart.Strips[i].Dots, scale.Tick(float64(cost)))
		}
	}
	return chart
}

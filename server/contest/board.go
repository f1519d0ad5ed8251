package contest

import (
	"context"
	"time"

	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/score"
	"github.com/fallible/fallible/server/teacher"
)

// A Board is the scoreboard, and all that the public is told of the teams.
type Board struct {
	Course *course.Course
	// Time is when it was drawn up.
	Time time.Time
	// Frozen says that it shows the results up to Course.Freeze, and Over that
	// every challenge has closed, but to teams with an extension.
	Frozen, Over bool
	// Rows has the best first, and no team that is disqualified or withdrawn.
	Rows []Row

	length int // of the log that it was drawn from
}

// A Row is one team.
type Row struct {
	// Rank is 0 for a reference team.
	Rank   int
	Name   string
	Points float64
	// Cells has one for each graded challenge.
	Cells []Cell
}

// A Cell is the attempt that counts. It has no Lessons if there is none.
type Cell struct {
	Points  float64
	Lessons int
	// Costs are those of the solved lessons.
	Costs []int
	Open  bool
}

// boardAge is how long a public board is shown while only lessons move, however
// many are watching.
const boardAge = time.Second

// Board returns the public scoreboard. It is shared: only read it.
func (c *Contest) Board(ctx context.Context) (*Board, error) {
	s, err := c.ledger.current(ctx)
	if err != nil {
		return nil, err
	}
	c.drawing.Lock()
	defer c.drawing.Unlock()
	now := c.options.Now()
	if b := c.board; b != nil && b.length >= s.length && now.Sub(b.Time).Abs() < boardAge {
		return b, nil
	}
	var freeze time.Time
	if s.frozen(now) {
		freeze = s.course.Freeze
	}
	b, err := c.drawUp(ctx, s, freeze)
	if err == nil {
		c.board = b
	}
	return b, err
}

// drawUp returns the board with the results before a freeze, or with all if that is zero.
func (c *Contest) drawUp(ctx context.Context, s *state, freeze time.Time) (*Board, error) {
	y, err := c.tally(ctx, s, freeze, s.teams...)
	if err != nil {
		return nil, err
	}
	now, graded := c.options.Now(), s.course.Graded()
	b := &Board{Course: s.course, Time: now, Frozen: y.frozen, Over: !y.frozen && s.over(now), length: s.length}
	for _, e := range y.ranking() {
		if e.disqualified || e.Withdrawn() {
			continue
		}
		row := Row{Rank: e.Rank, Name: e.Alias, Points: e.Points}
		for i, r := range e.counted {
			cell := Cell{Points: score.Round(r.points), Lessons: len(r.lessons), Open: r.open}
			for _, l := range r.lessons {
				if l.State == teacher.Solved {
					cell.Costs = append(cell.Costs, l.Cost.Total(graded[i].Rules.Price))
				}
			}
			row.Cells = append(row.Cells, cell)
		}
		b.Rows = append(b.Rows, row)
	}
	return b, nil
}

package contest

import (
	"context"
	"time"

	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/score"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

// A tally computes results as they stood at one time. It is the only reader of how
// graded lessons went, so what a frozen board can show is decided here alone.
type tally struct {
	*state
	time      time.Time
	frozen    bool // whether time is in the past
	summaries map[string]lessons.Summary
}

// tally reads the lessons of the given teams. With a zero until it takes them as
// they are now.
func (c *Contest) tally(ctx context.Context, s *state, until time.Time, teams ...*team) (*tally, error) {
	y := &tally{s, until, !until.IsZero(), map[string]lessons.Summary{}}
	if !y.frozen {
		y.time = c.options.Now()
	}
	var unknown []string
	c.mu.Lock()
	for _, t := range teams {
		for _, a := range t.attempts {
			for _, id := range a.Lessons {
				if summary, ok := c.ended[id]; ok {
					y.summaries[id] = summary
				} else {
					unknown = append(unknown, id)
				}
			}
		}
	}
	c.mu.Unlock()
	fresh, err := c.book.Summaries(ctx, unknown...)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, summary := range fresh {
		if y.summaries[id] = summary; summary.State != teacher.Open {
			c.ended[id] = summary
		}
	}
	return y, nil
}

// A result is how an attempt stands.
type result struct {
	attempt
	lessons []lessons.Summary
	open    bool
	points  float64
	reached time.Time // when it solved its last lesson
}

// hidden reports whether what happened at t is behind the freeze.
func (y *tally) hidden(t time.Time) bool { return y.frozen && !t.Before(y.time) }

// results returns those of a team's attempts at a challenge, the oldest first.
func (y *tally) results(t *team, ch *course.Challenge) (results []result) {
	for _, a := range t.at(ch.Name) {
		if y.hidden(a.started) {
			break
		}
		r, closes := result{attempt: a}, y.closes(t, a)
		r.voided = a.voided || a.Terms != ch.Terms // a reference team's, from before some tuning
		marks := make([]score.Lesson, len(a.Lessons))
		for i, id := range a.Lessons {
			l := y.summaries[id]
			if y.hidden(l.Last) {
				l = lessons.Summary{State: teacher.Open}
			}
			if l.State == teacher.Open && !y.time.Before(closes) || l.State != teacher.Open && !l.Last.Before(closes) {
				l.State, l.Last = teacher.Expired, closes
			}
			marks[i] = score.Lesson{Solved: l.State == teacher.Solved, Cost: l.Cost.Total(ch.Rules.Price)}
			if marks[i].Solved && l.Last.After(r.reached) {
				r.reached = l.Last
			}
			r.lessons, r.open = append(r.lessons, l), r.open || l.State == teacher.Open
		}
		r.points = score.Points(marks, ch.Par)
		results = append(results, r)
	}
	return results
}

// counted returns the last result that is not void, or the zero result.
func counted(results []result) (last result) {
	for _, r := range results {
		if !r.voided {
			last = r
		}
	}
	return last
}

// An entry is a team with its place, and the result that counts on each graded challenge.
type entry struct {
	*team
	score.Place
	counted []result
}

func (y *tally) entry(t *team) *entry {
	e := &entry{team: t, Place: score.Place{Unranked: t.reference || t.disqualified}}
	for _, ch := range y.course.Graded() {
		r := counted(y.results(t, ch))
		e.counted, e.Points = append(e.counted, r), e.Points+ch.Weight*r.points
		if r.reached.After(e.Reached) {
			e.Reached = r.reached
		}
	}
	e.Points = score.Round(e.Points)
	return e
}

// ranking returns all teams, the best first.
func (y *tally) ranking() []*entry {
	entries := make([]*entry, len(y.teams))
	for i, t := range y.teams {
		entries[i] = y.entry(t)
	}
	score.Rank(entries, func(e *entry) *score.Place { return &e.Place })
	return entries
}

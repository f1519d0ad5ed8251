package contest

import (
	"cmp"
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
		y.summaries[id] = summary
		if summary.State != teacher.Open {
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
	penalty float64   // the share that lateness took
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
		results = append(results, y.result(t, ch, a))
	}
	return results
}

func (y *tally) result(t *team, ch *course.Challenge, a attempt) result {
	r, closes, dates := result{attempt: a}, y.closes(t, a), y.datesFor(t, ch.Name)
	tuned := a.Terms != ch.Terms // since a reference team tried the challenge out
	unfinished := a.Run != nil && (a.credited.IsZero() || y.hidden(a.credited))
	r.voided = a.voided || tuned || unfinished
	marks := make([]score.Lesson, len(a.Lessons))
	for i, id := range a.Lessons {
		l := y.summaries[id]
		if y.hidden(l.Last) {
			l = lessons.Summary{State: teacher.Open}
		}
		if l.State == teacher.Open && !y.time.Before(closes) || l.State != teacher.Open && !l.Last.Before(closes) {
			l.State, l.Last = teacher.Expired, closes
		}
		done := l.Last
		if a.Run != nil { // neither lateness nor a tie depends on when the instructor got to it
			done = cmp.Or(a.Run.HandedIn, ch.End)
		}
		marks[i] = score.Lesson{Solved: l.State == teacher.Solved, Cost: l.Cost.Total(ch.Rules.Price), DaysLate: dates.daysLate(done)}
		if marks[i].Solved && done.After(r.reached) {
			r.reached = done
		}
		r.lessons, r.open = append(r.lessons, l), r.open || l.State == teacher.Open && a.Run == nil
	}
	r.points, r.penalty = ch.Rule().Points(marks, ch.Par)
	return r
}

// counted returns the last result that is not void or, if the challenge says so, the
// first of the best. That is the zero result if there is none.
func counted(ch *course.Challenge, results []result) (chosen result) {
	for _, r := range results {
		if !r.voided && (!ch.Scoring.Best || chosen.number == 0 || score.Round(r.points) > score.Round(chosen.points)) {
			chosen = r
		}
	}
	return chosen
}

// An entry is a team with its place, and the result that counts on each graded challenge.
type entry struct {
	*team
	score.Place
	counted []result
}

func (y *tally) entry(t *team) *entry {
	e := &entry{team: t, Place: score.Place{Unranked: t.reference || t.disqualified || t.Withdrawn()}}
	for _, ch := range y.course.Graded() {
		r := counted(ch, y.results(t, ch))
		e.counted, e.Points = append(e.counted, r), e.Points+ch.Weight*r.points
		if ch.Weight > 0 && r.reached.After(e.Reached) {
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

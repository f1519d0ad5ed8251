package contest

import (
	"math"
	"slices"
	"time"

	"github.com/fallible/fallible/server/contest/course"
)

// A calendar has the deadlines of teams with no extension.
type calendar struct {
	End time.Time `json:"end"`
	// Own has the challenges that are not simply over at End.
	Own map[string]dates `json:"dates,omitempty"`
}

type dates struct {
	Due time.Time `json:"due"`
	// Late is how long after that work is accepted.
	Late time.Duration `json:"late,omitempty"`
}

func revisionOf(file *course.Course) *revision {
	c := calendar{file.End, map[string]dates{}}
	for _, ch := range file.Graded() {
		if !ch.End.Equal(file.End) || ch.Scoring.Late > 0 {
			c.Own[ch.Name] = dates{ch.End, ch.Scoring.Late}
		}
	}
	return &revision{file.Source, c}
}

func (c calendar) dates(challenge string) dates {
	if d, ok := c.Own[challenge]; ok {
		return d
	}
	return dates{Due: c.End}
}

func (c calendar) firstDue() time.Time {
	first := c.End
	for _, d := range c.Own {
		if d.Due.Before(first) {
			first = d.Due
		}
	}
	return first
}

func (d dates) closes() time.Time { return d.Due.Add(d.Late) }

// daysLate counts the days that have begun since the deadline.
func (d dates) daysLate(t time.Time) int {
	if !t.After(d.Due) {
		return 0
	}
	return int(math.Ceil(float64(t.Sub(d.Due)) / float64(course.Day)))
}

func (c calendar) closedToAll(challenge string, now time.Time) bool {
	return !now.Before(c.dates(challenge).closes())
}

// over reports whether only teams with an extension can still play.
func (c calendar) over(now time.Time) bool {
	for _, d := range c.Own {
		if now.Before(d.closes()) {
			return false
		}
	}
	return !now.Before(c.End)
}

// never is the deadline of a reference team, and of a run.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// datesFor returns a team's dates for a challenge, or for "" those of the contest.
func (s *state) datesFor(t *team, challenge string) dates {
	if t.reference {
		return dates{Due: never}
	}
	d := s.dates(challenge)
	deadlines := []time.Time{d.Due, t.extensions[challenge]}
	// An extension for all says nothing of a sheet that has since been set for an earlier day.
	if d.Due.Equal(s.End) || !d.Due.Before(t.extendedFrom) {
		deadlines = append(deadlines, t.extensions[""])
	}
	d.Due = slices.MaxFunc(deadlines, time.Time.Compare)
	return d
}

// closes returns the time from which an attempt's lessons count as expired.
func (s *state) closes(t *team, a attempt) time.Time {
	switch {
	case !a.closed.IsZero():
		return a.closed
	case a.Run != nil:
		return never
	}
	return s.datesFor(t, a.Challenge).closes()
}

// seal keeps what a deadline has ended from coming back to life when it is moved.
func (s *state) seal(t *team, now time.Time) {
	for i, a := range t.attempts {
		if closes := s.closes(t, a); !now.Before(closes) {
			t.attempts[i].closed = closes
		}
	}
}

// frozen reports whether the public board stands still. No team's extension bears on it.
func (s *state) frozen(now time.Time) bool {
	freeze := s.course.Freeze
	return freeze.After(s.thawed) && !now.Before(freeze) && now.Before(s.End)
}

// replayable reports whether an attempt's lessons may be replayed once they have
// ended. A team that still plays gains nothing by that, as its targets are fresh.
func (s *state) replayable(a attempt, now time.Time) bool {
	return a.published || s.replays[a.Challenge] || s.closedToAll(a.Challenge, now)
}

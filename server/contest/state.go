package contest

import (
	"maps"
	"slices"
	"time"

	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/roster"
	"github.com/fallible/fallible/server/store"
)

// An event is one record of the contest's log, as JSON. Later versions must read
// it, so fields are only ever added.
type event struct {
	Time time.Time `json:"time"`

	Keys       *keys       `json:"keys,omitempty"`
	File       *revision   `json:"file,omitempty"`
	Enrolments []enrolment `json:"enrolments,omitempty"`
	Tickets    []issue     `json:"tickets,omitempty"`

	// Team is the number of the team that the fields below concern.
	Team         int        `json:"team,omitempty"`
	Attempt      *start     `json:"attempt,omitempty"`
	Void         *void      `json:"void,omitempty"`
	Grant        *grant     `json:"grant,omitempty"`
	Deadline     *time.Time `json:"deadline,omitempty"`
	Disqualified *bool      `json:"disqualified,omitempty"`

	// along is committed with the event, or not at all.
	along []store.Append
}

type keys struct {
	Secret      []byte `json:"secret"`
	Certificate []byte `json:"certificate"`
}

// A revision is a contest file. End saves replaying from parsing any but the last.
type revision struct {
	Source course.Source `json:"source"`
	End    time.Time     `json:"end"`
}

func revisionOf(file *course.Course) *revision { return &revision{file.Source, file.End} }

// An enrolment adds a team, or gives one new members.
type enrolment struct {
	Number    int         `json:"number"`
	Team      roster.Team `json:"team"`
	Reference bool        `json:"reference,omitempty"`
}

// An issue revokes a holder's tickets, unless Spare, and makes the one with Hash
// valid, if any.
type issue struct {
	Holder int    `json:"holder"`
	Hash   string `json:"hash,omitempty"`
	Spare  bool   `json:"spare,omitempty"`
}

type start struct {
	Challenge string   `json:"challenge"`
	Lessons   []string `json:"lessons"`
	// Terms is [course.Challenge.Terms] at the time.
	Terms string `json:"terms"`
}

type void struct {
	Challenge string `json:"challenge"`
	Number    int    `json:"number"`
	Undo      bool   `json:"undo,omitempty"`
}

type grant struct {
	Challenge string `json:"challenge"`
	Request   string `json:"request"`
}

// instructor is the number of the holder of the instructor's tickets. Teams count from 1.
const instructor = 0

// A state is what the log amounts to. Once published it never changes, nor does
// anything that it points to, so readers need no lock.
type state struct {
	length  int // of the log
	keys    *keys
	sources []course.Source // every file that has been in force
	course  *course.Course  // the last of them; nil until it is parsed
	end     time.Time
	teams   []*team
	holders map[string]int // by the hash of a valid token
}

type team struct {
	roster.Team
	number                           int
	reference, revoked, disqualified bool
	extension                        time.Time
	attempts                         []attempt
	grants                           []grant
}

type attempt struct {
	start
	number  int
	started time.Time
	voided  bool
	// closed, unless zero, is when its lessons ended for good: the time of voiding,
	// or a deadline that had passed before it was extended.
	closed time.Time
}

// never is the deadline of a reference team.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

func (s *state) team(number int) *team { return s.teams[number-1] }

func (s *state) deadline(t *team) time.Time {
	if t.reference {
		return never
	} else if t.extension.After(s.end) {
		return t.extension
	}
	return s.end
}

// closes returns the time from which an attempt's lessons count as expired.
func (s *state) closes(t *team, a attempt) time.Time {
	if !a.closed.IsZero() {
		return a.closed
	}
	return s.deadline(t)
}

// over reports whether every deadline that bears on the ranks has passed.
func (s *state) over(now time.Time) bool {
	return !now.Before(s.end) && !slices.ContainsFunc(s.teams, func(t *team) bool {
		return !t.reference && !t.disqualified && now.Before(t.extension)
	})
}

// at returns a team's attempts at a challenge, the oldest first.
func (t *team) at(challenge string) (attempts []attempt) {
	for _, a := range t.attempts {
		if a.Challenge == challenge {
			attempts = append(attempts, a)
		}
	}
	return attempts
}

// left returns how many more attempts a team may start.
func (t *team) left(ch *course.Challenge) int {
	if t.reference {
		return 1
	}
	left := ch.Attempts - len(t.at(ch.Name))
	for _, g := range t.grants {
		if g.Challenge == ch.Name {
			left++
		}
	}
	return left
}

// next returns a copy that apply may change.
func (s *state) next() *state {
	n := *s
	n.sources, n.teams = slices.Clip(s.sources), slices.Clone(s.teams)
	return &n
}

// edit replaces a team by a copy, and returns that.
func (s *state) edit(number int) *team {
	t := *s.team(number)
	t.attempts, t.grants = slices.Clone(t.attempts), slices.Clip(t.grants)
	s.teams[number-1] = &t
	return &t
}

func (s *state) apply(e *event) {
	s.length++
	if e.Keys != nil {
		s.keys = e.Keys
	}
	if e.File != nil {
		for _, t := range s.teams {
			s.seal(s.edit(t.number), e.Time)
		}
		s.sources, s.course, s.end = append(s.sources, e.File.Source), nil, e.File.End
	}
	for _, en := range e.Enrolments {
		if en.Number > len(s.teams) {
			s.teams = append(s.teams, &team{number: en.Number, reference: en.Reference})
		}
		s.edit(en.Number).Team = en.Team
	}
	if len(e.Tickets) > 0 {
		s.issue(e.Tickets)
	}
	if e.Team != 0 {
		s.rule(s.edit(e.Team), e)
	}
}

func (s *state) issue(tickets []issue) {
	replaced := map[int]bool{}
	for _, i := range tickets {
		replaced[i.Holder] = !i.Spare
	}
	s.holders = maps.Clone(s.holders)
	maps.DeleteFunc(s.holders, func(_ string, holder int) bool { return replaced[holder] })
	for _, i := range tickets {
		if i.Hash != "" {
			s.holders[i.Hash] = i.Holder
		}
		if i.Holder != instructor {
			s.edit(i.Holder).revoked = i.Hash == ""
		}
	}
}

func (s *state) rule(t *team, e *event) {
	switch {
	case e.Attempt != nil:
		t.attempts = append(t.attempts, attempt{start: *e.Attempt, number: len(t.at(e.Attempt.Challenge)) + 1, started: e.Time})
	case e.Void != nil:
		s.seal(t, e.Time)
		for i := range t.attempts {
			if a := &t.attempts[i]; a.Challenge == e.Void.Challenge && a.number == e.Void.Number {
				if a.voided = !e.Void.Undo; a.closed.IsZero() {
					a.closed = e.Time
				}
			}
		}
	case e.Grant != nil:
		t.grants = append(t.grants, *e.Grant)
	case e.Deadline != nil:
		s.seal(t, e.Time)
		t.extension = *e.Deadline
	case e.Disqualified != nil:
		t.disqualified = *e.Disqualified
	}
}

// seal keeps what a deadline has ended from coming back to life when it is moved.
func (s *state) seal(t *team, now time.Time) {
	for i, a := range t.attempts {
		if closes := s.closes(t, a); !now.Before(closes) {
			t.attempts[i].closed = closes
		}
	}
}

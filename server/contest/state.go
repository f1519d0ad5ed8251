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
	Thaw       *bool       `json:"thaw,omitempty"`
	// Replays says, by challenge, whether they are open before it closes.
	Replays map[string]bool `json:"replays,omitempty"`

	// Team is the number of the team that the fields below concern.
	Team     int        `json:"team,omitempty"`
	Attempt  *start     `json:"attempt,omitempty"`
	Void     *void      `json:"void,omitempty"`
	Grant    *grant     `json:"grant,omitempty"`
	Deadline *time.Time `json:"deadline,omitempty"`
	// Challenge is the one whose Deadline moves, or empty for all.
	Challenge    string  `json:"challenge,omitempty"`
	Credit       *credit `json:"credit,omitempty"`
	Disqualified *bool   `json:"disqualified,omitempty"`

	// along is committed with the event, or not at all.
	along []store.Append
}

type keys struct {
	Secret      []byte `json:"secret"`
	Certificate []byte `json:"certificate"`
}

// A revision is a contest file. Its calendar saves replaying from parsing any but the last.
type revision struct {
	Source course.Source `json:"source"`
	calendar
}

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
	// Run is set if the instructor plays the lessons, with the team's program.
	Run *run `json:"run,omitempty"`
}

type run struct {
	Request string `json:"request"`
	// HandedIn is zero for a program that came on time.
	HandedIn time.Time `json:"handed_in,omitzero"`
}

// A credit lets a run count.
type credit struct {
	Challenge string `json:"challenge"`
	Number    int    `json:"number"`
	Errors    string `json:"errors,omitempty"`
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
	calendar
	// thawed is when a freeze last ended. No freeze from before then holds.
	thawed  time.Time
	replays map[string]bool // the challenges whose replays were opened by hand
	teams   []*team
	holders map[string]int // by the hash of a valid token
}

type team struct {
	roster.Team
	number                           int
	reference, revoked, disqualified bool
	extensions                       map[string]time.Time // by challenge, and under "" for all
	extendedFrom                     time.Time            // when all were due at the time of that one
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
	closed          time.Time
	closedByVoiding bool
	// published says that its replays had opened before its challenge's dates moved.
	published bool
	// credited is when a run came to count, and errors what its team is told of it.
	credited time.Time
	errors   string
}

func (s *state) team(number int) *team { return s.teams[number-1] }

// at returns a team's attempts at a challenge, the oldest first.
func (t *team) at(challenge string) (attempts []attempt) {
	for _, a := range t.attempts {
		if a.Challenge == challenge {
			attempts = append(attempts, a)
		}
	}
	return attempts
}

// numbered returns one of the team's attempts, or nil.
func (t *team) numbered(challenge string, number int) *attempt {
	for i, a := range t.attempts {
		if a.Challenge == challenge && a.number == number {
			return &t.attempts[i]
		}
	}
	return nil
}

// left returns how many more attempts a team may start.
func (t *team) left(ch *course.Challenge) int {
	if t.reference {
		return 1
	} else if ch.Scoring.SubmissionsOnly {
		return 0
	}
	left := ch.Attempts
	for _, a := range t.at(ch.Name) {
		if a.Run == nil {
			left--
		}
	}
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
		s.revise(e.File, e.Time)
	}
	if e.Thaw != nil {
		s.thawed = time.Time{}
		if *e.Thaw {
			s.thawed = e.Time
		}
	}
	if e.Replays != nil {
		s.replays = merged(s.replays, e.Replays)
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

// merged returns a new map with the entries of both.
func merged[V any](old, changes map[string]V) map[string]V {
	m := map[string]V{}
	maps.Copy(m, old)
	maps.Copy(m, changes)
	return m
}

// revise puts a file in force. What the old dates have ended or published stays so.
func (s *state) revise(file *revision, now time.Time) {
	for _, t := range s.teams {
		t = s.edit(t.number)
		s.seal(t, now)
		for i, a := range t.attempts {
			t.attempts[i].published = a.published || s.closedToAll(a.Challenge, now)
		}
	}
	if !now.Before(s.End) && s.End.After(s.thawed) {
		s.thawed = s.End
	}
	s.sources, s.course, s.calendar = append(s.sources, file.Source), nil, file.calendar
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
		a := t.numbered(e.Void.Challenge, e.Void.Number)
		a.voided = !e.Void.Undo
		if a.closed.IsZero() {
			a.closed, a.closedByVoiding = e.Time, true
		}
	case e.Credit != nil:
		a := t.numbered(e.Credit.Challenge, e.Credit.Number)
		a.credited, a.errors = e.Time, e.Credit.Errors
	case e.Grant != nil:
		t.grants = append(t.grants, *e.Grant)
	case e.Deadline != nil:
		s.seal(t, e.Time)
		t.extensions = merged(t.extensions, map[string]time.Time{e.Challenge: *e.Deadline})
		if e.Challenge == "" {
			t.extendedFrom = s.firstDue()
		}
	case e.Disqualified != nil:
		t.disqualified = *e.Disqualified
	}
}

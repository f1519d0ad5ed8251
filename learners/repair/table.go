package repair

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/race"
)

// An entry is all that is known and believed about one point.
type entry struct {
	point concepts.Point
	// answer is the teacher's to a membership query, and claim the label that a
	// counterexample last implied. Either is 0 if there was none.
	answer, claim concepts.Answer

	label, labelled bool
	certain         bool  // the label is true
	forced          bool  // the label stands, whatever a vote says
	lead            int32 // of the last vote

	// The last run and round that used the label, and how many of its rounds did.
	run, round, rounds int32
}

// answered reports whether the teacher has given the point a label of its own.
func (e *entry) answered() bool { return e.answer == concepts.False || e.answer == concepts.True }

// trusted reports whether the label is the teacher's own answer.
func (e *entry) trusted() bool { return e.answer == concepts.AnswerOf(e.label) }

// A table remembers every reply, and holds the label that each point is believed
// to have.
type table struct {
	teacher *race.Race
	faults  learners.Faults
	seed    uint64
	voting  bool // points have neighbours that can be asked

	entries map[concepts.Point]*entry
	runs    int32
	revised bool // a label has changed that the present run has used
	// blunders counts the times that the teacher's answer was overturned and had to
	// be restored. Each makes overturning harder: where the target is rough, votes
	// must not add more wrong labels than the teacher can.
	blunders int
	// idle has, for each variable, the step at which the learner last flipped it
	// between two true points.
	idle  map[int]int
	steps int
}

func newTable(teacher *race.Race, rules concepts.Rules, seed uint64) table {
	_, assignments := rules.Domain.(concepts.Assignments)
	return table{
		teacher: teacher,
		faults:  learners.FaultsOf(rules),
		seed:    seed,
		idle:    map[int]int{},
		voting:  assignments && rules.Membership != concepts.NoMembership,
		entries: map[concepts.Point]*entry{},
	}
}

func (t *table) entry(p concepts.Point) *entry {
	e := t.entries[p]
	if e == nil {
		e = &entry{point: p}
		t.entries[p] = e
	}
	return e
}

// ask returns the entries of the points, after putting to the teacher, in one
// batch, those about which it has said nothing.
func (t *table) ask(ctx context.Context, points ...concepts.Point) ([]*entry, error) {
	entries := make([]*entry, len(points))
	var fresh []concepts.Point
	for i, p := range points {
		if entries[i] = t.entry(p); entries[i].answer == "" && !entries[i].labelled {
			fresh = append(fresh, p)
		}
	}
	if fresh == nil {
		return entries, nil
	}
	answers, err := t.teacher.Ask(ctx, fresh...)
	for i, a := range answers {
		e := t.entries[fresh[i]]
		if e.answer = a; a != concepts.Unanswered {
			e.label, e.labelled, e.certain = a == concepts.True, true, t.faults&learners.Lies == 0
		}
	}
	return entries, err
}

func (t *table) relabel(e *entry, label bool) {
	if e.labelled && e.label != label {
		e.label, t.revised = label, t.revised || e.run == t.runs
		if e.trusted() {
			t.blunders++
		}
	}
	e.label, e.labelled = label, true
}

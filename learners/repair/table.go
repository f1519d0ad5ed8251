package repair

import (
	"context"
	"iter"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

const (
	// firstLead is by how many votes a label must lead, unless there is cause for more.
	firstLead = 2
	// maxVoters bounds the neighbours that one vote asks.
	maxVoters = 1024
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

// trusted reports whether the label is the teacher's own answer.
func (e *entry) trusted() bool { return e.answer == concepts.AnswerOf(e.label) }

// A table remembers every reply, and holds the label that each point is believed
// to have.
type table struct {
	teacher *race
	faults  learners.Faults
	seed    uint64
	voting  bool // points have neighbours that can be asked

	entries map[concepts.Point]*entry
	claims  []*entry // counterexamples that may be false
	runs    int32
	revised bool // a label has changed that the present run has used
	// blunders counts the times that the teacher's answer was overturned and had to
	// be restored. Each makes overturning harder: where the target is rough, votes
	// must not add more wrong labels than the teacher can.
	blunders int
}

func newTable(teacher *race, rules concepts.Rules, seed uint64) table {
	_, assignments := rules.Domain.(concepts.Assignments)
	return table{
		teacher: teacher,
		faults:  learners.FaultsOf(rules),
		seed:    seed,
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
		if entries[i] = t.entry(p); entries[i].answer == 0 && !entries[i].labelled {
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

// vote asks the neighbours of a point until one label leads by the given number,
// and adopts that. The teacher's answer at the point is one vote.
func (t *table) vote(ctx context.Context, e *entry, lead int) error {
	if !t.voting || e.certain || e.forced || int(e.lead) >= lead {
		return nil
	}
	e.lead = int32(lead)
	// needed[a] is how far the answer a has yet to gain on the other.
	needed := map[concepts.Answer]int{concepts.False: lead, concepts.True: lead}
	count := func(a concepts.Answer) {
		if a == concepts.False || a == concepts.True {
			needed[a]--
			needed[a^1]++
		}
	}
	if count(e.answer); e.answer == concepts.False || e.answer == concepts.True {
		needed[e.answer^1] += t.blunders
	}
	voters := 0
	for p := range t.neighbours(e.point) {
		voter, err := t.ask(ctx, p)
		if err != nil {
			return err
		}
		a := voter[0].answer
		if voter[0].certain {
			a = concepts.AnswerOf(voter[0].label)
		}
		if count(a); a != 0 && a != concepts.Unanswered && needed[a] == 0 {
			t.relabel(e, a == concepts.True)
			break
		}
		if voters++; voters == maxVoters {
			break
		}
	}
	return nil
}

// neighbours yields, in seeded order, the assignments one flip from p and then
// those two flips away.
func (t *table) neighbours(p concepts.Point) iter.Seq[concepts.Point] {
	return func(yield func(concepts.Point) bool) {
		order := concepts.Rand(t.seed, "vote "+string(p)).Perm(len(p))
		for _, v := range order {
			if !yield(p.Flip(v)) {
				return
			}
		}
		for gap := 1; gap < len(order); gap++ {
			for i, v := range order[gap:] {
				if !yield(p.Flip(order[i], v)) {
					return
				}
			}
		}
	}
}

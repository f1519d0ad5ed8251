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
	// answer is the teacher's to a membership query, and label what is believed. Each
	// is empty until there is one.
	answer, label concepts.Answer
	certain       bool  // the label is true
	run           int32 // the last that used the label
}

// A table remembers every reply, and which labels the learner's present run has used.
type table struct {
	teacher  *race.Race
	rules    concepts.Rules
	entries  map[concepts.Point]*entry
	examples []*entry // the counterexamples, in the order in which they came

	run     int32
	used    []*entry // in order and once each
	revised bool     // one of those has changed
	tried   int      // so many examples have met a hypothesis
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
		entries[i] = t.entry(p)
		if entries[i].answer == "" && entries[i].label == "" {
			fresh = append(fresh, p)
		}
	}
	if fresh == nil {
		return entries, nil
	}
	answers, err := t.teacher.Ask(ctx, fresh...)
	for i, a := range answers {
		e := t.entries[fresh[i]]
		e.answer = a
		if a != concepts.Unanswered {
			t.relabel(e, a)
			e.certain = learners.FaultsOf(t.rules)&learners.Lies == 0
		}
	}
	return entries, err
}

// submit asks a teacher whose counterexamples are true. A machine's tells the
// outputs at all its prefixes.
func (t *table) submit(ctx context.Context, h concepts.Concept) (accepted concepts.Concept, err error) {
	v, err := learners.Propose(ctx, t.teacher, t.rules.Domain, h)
	switch {
	case err != nil:
		return nil, err
	case v.Outcome == concepts.Equal:
		return h, nil
	case v.Outcome == concepts.Undecided:
		return nil, learners.ErrUndecided
	}
	e := t.entry(v.Counterexample)
	t.examples = append(t.examples, e)
	if v.Trace == nil {
		t.overrule(e, concepts.AnswerOf(!h.Eval(e.point)))
	}
	for n, output := range v.Trace {
		if output != concepts.Unanswered {
			t.overrule(t.entry(e.point[:n]), output)
		}
	}
	return nil, nil
}

func (t *table) relabel(e *entry, label concepts.Answer) {
	if e.run == t.run && e.label != label {
		t.revised = true
	}
	e.label = label
}

func (t *table) overrule(e *entry, truth concepts.Answer) {
	t.relabel(e, truth)
	e.certain = true
}

// rewind begins a run.
func (t *table) rewind() { t.run, t.used, t.revised, t.tried = t.run+1, nil, false, 0 }

// use returns the label of e, for the learner to be told.
func (t *table) use(e *entry) concepts.Answer {
	if e.run != t.run {
		e.run, t.used = t.run, append(t.used, e)
	}
	return e.label
}

// outdated returns errRevised if the run has used a label that has changed since.
func (t *table) outdated() error {
	if t.revised {
		return errRevised
	}
	return nil
}

// refutation returns the next example that h gets wrong, or nil. A run goes through
// them once, so a replay takes linear time and meets them where the first run did.
func (t *table) refutation(h concepts.Concept) *entry {
	for _, e := range t.examples[t.tried:] {
		t.tried++
		if h.Answer(e.point) != e.label {
			return e
		}
	}
	return nil
}

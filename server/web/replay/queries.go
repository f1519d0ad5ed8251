package replay

import (
	"iter"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

// A query is one point asked, or one EQ, as the page's script reads it.
type query struct {
	Number int  `json:"n"`
	Cost   int  `json:"cost"`
	EQ     bool `json:"eq,omitempty"`
	// Asked is the point or the hypothesis.
	Asked          string `json:"asked"`
	Reply          string `json:"reply"`
	Counterexample string `json:"counterexample,omitempty"`
	// Truth is what the target says on the counterexample.
	Truth string `json:"truth,omitempty"`
	// Faults counts those that the teacher first committed here.
	Faults int `json:"faults,omitempty"`
	// Notes say what was wrong with the reply.
	Notes    []string `json:"notes,omitempty"`
	Believed bool     `json:"believed,omitempty"`

	seconds float64
}

// An account goes through a lesson's queries, and tallies what explains its result.
type account struct {
	lesson  *Lesson
	outline outline
	// standard is what replies are held against: the target or, for want of one, the
	// hypothesis that passed a program's tests. It may be nil.
	standard concepts.Concept

	// Queries counts them, and Unlisted those that the page has no room for.
	Queries, Unlisted int
	lies, lateLies    int
	// Believed has the lies that came before the last hypothesis, and that it repeats.
	Believed []belief
	// met has the points of the faults so far, where they matter afterwards: a machine's
	// words pass through them again, and EQ excuses the silences of LMQ.
	met map[concepts.Point]bool
	// admitted has the lies that the teacher admits to.
	admitted map[concepts.Point]bool
	silences int
	// misguessed counts the silences at which the last hypothesis is wrong.
	misguessed int
	// fatalSilence is the number of the first silent query if no call came after it, or 0.
	fatalSilence int
	// falsehoods has the truth at each false counterexample, and cited how often each true one came.
	falsehoods map[concepts.Point]concepts.Answer
	cited      map[concepts.Point]int
	// mostCited is the true counterexample that came most often, and refuting the one
	// that the last hypothesis got.
	mostCited concepts.Point
	refuting  *concepts.Verdict
	undecided int
}

// A belief is a lie that the last hypothesis repeats.
type belief struct {
	Number             int
	Point, Told, Truth string
}

func newAccount(l *Lesson, o outline) *account {
	a := &account{
		lesson: l, outline: o, standard: l.Target,
		met: map[concepts.Point]bool{}, admitted: map[concepts.Point]bool{},
		falsehoods: map[concepts.Point]concepts.Answer{}, cited: map[concepts.Point]int{},
	}
	if l.State == teacher.Tested {
		a.standard = o.last
	}
	if l.Told != nil {
		for _, p := range l.Told.Lies {
			a.admitted[p] = true
		}
	}
	return a
}

// queries reads the lesson again, as far as the outline went.
func (a *account) queries() iter.Seq2[query, error] {
	return func(yield func(query, error) bool) {
		l, index := a.lesson, 0
		for step, err := range l.Steps {
			if err != nil {
				yield(query{}, err)
				return
			} else if index == a.outline.steps { // an open lesson may have gone on
				return
			}
			for _, q := range a.read(step, index) {
				q.seconds = step.Time.Sub(a.outline.began).Seconds()
				if !yield(q, nil) {
					return
				}
			}
			index++
		}
	}
}

// read returns the queries of a step.
func (a *account) read(step lessons.Step, index int) []query {
	rules := a.lesson.Rules
	cost := step.Cost.Total(rules.Price)
	if step.Verdict.Outcome != "" {
		a.Queries++
		a.fatalSilence = 0
		q := query{Number: a.Queries, Cost: cost, EQ: true}
		a.guess(&q, step, index)
		return []query{q}
	}
	queries := make([]query, len(step.Points))
	for i, p := range slices.Backward(step.Points) {
		queries[i].Cost = cost
		cost -= price(rules.Domain, p)
	}
	if len(step.Points) > 0 {
		a.fatalSilence = 0
	}
	for i, p := range step.Points {
		a.Queries++
		q := &queries[i]
		q.Number, q.Asked = a.Queries, rules.Domain.Format(p)
		if !concepts.HasOutputs(rules.Domain) {
			q.Reply = a.lesson.reply(step.Answers[i])
			a.judge(q, statement{p, step.Answers[i], a.truth(p)}, index)
			continue
		}
		q.Reply = outputs(rules.Domain, step.Traces[i])
		truths := make(concepts.Trace, len(p)+1)
		if m, known := a.standard.(*concepts.Machine); known {
			truths = m.Trace(p)
		}
		for length, told := range step.Traces[i] {
			a.judge(q, statement{p[:length], told, truths[length]}, index)
		}
	}
	return queries
}

// A statement is what the teacher said at a point, beside the truth if that is known.
type statement struct {
	point       concepts.Point
	told, truth concepts.Answer
}

// judge notes a statement in its query, if it is a fault that has not been met before.
func (a *account) judge(q *query, s statement, index int) {
	rules, last := a.lesson.Rules, a.outline.last
	silent := s.told == concepts.Unanswered
	lie := !silent && (s.truth != "" && s.told != s.truth || a.admitted[s.point])
	if !silent && !lie || a.met[s.point] {
		return
	}
	if lie && !concepts.HasOutputs(rules.Domain) {
		s.truth = concepts.AnswerOf(s.told == concepts.False)
	}
	q.Faults, q.Notes = q.Faults+1, append(q.Notes, a.lesson.note(s))
	if concepts.HasOutputs(rules.Domain) || rules.Membership == concepts.LMQ && a.lesson.Region == nil {
		a.met[s.point] = true
	}

	if silent {
		a.silences++
		if a.silences == 1 {
			a.fatalSilence = q.Number
		}
		if last != nil && s.truth != "" && last.Answer(s.point) != s.truth {
			a.misguessed++
		}
		return
	}
	a.lies++
	switch {
	case last == nil:
	case index > a.outline.lastStep:
		a.lateLies++
	case last.Answer(s.point) == s.told:
		q.Believed = true
		a.Believed = append(a.Believed, belief{q.Number, named(rules.Domain, s.point), s.told.String(), s.truth.String()})
	}
}

// price returns what a point that is charged for costs.
func price(d concepts.Domain, p concepts.Point) int {
	if concepts.HasOutputs(d) {
		return 1 + len(p)
	}
	return 1
}

// truth returns the standard's answer at p, or "" if it has none there.
func (a *account) truth(p concepts.Point) concepts.Answer {
	if untested := a.lesson.untested(); a.standard == nil || untested != nil && untested.Eval(p) {
		return ""
	}
	return a.standard.Answer(p)
}

func (a *account) guess(q *query, step lessons.Step, index int) {
	domain, v := a.lesson.Rules.Domain, step.Verdict
	q.Asked, q.Reply = sketch(domain, step.Hypothesis), string(v.Outcome)
	if v.Outcome == concepts.Undecided {
		a.undecided++
	}
	if v.Outcome != concepts.Different {
		return
	}
	p := v.Counterexample
	said, truth := step.Hypothesis.Answer(p), a.truth(p)
	if a.lesson.Rules.Tested { // reruns have confirmed it, which no hypothesis overrules
		truth = refutation(step.Hypothesis, v)
	}
	q.Counterexample, q.Truth = domain.Format(p), a.lesson.reply(truth)
	if v.Trace != nil {
		q.Truth = outputs(domain, v.Trace)
	}
	switch earlier, again := a.falsehoods[p]; {
	case again && said == earlier:
		q.Notes = []string{"the same false counterexample again"}
	case v.Trace == nil && said == truth || !again && a.lesson.Told != nil && slices.Contains(a.lesson.Told.FalseCounterexamples, p):
		q.Faults, q.Notes = 1, []string{"false counterexample: the hypothesis was right there"}
		a.falsehoods[p] = said
	default:
		a.cited[p]++
		if a.cited[p] > a.cited[a.mostCited] {
			a.mostCited = p
		}
		if index == a.outline.lastStep {
			a.refuting = &v
		}
	}
}

// refutation returns what a counterexample to h claims of the target.
func refutation(h concepts.Concept, v concepts.Verdict) concepts.Answer {
	if v.Trace != nil {
		return v.Trace[len(v.Counterexample)]
	}
	return concepts.AnswerOf(!h.Eval(v.Counterexample))
}

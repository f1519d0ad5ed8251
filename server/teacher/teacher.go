// Package teacher decides the replies of one lesson. It does no I/O: a query
// goes in, a [Record] comes out, and the caller stores the record before it
// sends the reply. Replaying the records rebuilds the teacher.
package teacher

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/adversary"
)

// The reasons for which a teacher refuses a call. A refusal changes nothing.
var (
	ErrNotGranted = errors.New("the rules do not grant this call")
	ErrEnded      = errors.New("the lesson has ended")
	ErrBudget     = errors.New("the budget does not cover this call")
	ErrLimit      = errors.New("past a limit")
	ErrPoint      = errors.New("bad point")
	ErrHypothesis = errors.New("bad hypothesis")
	ErrImproper   = errors.New("the rules demand a proper hypothesis")
)

// A Setup is all that is fixed when a lesson opens. Only Rules is public.
type Setup struct {
	Rules concepts.Rules
	// Target is nil if the rules are Tested. Program and SharedRuns are then the
	// Fingerprint and Shared of a [Program].
	Target     concepts.Concept
	Program    string
	SharedRuns bool
	Seed       uint64
	// Faults bounds the points that LMQ omits or on which MMQ lies, and
	// FalseCounterexamples those on which EQ lies. The rules may hide both.
	Faults, FalseCounterexamples int
	// Adversary and Counterexample name entries of an [adversary.Catalog], with
	// their settings. Adversary is empty if Fixed or Region decides instead, or
	// if there are no faults to spend.
	Adversary, Counterexample string
	// Fixed lists the points to omit or lie on.
	Fixed []concepts.Point
	// Region, unless nil, is true at the points that LMQ answers.
	Region concepts.Concept
	Reveal Reveal
}

// Reveal says what a learner is told after its lesson.
type Reveal string

// What can be revealed.
const (
	RevealNothing Reveal = ""
	RevealFaults  Reveal = "faults"
	RevealAll     Reveal = "all" // the faults and the target
)

// A State says whether and how a lesson has ended.
type State string

// The states of a lesson. Only Solved and Tested are successes.
const (
	Open        State = "open"
	Solved      State = "solved"
	Tested      State = "tested" // a hypothesis passed the tests, which is no proof
	Abandoned   State = "abandoned"
	Wrong       State = "wrong"     // the hypothesis handed in was
	Undecided   State = "undecided" // the hypothesis handed in could not be judged
	BudgetSpent State = "budget spent"
	Expired     State = "expired"
)

// A Record is one step of a lesson: a batch if it has Points, an EQ if its
// Verdict has an outcome, and otherwise just an ending.
type Record struct {
	// Points are those of the batch that were new, and Answers what they got.
	Points  []concepts.Point
	Answers []concepts.Answer
	// Traces has, for a machine with outputs, the answers along each of the Points.
	Traces []concepts.Trace
	// Lies are those of the Points, or of their prefixes, whose answer is wrong.
	Lies []concepts.Point

	Verdict concepts.Verdict
	// False says that hypothesis and target agree at the counterexample.
	False bool

	// State is that of the lesson after the step.
	State State
}

// Told lists the faults of a lesson, as distinct points in order.
type Told struct {
	Unanswered, Lies, FalseCounterexamples []concepts.Point
}

// A Teacher is one lesson in memory. It is not safe for concurrent use.
type Teacher struct {
	setup   Setup
	target  Target
	catalog adversary.Catalog
	// These two are nil until [Teacher.arm] has made them.
	adversary adversary.Adversary
	strategy  adversary.Strategy

	state   State
	past    adversary.Past
	answers map[key]byte        // the character of each, so that the collector has no pointer to follow
	traces  *concepts.TraceTree // in place of answers, for a machine with outputs
	outputs []concepts.Answer   // that machine's, once a lie has needed them
	// transcribing says that past.Transcript is kept.
	transcribing bool
	// omitted holds the points that a non-strict EQ passes over, a region aside.
	omitted    []concepts.Point
	cited      map[concepts.Point]bool // returned as a counterexample, truthfully or not
	falsehoods []concepts.Point        // the false counterexamples
	unrepeated []concepts.Point        // those of them that may come once more
}

// New returns the teacher at the start of a lesson on the setup's concept.
func New(setup Setup, catalog adversary.Catalog) *Teacher {
	return Hiding(&known{domain: setup.Rules.Domain, concept: setup.Target}, setup, catalog)
}

// Hiding returns the teacher at the start of a lesson on any kind of target.
func Hiding(target Target, setup Setup, catalog adversary.Catalog) *Teacher {
	t := &Teacher{
		setup: setup, target: target, catalog: catalog,
		state: Open, answers: map[key]byte{}, cited: map[concepts.Point]bool{},
		traces: concepts.NewTraceTree(setup.Rules.Domain),
	}
	t.transcribing = adversary.WantsTranscript(catalog.Adversaries, setup.Adversary) || adversary.WantsTranscript(catalog.Strategies, setup.Counterexample)
	if setup.Rules.Membership == concepts.LMQ {
		t.omitted = slices.Clone(setup.Fixed)
	}
	return t
}

// arm makes the adversary and the strategy. Only a new query needs them, so a
// lesson can be replayed and read by a program whose catalog lacks them.
func (t *Teacher) arm() error {
	if t.strategy != nil {
		return nil
	}
	scene := adversary.Scene{Rules: t.setup.Rules, Target: t.target.Concept(), Seed: t.setup.Seed, Faults: t.setup.Faults}
	var err error
	if t.setup.Adversary == "" {
		t.adversary = adversary.Fixed(t.setup.Fixed)
	} else {
		t.adversary, err = t.catalog.Adversary(t.setup.Adversary, scene)
	}
	if err != nil {
		return err
	}
	strategy, err := t.catalog.Strategy(t.setup.Counterexample, scene)
	if err != nil {
		return err
	}
	t.strategy = strategy
	return nil
}

// Setup returns what the teacher was made from.
func (t *Teacher) Setup() Setup { return t.setup }

// State says whether and how the lesson has ended.
func (t *Teacher) State() State { return t.state }

// Cost returns what has been charged.
func (t *Teacher) Cost() concepts.Cost {
	cost := t.past.Cost
	if meter, ok := t.target.(Meter); ok {
		cost.Resets, cost.Symbols = meter.Spent()
	}
	return cost
}

// Told returns the faults so far. The slices are shared: only read them.
func (t *Teacher) Told() Told { return Told{t.past.Unanswered, t.past.Lies, t.falsehoods} }

// Replay repeats a step that a teacher with the same setup took. It consults no
// adversary, so a change to one cannot rewrite an old lesson.
func (t *Teacher) Replay(r Record) {
	lies := r.Lies
	lied := func(p concepts.Point) bool {
		lie := len(lies) > 0 && lies[0] == p
		if lie {
			lies = lies[1:]
		}
		return lie
	}
	for i, p := range r.Points {
		if t.traces != nil {
			t.run(p, func(n int) (concepts.Answer, bool) { return r.Traces[i][n], lied(p[:n]) })
			continue
		}
		k, _ := t.hash(p)
		t.answers[k] = r.Answers[i][0]
		t.answered(p, r.Answers[i], lied(p))
	}
	if r.Verdict.Outcome != "" {
		t.judged(r)
	}
	t.state = r.State
}

// Expire ends a lesson that is open, and leaves any other as it is.
func (t *Teacher) Expire() Record {
	if t.state == Open {
		t.state = Expired
	}
	return Record{State: t.state}
}

// afford refuses a new charge on a lesson that has ended or cannot pay it.
func (t *Teacher) afford(price int) error {
	if t.state != Open {
		return fmt.Errorf("%w (%s)", ErrEnded, t.state)
	}
	if budget := t.setup.Rules.Budget; budget > 0 && price > t.left() {
		return fmt.Errorf("%w: it costs %d, and %d of %d are left", ErrBudget, price, t.left(), budget)
	}
	return nil
}

func (t *Teacher) left() int { return t.setup.Rules.Budget - t.Cost().Total(t.setup.Rules.Price) }

// settle ends a lesson that can no longer pay for a yes, and returns the state.
func (t *Teacher) settle() State {
	if r := t.setup.Rules; t.state == Open && r.Equivalence && r.Budget > 0 && t.left() < r.Price {
		t.state = BudgetSpent
	}
	return t.state
}

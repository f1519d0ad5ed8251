// Package adversary holds the choices that the rules of a lesson leave to the
// teacher: where to spend its faults, and which counterexample to return.
//
// Nothing here is trusted. The teacher keeps the budgets, remembers the answers
// and checks each counterexample, whatever an [Adversary] or [Strategy] says.
package adversary

import (
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
)

// A Scene is what stays fixed for a whole lesson.
type Scene struct {
	Rules  concepts.Rules
	Target concepts.Concept
	// Seed is the lesson's secret. Draw from it with [concepts.Rand].
	Seed uint64
	// Faults is the bound on omissions or lies, even if the rules hide it.
	Faults int
}

// A Past sums up a lesson so far. Its slices are the teacher's: only read them.
type Past struct {
	Cost concepts.Cost
	// Unanswered and Lies are the points so answered, in order.
	Unanswered, Lies []concepts.Point
	// Incidental counts the silences of MMQ. They are not the adversary's to spend,
	// and count as no faults here.
	Incidental int
	// RoundFaults counts the faults since the last EQ.
	RoundFaults int
	// Transcript has every charged query, in order. It is kept only if the lesson's
	// adversary or strategy asks for it, by [Entry.Transcript].
	Transcript []Exchange
}

// An Exchange is a new point and what was said there, or else an EQ.
type Exchange struct {
	Point  concepts.Point
	Answer concepts.Answer

	// Hypothesis is nil unless this is an EQ.
	Hypothesis concepts.Concept
	Verdict    concepts.Verdict
}

// Faults returns the number of points that got no answer or a wrong one.
func (p Past) Faults() int { return len(p.Unanswered) - p.Incidental + len(p.Lies) }

// A Query is a point that the learner asks for the first time.
type Query struct {
	Point concepts.Point
	// Answer is the target's value there, and Value whether that is true. For a
	// machine with outputs the point is one prefix of the word asked.
	Answer concepts.Answer
	Value  bool
	// Coin is uniform in [0, 1), and fixed by the point and the lesson's seed.
	Coin float64
	Past Past
}

// An Adversary spends the omissions of LMQ or the lies of MMQ. It must keep no
// state between calls, since a lesson may be rebuilt from its log at any time.
type Adversary interface {
	// Strikes reports whether to spend a fault on the query. It is called only
	// while one is left and the rules allow it there.
	Strikes(q Query) bool
}

// Func makes an [Adversary] of a function.
type Func func(Query) bool

// Strikes implements [Adversary].
func (f Func) Strikes(q Query) bool { return f(q) }

// A Dispute is a hypothesis that has been shown wrong.
type Dispute struct {
	Hypothesis concepts.Concept
	// Found is a counterexample in the strategy's style.
	Found concepts.Point
	// Differs reports whether a point of the domain would do as well.
	Differs func(concepts.Point) bool
	Past    Past
}

// A Strategy chooses counterexamples. Like an [Adversary] it keeps no state.
type Strategy interface {
	// Style says what the search for a difference should return.
	Style() equiv.Style
	// Choose returns the counterexample to send. If that is none, the teacher
	// sends the one that it found.
	Choose(d Dispute) concepts.Point
}

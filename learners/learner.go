// Package learners says what a learner is: a plain function that questions an
// [Oracle] until it knows the target. The algorithms are in the packages below.
package learners

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
)

// An Oracle is a learner's only way to the target. One goroutine at a time uses it.
type Oracle interface {
	// Ask returns one answer for each point, in order, by whichever membership
	// query the rules grant. The batch may have any length. Ask keeps neither slice.
	Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error)
	// Guess asks an equivalence query. It returns equal if the teacher says yes,
	// else a counterexample, or [ErrUndecided].
	Guess(ctx context.Context, h concepts.Concept) (counterexample concepts.Point, equal bool, err error)
}

// A Func is a learning algorithm. It returns the hypothesis to which the oracle
// said yes or, if it asks no equivalence query to end with, its conclusion.
//
// A Func must be deterministic: the same rules, seed and replies give the same
// queries. It returns every error of the oracle, ends on contradictory answers
// with [ErrStuck], and polls ctx in long computations.
type Func func(ctx context.Context, o Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error)

// The ways in which learning ends without a result. Test with [errors.Is].
var (
	// ErrStuck means that the replies fit no target of the learner's class.
	ErrStuck = errors.New("the answers contradict each other")
	// ErrUnanswered means that a learner which needs every answer was denied one.
	ErrUnanswered = errors.New("a membership query went unanswered")
	// ErrUndecided means that an equivalence query exceeded the teacher's work limit.
	ErrUndecided = errors.New("the teacher could not decide an equivalence query within its work limit")
	// ErrBudget means that the next query would cost more than is left.
	ErrBudget = errors.New("the query budget is spent")
	// ErrRefuted means that a conclusion has a counterexample. It is an [ErrStuck].
	ErrRefuted error = refuted{}
)

type refuted struct{}

func (refuted) Error() string { return "the learner's conclusion is wrong" }
func (refuted) Unwrap() error { return ErrStuck }

// Faults is a set of ways in which a teacher misbehaves.
type Faults uint8

// The faults.
const (
	Silence              Faults = 1 << iota // IMQ, or MMQ with silence
	Omissions                               // LMQ on at most ℓ points
	Region                                  // LMQ outside a region
	Lies                                    // MMQ
	FalseCounterexamples                    // malicious EQ
)

// FaultsOf returns the faults that the rules allow the teacher.
func FaultsOf(rules concepts.Rules) Faults {
	var f Faults
	switch {
	case rules.Membership == concepts.LMQ && rules.Region:
		f = Region
	case rules.Membership == concepts.LMQ && rules.Faults != 0:
		f = Omissions
	case rules.Membership == concepts.MMQ && rules.Faults != 0:
		f = Lies
	}
	if (rules.Membership == concepts.IMQ || rules.Membership == concepts.MMQ) && rules.P != 0 {
		f |= Silence
	}
	if rules.Equivalence && rules.FalseCounterexamples != 0 {
		f |= FalseCounterexamples
	}
	return f
}

// A Learner is an algorithm and what it declares about itself.
type Learner struct {
	Name string
	// Summary says in one line what it learns and where it comes from.
	Summary string
	// Classes are those that it learns. [concepts.ClassBoolean] includes every
	// class over assignments.
	Classes []concepts.Class
	// Requires, if set, says why it cannot learn under rules of one of its Classes.
	Requires func(concepts.Rules) error
	// Membership and Equivalence say which queries it asks.
	Membership, Equivalence bool
	// Proper says that its hypotheses are of the class that it learns.
	Proper bool
	// Tolerates is what it survives with no wrapper, singly and together.
	Tolerates Faults
	// Unbounded is those of them under which its cost has no proved bound. The
	// catalog then races it with a wrapper that has one.
	Unbounded Faults
	// Rank, if set, says how its cost compares with other learners' under rules of
	// one of its Classes.
	Rank func(concepts.Rules) Rank
	// Rival, if set, says under which rules it may be far cheaper than the learner
	// that ranks first, or far dearer, depending on the target. Left to choose, the
	// catalog then runs both.
	Rival func(concepts.Rules) bool
	// Bound, if set, returns the most queries that it asks of an honest teacher,
	// repeats and the final yes included, or false if the rules do not say enough.
	Bound func(concepts.Rules) (concepts.Cost, bool)
	Learn Func
}

// A Wrapper makes base learners survive a faulty teacher.
type Wrapper struct {
	Name string
	// Summary says in one line what it survives and where it comes from.
	Summary string
	// Fits says why wrapping base would not be sound under the rules, if so.
	// It may assume that base learns the class and is granted its queries.
	Fits func(base Learner, rules concepts.Rules) error
	// Rank, if set, says how its cost compares with other wrappers'.
	Rank func(base Learner, rules concepts.Rules) Rank
	// Wrap returns the robust algorithm. It treats base as a black box.
	Wrap func(base Learner) Func
}

// A Rank is an algorithm's own word on its cost, by which the catalog chooses.
type Rank int

// The ranks, in order of preference.
const (
	Cheap Rank = iota - 1
	Usual
	Dear
)

// If returns r if the condition holds, and otherwise [Usual].
func (r Rank) If(condition bool) Rank {
	if condition {
		return r
	}
	return Usual
}

// Labels asks the points in one batch for a learner that needs every answer.
// It fails with [ErrUnanswered] if one is missing.
func Labels(ctx context.Context, o Oracle, points ...concepts.Point) ([]bool, error) {
	answers, err := o.Ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	labels := make([]bool, len(answers))
	for i, a := range answers {
		if a == concepts.Unanswered {
			return nil, ErrUnanswered
		}
		labels[i] = a == concepts.True
	}
	return labels, nil
}

// Label is [Labels] for one point.
func Label(ctx context.Context, o Oracle, p concepts.Point) (bool, error) {
	labels, err := Labels(ctx, o, p)
	return err == nil && labels[0], err
}

// VerdictOf returns the results of [Oracle.Guess] as the teacher's reply, in
// which being undecided is no error.
func VerdictOf(counterexample concepts.Point, equal bool, err error) (concepts.Verdict, error) {
	switch {
	case errors.Is(err, ErrUndecided):
		return concepts.Verdict{Outcome: concepts.Undecided}, nil
	case err != nil:
		return concepts.Verdict{}, err
	case equal:
		return concepts.Verdict{Outcome: concepts.Equal}, nil
	}
	return concepts.Verdict{Outcome: concepts.Different, Counterexample: counterexample}, nil
}

// Confirm puts a conclusion to an equivalence query. It fails with [ErrRefuted]
// if there is a counterexample.
func Confirm(ctx context.Context, o Oracle, domain concepts.Domain, h concepts.Concept) error {
	counterexample, equal, err := o.Guess(ctx, h)
	if err != nil || equal {
		return err
	}
	return fmt.Errorf("%w: the teacher objects at %.80s", ErrRefuted, domain.Format(counterexample))
}

package teacher

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
)

// A Target is what a teacher hides. The teacher calls it before it changes any
// state of its own, so an error refuses the learner's call and costs it nothing.
type Target interface {
	// Values returns the value at each of some distinct points. A real target
	// may leave a point [concepts.Unanswered]. A machine with outputs returns the
	// whole [concepts.Trace] of each word, one after another.
	Values(ctx context.Context, points []concepts.Point) ([]concepts.Answer, error)
	// Compare looks for a point at which h is wrong. The context is the work
	// limit: when it ends, Compare returns its error. A machine that nobody knows
	// must add its trace to a counterexample.
	Compare(ctx context.Context, h concepts.Concept, s equiv.Search) (concepts.Verdict, error)
	// Concept returns the function itself, or nil if nobody knows it.
	Concept() concepts.Concept
}

// A Meter is a [Target] that counts the cost of a machine with outputs itself, as it
// reruns and tests words that no query names.
type Meter interface {
	// Spent returns the runs so far and their steps, those of refused calls included.
	Spent() (resets, symbols int)
}

// known is a [Target] that is a concept in memory. It compares by proof.
type known struct {
	domain  concepts.Domain
	concept concepts.Concept
	checker *equiv.Checker // made for the first comparison
}

func (k *known) Concept() concepts.Concept { return k.concept }

func (k *known) Values(_ context.Context, points []concepts.Point) ([]concepts.Answer, error) {
	values := make([]concepts.Answer, 0, len(points))
	for _, p := range points {
		if concepts.HasOutputs(k.domain) {
			values = append(values, traceOf(k.domain, k.concept, p)...)
		} else {
			values = append(values, k.concept.Answer(p))
		}
	}
	return values, nil
}

func (k *known) Compare(ctx context.Context, h concepts.Concept, s equiv.Search) (concepts.Verdict, error) {
	if k.checker == nil {
		k.checker = equiv.New(k.domain, k.concept)
	}
	p, found, err := k.checker.Find(ctx, h, s)
	if err != nil {
		return concepts.Verdict{}, err
	}
	if !found {
		return concepts.Verdict{Outcome: concepts.Equal}, nil
	}
	return concepts.Verdict{Outcome: concepts.Different, Counterexample: p}, nil
}

package repair

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// search is the last resort. It goes back to the teacher's answers and tries
// every way to overturn 0, 1, 2… of those that the learner uses. One way tells it
// only the truth. Stored counterexamples refute most others without a query, but
// for ℓ wrong labels among t the time is of the order of tˡ.
func (r *repairer) search(ctx context.Context) (concepts.Concept, error) {
	r.newCritic, r.stepCost = newCredulous, freeSteps
	for _, e := range r.entries {
		if !e.certain && e.answer != "" && e.answer != concepts.Unanswered {
			e.label = e.answer
		}
	}
	for flips := 0; ; flips++ {
		switch h, more, err := r.try(ctx, flips, 0); {
		case errors.Is(err, errRevised):
			flips = -1
		case h != nil || err != nil:
			return h, err
		case !more:
			return nil, fmt.Errorf("%w, whichever of them are wrong", learners.ErrStuck)
		}
	}
}

// try plays with every choice of so many more labels overturned, among those that
// the learner uses from the given place on. It reports whether more could be.
func (r *repairer) try(ctx context.Context, flips, from int) (h concepts.Concept, more bool, err error) {
	h, err = r.play(ctx)
	if !errors.Is(err, learners.ErrStuck) {
		return h, false, err
	}
	for i, e := range r.used {
		believed := e.label
		if i < from || e.certain || believed.IsOutput() { // an output has no opposite to try
			continue
		} else if flips == 0 {
			return nil, true, nil
		}
		e.label = concepts.AnswerOf(believed == concepts.False)
		h, further, err := r.try(ctx, flips-1, i+1)
		if !e.certain {
			e.label = believed
		}
		if h != nil || err != nil {
			return h, false, err
		}
		more = more || further
	}
	return nil, more, nil
}

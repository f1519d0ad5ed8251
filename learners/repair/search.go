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
	r.critic, r.stepCost = credulous{}, freeSteps
	for _, e := range r.entries {
		if !e.certain && e.answer != "" && e.answer != concepts.Unanswered {
			e.label = e.answer
		}
	}
	for changes := 0; ; changes++ {
		switch h, more, err := r.try(ctx, changes, 0); {
		case errors.Is(err, errRevised):
			changes = -1
		case h != nil || err != nil:
			return h, err
		case !more:
			return nil, fmt.Errorf("%w, whichever of them are wrong", learners.ErrStuck)
		}
	}
}

// try plays with every choice of so many more labels overturned, among those that
// the learner uses from the given place on. It reports whether more could be.
func (r *repairer) try(ctx context.Context, changes, from int) (h concepts.Concept, more bool, err error) {
	h, err = r.play(ctx)
	if !errors.Is(err, learners.ErrStuck) {
		return h, false, err
	}
	for i, e := range r.used {
		believed := e.label
		for _, label := range r.labels {
			if i < from || e.certain || label == believed {
				continue
			} else if changes == 0 {
				return nil, true, nil
			}
			e.label = label
			h, further, err := r.try(ctx, changes-1, i+1)
			if !e.certain {
				e.label = believed
			}
			if h != nil || err != nil {
				return h, false, err
			}
			more = more || further
		}
	}
	return nil, more, nil
}

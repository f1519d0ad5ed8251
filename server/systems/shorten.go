package systems

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// shortened cuts down the counterexample of a stage that tests long words. A learner
// takes its suffixes from counterexamples, and pays for them in every later query.
func (t *target) shortened(find stage) stage {
	return func(ctx context.Context, h *hypothesis) (concepts.Point, error) {
		w, err := find(ctx, h)
		if w == "" || err != nil {
			return "", err
		}
		short, err := t.dropPrefix(ctx, h, w)
		if err != nil {
			return "", err
		}
		if short, err = t.dropLoops(ctx, h, short); err != nil {
			return "", err
		}
		if short, err = t.test(ctx, h, short); short != "" || err != nil {
			return short, err
		}
		return t.shortened(find)(ctx, h) // the runs on the way have overturned it
	}
}

// dropPrefix puts an access word in the place of as long a prefix of w as it can.
func (t *target) dropPrefix(ctx context.Context, h *hypothesis, w concepts.Point) (concepts.Point, error) {
	states := h.states(w)
	for kept := 2; kept < len(w); kept += 1 + kept/3 { // 2, 3, 5, 7, 10, 14 and so on
		cut := len(w) - kept
		access := h.access[states[cut]]
		if len(access) == cut {
			break
		}
		if shorter, err := t.test(ctx, h, access+w[cut:]); shorter != "" || err != nil {
			return shorter, err
		}
	}
	return w, nil
}

// dropLoops tries w without each stretch that h takes from a state back to itself.
func (t *target) dropLoops(ctx context.Context, h *hypothesis, w concepts.Point) (concepts.Point, error) {
	for from := 0; from < len(w); from++ {
		states, to := h.states(w), len(w)-1
		for states[to] != states[from] {
			to--
		}
		if to == from {
			continue
		}
		shorter, err := t.test(ctx, h, w[:from]+w[to:])
		if err != nil {
			return "", err
		} else if shorter != "" {
			w = shorter
		}
	}
	return w, nil
}

package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
	"github.com/fallible/fallible/learners/race"
)

// None runs a learner as it is. If the teacher may commit a fault that the
// learner does not tolerate, None watches the dialogue and ends it at the first
// sign of one, so that the learner cannot loop.
var None = learners.Wrapper{
	Name:    "none",
	Summary: "only what the learner itself tolerates",
	Fits: func(base learners.Learner, rules concepts.Rules) error {
		if left := base.Untolerated(rules); left != 0 {
			return fmt.Errorf("it does not tolerate %v", left)
		}
		return nil
	},
	Rank: func(base learners.Learner, rules concepts.Rules) learners.Rank {
		return learners.Cheap.If(!race.Needed(base, rules))
	},
	Wrap: func(base learners.Learner) learners.Func {
		return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
			left := base.Untolerated(rules)
			if left == 0 {
				return base.Learn(ctx, o, rules, seed)
			}
			h, err := watch(ctx, o, base, rules, seed)
			if errors.Is(err, learners.ErrStuck) || errors.Is(err, learners.ErrUnanswered) {
				err = fmt.Errorf("%w, and %s does not tolerate %v", err, base.Name, left)
			}
			return h, err
		}
	},
}

// maxRepeats is how many old points in a row a watched learner may ask. Repeats
// are free, so no budget would end a loop of them.
const maxRepeats = 1 << 20

func watch(ctx context.Context, o learners.Oracle, base learners.Learner, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	w := &watcher{
		oracle:   o,
		domain:   rules.Domain,
		tolerant: base.Untolerated(rules)&learners.Missing == 0,
		answers:  learners.NewCache(o),
		guessed:  map[concepts.Digest]bool{},
	}
	run := driver.Start(ctx, base.Learn, rules, seed, driver.Options{Misled: true})
	defer run.Close()
	for !run.Done() && w.sign == nil {
		run.Forward(ctx, w)
	}
	if w.sign != nil {
		return nil, w.sign
	}
	h, err := run.Result()
	if err != nil || w.accepted || !rules.Equivalence {
		return h, err
	}
	// A conclusion drawn from answers that may be false is worth one check.
	if err := learners.Confirm(ctx, w, rules.Domain, h); err != nil {
		return nil, err
	}
	return h, nil
}

// A watcher is an oracle that fails at the first sign of a fault or of a loop.
type watcher struct {
	oracle   learners.Oracle
	domain   concepts.Domain
	tolerant bool // of missing answers
	answers  *learners.Cache
	guessed  map[concepts.Digest]bool
	repeats  int
	accepted bool
	sign     error
}

func (w *watcher) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := w.oracle.Ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	if !w.tolerant && slices.Contains(answers, concepts.Unanswered) {
		w.sign = learners.ErrUnanswered
	}
	for i, a := range answers {
		w.note(points[i], a)
	}
	return answers, w.sign
}

func (w *watcher) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if w.guessed[h.Shape().Digest] {
		w.sign = fmt.Errorf("%w: the learner came back to a refuted hypothesis", learners.ErrStuck)
		return "", false, w.sign
	}
	w.guessed[h.Shape().Digest] = true
	x, equal, err := w.oracle.Guess(ctx, h)
	w.accepted = equal
	if equal || err != nil {
		return x, equal, err
	}
	if !concepts.HasOutputs(w.domain) { // there the learner asks for the true output
		w.note(x, concepts.AnswerOf(!h.Eval(x)))
	}
	return x, false, w.sign
}

func (w *watcher) note(p concepts.Point, a concepts.Answer) {
	w.repeats++
	if !w.answers.Knows(p) {
		w.repeats = 0
	}
	if err := w.answers.Record(p, a); err != nil {
		w.sign = fmt.Errorf("%w at %s", err, w.domain.Format(p))
	} else if w.repeats > maxRepeats {
		w.sign = fmt.Errorf("%w: the learner keeps asking what it has been told", learners.ErrStuck)
	}
}

package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// oddStreak is the chance below which a streak of equal answers looks like the
// work of a wrong one.
const oddStreak = 1.0 / 256

// A streak follows the answers of a run for as long as they are equal.
type streak struct {
	seen   [2]int // answers so far, by label
	before *entry // the last answer of the other label
	last   *entry
	chance float64 // that the streak is so long, by the frequencies in seen
}

// vigilant reports whether it pays to check answers before any harm is proved.
func (r *repairer) vigilant() bool { return r.voting && !r.flexible && !r.searching }

// watch looks for two early signs of a wrong label as the learner is about to be
// told e. One is that the learner asks the same point in round after round, as it
// would if that kept it from its goal. The other is a streak that is too long.
func (r *repairer) watch(ctx context.Context, past *run, e *entry) error {
	if !r.vigilant() {
		return nil
	}
	if e.run == r.runs && int(e.round) != len(past.rounds) {
		if err := r.vote(ctx, e, int(e.rounds)+1); err != nil {
			return err
		}
	}
	s, label := &past.streak, concepts.Digit(e.label)&1
	if s.last == nil || s.last.label != e.label {
		s.before, s.chance = s.last, 1
	}
	s.chance *= float64(s.seen[label]+1) / float64(s.seen[0]+s.seen[1]+2)
	s.seen[label]++
	if s.last = e; s.before != nil && s.chance < oddStreak {
		return r.vote(ctx, s.before, firstLead)
	}
	return nil
}

// audit votes on the last answer of each label before the teacher sees a
// hypothesis. A learner that closes in on something asks these nearest to it.
func (r *repairer) audit(ctx context.Context, past *run) error {
	for _, e := range []*entry{past.streak.last, past.streak.before} {
		if e != nil {
			if err := r.vote(ctx, e, firstLead); err != nil {
				return err
			}
		}
	}
	if r.revised {
		return errRevised
	}
	return nil
}

// blame changes one label of a run that got stuck, and returns errRevised. If it
// finds none to change, it returns [learners.ErrStuck].
//
// The guilty round is the one that brought in the mistake which the fatal
// counterexample shows. The prime suspect is its last answer that agrees with the
// learner's mistake. If that is a guess of ours it goes at once, and if it is the
// teacher's word it goes once votes have found nothing better.
func (r *repairer) blame(ctx context.Context, past *run) error {
	if !r.voting || past.fatal == nil {
		return learners.ErrStuck
	}
	guilty := len(past.rounds) - 1
	for guilty > 0 && past.rounds[guilty-1].hypothesis.Eval(past.fatal.point) != past.fatal.label {
		guilty--
	}
	start := 0
	if guilty > 0 {
		start = past.rounds[guilty-1].end
	}
	var misleading, others []*entry
	for _, e := range slices.Backward(past.used[start:past.rounds[guilty].end]) {
		switch {
		case e.certain || e.forced:
		case e.label != past.fatal.label:
			misleading = append(misleading, e)
		default:
			others = append(others, e)
		}
	}
	if len(misleading) == 0 || misleading[0].trusted() {
		if err := r.overturn(ctx, slices.Concat(misleading, []*entry{past.fatal}, others)); err != nil {
			return err
		}
	}
	if len(misleading) > 0 {
		r.relabel(misleading[0], past.fatal.label)
		misleading[0].forced = true
		return errRevised
	}
	slices.Reverse(past.used)
	if err := r.overturn(ctx, past.used); err != nil {
		return err
	}
	return learners.ErrStuck
}

// overturn votes on the suspects in turn, until one changes.
func (r *repairer) overturn(ctx context.Context, suspects []*entry) error {
	for _, e := range suspects {
		if err := r.vote(ctx, e, firstLead+1); err != nil {
			return err
		}
		if r.revised {
			return errRevised
		}
	}
	return nil
}

// search is the last resort. It goes back to the teacher's answers and tries
// every way to overturn 0, 1, 2… of those that the learner uses. One way tells it
// only the truth. Stored counterexamples refute most others without a query, but
// for ℓ wrong labels among t the time is of the order of tˡ.
func (r *repairer) search(ctx context.Context) (concepts.Concept, error) {
	r.searching = true
	for _, e := range r.entries {
		if !e.certain && e.answered() {
			e.label = e.answer == concepts.True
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
	var past run
	if h, err = r.play(ctx, &past); !errors.Is(err, learners.ErrStuck) {
		return h, false, err
	}
	for i := from; i < len(past.used); i++ {
		e := past.used[i]
		if e.certain {
			continue
		} else if flips == 0 {
			return nil, true, nil
		}
		e.label = !e.label
		h, further, err := r.try(ctx, flips-1, i+1)
		if !e.certain {
			e.label = !e.label
		}
		if more = more || further; h != nil || err != nil {
			return h, false, err
		}
	}
	return nil, more, nil
}

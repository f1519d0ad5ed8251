package monotone

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Simon is MDNF-LEARNER from §5 of Simon, "How Many Missing Answers can be
// Tolerated by Query Learners?". It survives missing answers by taking every
// unanswered point, a blind spot, for a term until a counterexample objects.
//
// By his Theorem 2, for m terms and p < 0.618 it expects to ask at most
// (2mn + (1−p)m) / (1−p−p²) queries before the final yes. Under LMQ a walk that
// finds no term has met a new omission, so at most ℓ walks are wasted.
var Simon = learners.Learner{
	Name:        "simon",
	Summary:     "monotone DNF when answers go missing (Simon, Theorem 2)",
	Classes:     []concepts.Class{concepts.ClassMonotone},
	Membership:  true,
	Equivalence: true,
	Proper:      true,
	Tolerates:   learners.Silence | learners.Omissions,
	Bound:       oneWalkPerTerm,
	Learn:       simon,
}

func simon(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	zero := rules.Domain.(concepts.Assignments).Fill(false)
	h := concepts.NewDNF()
	sure := concepts.NewDNF()          // the terms of h that were answered true
	wrong := map[concepts.Point]bool{} // the paper's WP
	for {
		x, equal, err := o.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case sure.Eval(x) || wrong[x] && !h.Eval(x):
			return nil, learners.ErrStuck
		case h.Eval(x):
			below := slices.Collect(h.Satisfied(x))
			for _, t := range below {
				wrong[t.Force(zero)] = true
			}
			h = h.Without(below...)
		default:
			end, blind, err := newPoints(ctx, o, x, wrong)
			if err != nil {
				return nil, err
			}
			// Blind spots can be refuted later, so none may displace a longer term.
			h, sure = h.With(append(blind, end)...), sure.With(end)
		}
	}
}

// newPoints walks down from the true point x until no step is answered true. It
// returns the term where it ends, and those of all blind spots on the way.
func newPoints(ctx context.Context, o learners.Oracle, x concepts.Point, wrong map[concepts.Point]bool) (end concepts.Term, blind []concepts.Term, err error) {
	untried := x.Ones()  // the paper's Q
	var unanswered []int // the paper's B
	for len(untried) > 0 {
		v := untried[0]
		untried = untried[1:]
		below := x.Flip(v)
		if wrong[below] {
			continue
		}
		answers, err := o.Ask(ctx, below)
		if err != nil {
			return nil, nil, err
		}
		switch answers[0] {
		case concepts.Unanswered:
			unanswered, blind = append(unanswered, v), append(blind, concepts.Above(below))
		case concepts.True:
			x, untried, unanswered = below, append(untried, unanswered...), nil
		}
	}
	return concepts.Above(x), blind, nil
}

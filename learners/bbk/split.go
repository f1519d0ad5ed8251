package bbk

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
	"github.com/fallible/fallible/learners/exhaustive"
	"github.com/fallible/fallible/learners/regions"
)

// Split returns MMQ-LEARN of Figure 5. It survives ℓ₁ lies and ℓ₂ false
// counterexamples.
//
// A copy that cannot continue, or takes more than the t steps that it would need
// with an honest teacher, has been misled about a point of its cell, and the cell
// is split. The cells of one level are disjoint, so at most ℓ = ℓ₁+ℓ₂ of them are
// split (Claim 21), and at most 2nℓ+1 copies run t steps each (Claim 23). The
// schedule says where t comes from.
//
// The paper does not mix lies of either kind with missing answers. Here
// omissions are isolated, and other silence is left to a base learner that
// tolerates it, or else to [Region] or [exhaustive.Wrapper] within each cell.
func Split(schedule Schedule) learners.Wrapper {
	const handled = learners.Lies | learners.FalseCounterexamples | learners.Omissions
	return learners.Wrapper{
		Name:    "split",
		Summary: "lies and false counterexamples, by splitting the cell of a misled learner (Bisht, Bshouty and Khoury, Theorem 17)",
		Fits: func(base learners.Learner, rules concepts.Rules) error {
			if !rules.Equivalence {
				return errors.New("only equivalence queries can show a lie, and none are granted")
			}
			if _, boolean := rules.Domain.(concepts.Assignments); schedule.Paper && !boolean {
				return errors.New("the paper's schedule is made for n variables, so it needs assignments")
			}
			lying := learners.FaultsOf(rules)&(learners.Lies|learners.FalseCounterexamples) != 0
			if lying && !concepts.HasOutputs(rules.Domain) { // the other wrappers guess Boolean labels
				return fits(handled|learners.Missing, base, rules)
			}
			return fits(handled, base, rules)
		},
		Wrap: func(base learners.Learner) learners.Func {
			return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
				base := base
				switch base.Untolerated(rules) &^ handled {
				case learners.Region:
					base.Learn = Region(regions.F(0)).Wrap(base)
				case learners.Silence:
					base.Learn = exhaustive.Wrapper.Wrap(base)
				}
				if base.Exposed(rules)&^handled != 0 {
					base.Bound = nil // it holds only if every query is answered
				}
				for k := 0; ; k++ {
					s := schedule.stage(k, base, learners.Without(handled, rules))
					h, err := s.run(ctx, newTeam(o, base, handled, rules, seed), lies(rules))
					if !errors.Is(err, errLimit) {
						return h, err
					}
				}
			}
		},
	}
}

// run is Figure 5 for one guess at t. It ends with errLimit if the guess seems low.
func (s stage) run(ctx context.Context, t *team, lies int) (concepts.Concept, error) {
	defer t.close()
	t.options, t.limit = driver.Options{Steps: s.steps, Misled: true}, s.total
	t.work(whole(t.rules))
	splits, overruns := map[int]int{}, map[int]int{} // by level
	for {
		h, trouble, err := t.learn(ctx)
		if trouble == nil {
			return h, err
		}
		if trouble.points != nil {
			t.isolate(trouble)
			continue
		}
		leaf := trouble.leaf
		level := leaf.Depth()
		splits[level]++
		low := false
		if errors.Is(trouble.err, driver.ErrSteps) {
			overruns[level]++
			low = overruns[level] > s.overruns || level > s.depth
		}
		crowded := splits[level] > lies // against Claim 21
		switch {
		case crowded && overruns[level] == 0:
			return nil, fmt.Errorf("%w in more places than the teacher may lie, so the target is not of the class %s", learners.ErrStuck, t.rules.Class)
		case (crowded || low) && s.final:
			return nil, fmt.Errorf("the learner needs more than %d steps, or else %w in more places than the teacher may lie", s.steps, learners.ErrStuck)
		case (crowded || low) && s.total == 0:
			return nil, errLimit
		}
		leaf.Divide(leaf.Cell().Split())
		t.replace(leaf)
	}
}

// secretLies stands for a bound that the rules do not disclose. Without one, a t
// that is too low would split every cell down to single points. No teacher whose lies
// split more cells of one level is worth learning from in this way.
const secretLies = 1 << 14

// lies returns ℓ₁+ℓ₂.
func lies(rules concepts.Rules) int {
	sum := 0
	for fault, bound := range map[learners.Faults]int{learners.Lies: rules.Faults, learners.FalseCounterexamples: rules.FalseCounterexamples} {
		switch {
		case learners.FaultsOf(rules)&fault == 0:
		case bound == concepts.Undisclosed:
			sum += secretLies
		default:
			sum += bound
		}
	}
	return sum
}

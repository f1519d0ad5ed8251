// Package causes learns why a command fails, in few runs of it.
package causes

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/culprit"
	"github.com/fallible/fallible/learners"
)

// Learner turns each counterexample into a cause of failure, or into the switches
// that hide one, by the noisy bisection of [culprit.Theory]. It takes each answer
// for one run, which may be flaky at any rate, and asks as many points at once as
// the teacher runs.
//
// It ends on any function, whatever the membership queries say. It is cheap only
// where the causes are few and short, and its cost has no proved bound.
var Learner = learners.Learner{
	Name:        "causes",
	Summary:     "the causes of a flaky command's failure, and the switches that hide them",
	Classes:     []concepts.Class{concepts.ClassMonotone, concepts.ClassBoolean},
	Membership:  true,
	Equivalence: true,
	Tolerates:   learners.Silence | learners.Lies,
	Rank:        rank,
	Learn:       learn,
}

// rank keeps the learner for commands. A concept in memory may have thousands of terms.
func rank(rules concepts.Rules) learners.Rank {
	if rules.Tested {
		return learners.Cheap
	}
	return learners.Dear
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	theory := culprit.Theory{
		Test:     o.Ask,
		Noise:    culprit.Flaky(),
		Batch:    rules.Jobs,
		Monotone: rules.Class == concepts.ClassMonotone,
		Random:   concepts.Rand(seed, "causes"),
	}
	for {
		x, equal, err := o.Guess(ctx, theory.Causes())
		if err != nil {
			return nil, err
		}
		if equal {
			return theory.Causes(), nil
		}
		err = theory.Refine(ctx, x)
		if errors.Is(err, culprit.ErrContradiction) && theory.Monotone {
			err = fmt.Errorf("%w, so a switch seems to hide a failure: do not promise the class monotone", err)
		}
		if errors.Is(err, culprit.ErrContradiction) {
			return nil, fmt.Errorf("%w: %w", learners.ErrStuck, err)
		}
		if err != nil {
			return nil, err
		}
	}
}

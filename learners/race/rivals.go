package race

import (
	"context"
	"errors"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
)

// The pace of two methods of which either may be the cheaper by far.
const (
	// The favourite runs alone for so many steps a variable, and so many guesses. A
	// short DNF is learned by then, even if faults make each term dear.
	aloneSteps, aloneGuesses = 20, 48
	// Turns are an eighth of the race so far: a teacher is slow to switch hypotheses.
	rivalGrowth = 1.125
	// A little under 1, so that a favourite that wins costs less than twice its own steps.
	rivalShare = 0.85
)

// Rivals runs two methods over assignments in turns, until one gets the yes. It
// reports whether that was the rival. If the favourite is stuck, or meets an EQ that
// the teacher cannot decide, the rival runs on alone.
//
// The favourite is taken to pay for each term of the target. Where the rival's
// hypotheses show that it has far to go, it gets as little as one step for every
// [Lead] of the rival. Where they show no promise for long, the rival gets one for five.
//
// If the favourite needs F steps and the rival R, the two need at most R plus the larger
// of 1.33·R and the head start, with 5.7·R for 1.33·R if the rival showed no promise. They
// need at most (1+Lead)·F, and 1.85·F unless the terms were overestimated. The estimates
// cost a few percent more.
func Rivals(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64, favourite, rival learners.Func) (h concepts.Concept, overtaken bool, err error) {
	d, _ := rules.Domain.(concepts.Assignments)
	r := &Race{
		oracle: o, price: max(1, rules.Price),
		next:   pace{aloneSteps * d.N(), aloneGuesses, rivalGrowth},
		rival:  driver.Start(ctx, rival, rules, seed, driver.Options{}),
		census: &census{Oracle: o, domain: d, random: concepts.Rand(seed, "census")},
	}
	defer r.rival.Close()
	h, err = favourite(ctx, r, rules, seed)
	if !r.won && !errors.Is(err, learners.ErrStuck) && !errors.Is(err, learners.ErrUndecided) {
		return h, false, err
	}
	h, err = r.finish(ctx)
	return h, true, err
}

// Package race gives a fast method the worst case of a proved one, by running
// the two side by side: the paper's wrapper takes one step for every [Lead].
//
// Say that the fast method loops, and the paper's wrapper needs 1,000 steps. It
// takes 256 of them after 4,096 of the fast method, 256 more after 8,192, and the
// rest after 16,384. That ends the lesson.
package race

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/driver"
	"github.com/fallible/fallible/learners/exhaustive"
)

// The pace of a race. A step is a point or a hypothesis asked about, new or not.
const (
	// HeadStart is how many steps the fast method takes before the proved one has a
	// turn. It has another whenever they have doubled. Turns are few because a
	// teacher is slow to switch between two large hypotheses.
	HeadStart = 4096
	// Lead is how many steps of the fast method earn the proved one a step.
	Lead = 16
)

// Fallback gives a proved bound to a learner that survives omissions or lies by
// its own means. It runs the learner as it is, and behind it [bbk.Isolate] or
// [bbk.Split] over the same learner. Whichever gets the yes first ends both.
//
// If the paper's wrapper needs T steps, the pair needs at most
// max([HeadStart], 2·[Lead]·T) + T. The wrapper adds at most 1/Lead to the steps
// of a learner that wins.
var Fallback = learners.Wrapper{
	Name:    "fallback",
	Summary: "what the learner itself tolerates, with isolate or split behind it for a proved bound",
	Fits:    fits,
	Rank: func(base learners.Learner, rules concepts.Rules) learners.Rank {
		return learners.Cheap.If(Needed(base, rules))
	},
	Wrap: func(base learners.Learner) learners.Func {
		return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
			return Run(ctx, o, base, rules, seed, func(r *Race) (concepts.Concept, error) {
				return base.Learn(ctx, r, rules, seed)
			})
		}
	},
}

// Needed reports whether base has no proved bound under the rules, and [Fallback]
// would give it one.
func Needed(base learners.Learner, rules concepts.Rules) bool {
	return base.Exposed(rules)&base.Unbounded != 0 && fits(base, rules) == nil
}

func fits(base learners.Learner, rules concepts.Rules) error {
	if left := base.Untolerated(rules); left != 0 {
		return fmt.Errorf("it does not tolerate %v", left)
	}
	if !rules.Equivalence {
		return errors.New("only equivalence queries can tell a right result, and none are granted")
	}
	if _, ok := proved(base, rules); !ok {
		return errors.New("no wrapper with a proved bound is needed or fits here")
	}
	return nil
}

var (
	errOvertaken = errors.New("the rival finished first")
	// defeats end a method, but not the lesson.
	defeats = []error{learners.ErrStuck, learners.ErrUnanswered, learners.ErrUndecided, learners.ErrBudget}
)

// proved returns the wrapper from the papers that is sure to end under the rules,
// or false if none is needed or fits. Random silence allows no polynomial bound,
// but on words, which never run out, it could keep a fast method going for ever.
func proved(base learners.Learner, rules concepts.Rules) (learners.Wrapper, bool) {
	_, words := rules.Domain.(concepts.Words)
	w := bbk.Split(bbk.Schedule{})
	switch faults := base.Exposed(rules); {
	case faults == 0, faults&^learners.Lies == learners.Silence && !words:
		return w, false
	case faults == learners.Silence:
		w = exhaustive.Wrapper
	case faults == learners.Omissions:
		w = bbk.Isolate
	}
	return w, w.Fits(base, rules) == nil
}

// A pace says when the rival has its turns.
type pace struct {
	// The first turn waits for so many steps of the fast method, and so many guesses.
	steps, guesses int
	// growth is the factor by which those steps grow from one turn to the next.
	growth float64
}

// A Race is the oracle of a fast method. Now and then it gives a rival a turn, and
// it fails with errOvertaken once that has won.
type Race struct {
	oracle learners.Oracle
	price  int
	next   pace        // its steps are those at which the next turn comes
	rival  *driver.Run // nil if there is none
	won    bool        // by the rival

	steps, guesses int // of the fast method
	// census, if set, is the rival's oracle. It also says how long the turns are.
	census *census
}

// Run runs fast beside the paper's wrapper, if one fits. If fast gets stuck,
// the wrapper runs on alone.
func Run(ctx context.Context, o learners.Oracle, base learners.Learner, rules concepts.Rules, seed uint64, fast func(*Race) (concepts.Concept, error)) (concepts.Concept, error) {
	r := &Race{oracle: o, price: max(1, rules.Price), next: pace{steps: HeadStart, growth: 2}}
	if w, ok := proved(base, rules); ok {
		r.rival = driver.Start(ctx, w.Wrap(base), rules, seed, driver.Options{})
		defer r.rival.Close()
	}
	h, err := fast(r)
	if r.rival == nil || !r.won && !errors.Is(err, learners.ErrStuck) {
		return h, err
	}
	return r.finish(ctx)
}

// finish lets the rival run on alone.
func (r *Race) finish(ctx context.Context) (concepts.Concept, error) {
	for !r.rival.Done() {
		r.rival.Forward(ctx, r.oracle)
	}
	return r.rival.Result()
}

// Count counts steps of the fast method, and lets the rival take its share. A
// rival that is defeated merely drops out.
func (r *Race) Count(ctx context.Context, steps int) error {
	r.steps += steps
	if r.steps <= r.next.steps || r.guesses < r.next.guesses || r.rival == nil {
		return ctx.Err()
	}
	r.next.steps = int(r.next.growth * float64(r.steps))
	o, due := r.oracle, float64(r.steps)/Lead
	if r.census != nil {
		steps, err := r.census.due(ctx, r.rival.Steps().Total(r.price), r.steps, r.guesses)
		if err != nil {
			return err
		}
		o, due = r.census, steps
	}
	for !r.rival.Done() && float64(r.rival.Steps().Total(r.price)) <= due {
		r.rival.Forward(ctx, o)
		if !r.rival.Done() {
			continue
		}
		switch _, err := r.rival.Result(); {
		case err == nil:
			r.won = true
			return errOvertaken
		case !slices.ContainsFunc(defeats, func(defeat error) bool { return errors.Is(err, defeat) }):
			return err
		}
	}
	return ctx.Err()
}

// Ask implements [learners.Oracle].
func (r *Race) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if err := r.Count(ctx, len(points)); err != nil {
		return nil, err
	}
	return r.oracle.Ask(ctx, points...)
}

// Guess implements [learners.Oracle].
func (r *Race) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	r.guesses++
	if f, ok := h.(*concepts.DNF); ok && r.census != nil {
		r.census.found = f
	}
	if err := r.Count(ctx, r.price); err != nil {
		return "", false, err
	}
	return r.oracle.Guess(ctx, h)
}

// Package worst searches for the omissions or lies that cost a learner most.
//
// A learner is deterministic, so a set of faulty points has one cost, which a
// lesson with adversary=fixed measures. The search is a beam search over such
// sets. It knows nothing of the learner but the points that it asks, so it works
// on any. It finds a bad teacher, and proves no bound on the worst.
//
// A fault leaves all that was asked before it as it was, and may change all that
// comes after. So faults are added mostly in the order of time, which keeps the
// harm done by earlier ones: with a lesson of 400 points and 4 lies to tell, the
// first is sought among the first 200 points, and the next among the first two
// thirds of what follows it. Once all are placed, the search swaps one at a time.
package worst

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

const (
	// rounds is the most steps in which the faults are placed. A larger bound
	// places several at a time, so that its search is no longer.
	rounds = 16
	// beam is how many of the dearest sets each step builds on.
	beam = 3
)

// DefaultTries returns how many lessons a search plays unless it is told.
func DefaultTries(faults int) int { return 96 * min(faults, rounds) }

// A Search is for the worst faults of one lesson.
type Search struct {
	// Recipe has a bound on omissions or lies, and reveals its faults. Seed draws the lesson.
	Recipe *challenge.Recipe
	Seed   uint64

	Method      catalog.Method
	LearnerSeed uint64

	// Tries is about how many lessons to play, and Jobs how many at a time. The
	// result does not depend on Jobs.
	Tries, Jobs int
	// Patience, unless 0, is how long a lesson with faults may last before the learner
	// counts as beaten. A program gets 100 times its honest time by default, and at least 5 s.
	Patience time.Duration
	// Played, unless nil, is called after each lesson. Calls may be concurrent.
	Played func(Trial)
}

// A Result is what a search has found.
type Result struct {
	// Honest is the lesson with no fault told, and Worst the dearest of all.
	Honest, Worst Trial
	// Unrepeatable says that Worst ended otherwise when it was played again.
	Unrepeatable bool
}

// Run searches until its tries are used up, or the learner is beaten. If ctx ends
// first it returns the cause, along with what it had found by then.
func (s Search) Run(ctx context.Context) (Result, error) {
	honest, err := s.try(ctx, s.Recipe.SpentOn(nil), cutoff{})
	if err != nil {
		return Result{}, err
	}
	c := &climb{Search: s, random: concepts.Rand(s.Seed, "worst"), cutoff: s.cutoff(honest), worst: honest}
	err = c.run(ctx, honest)
	r := Result{Honest: honest, Worst: c.worst}
	if err != nil || !r.Worst.Solved {
		return r, err
	}
	again, err := s.try(ctx, s.Recipe.SpentOn(r.Worst.Points), c.cutoff)
	r.Unrepeatable = err == nil && compare(again, r.Worst) != 0
	return r, err
}

// A climb is a search in progress.
type climb struct {
	Search
	random *rand.Rand
	cutoff cutoff
	worst  Trial
}

func (c *climb) run(ctx context.Context, honest Trial) error {
	faults := c.Recipe.Faults()
	if faults == 0 || !honest.Solved {
		return nil
	}
	blind, err := c.blindStarts(ctx)
	if err != nil {
		return err
	}
	// Half of the tries place the faults, and half swap them.
	steps := min(faults, rounds)
	width := max(1, c.Tries/(2*steps))
	dearest := []Trial{honest}
	for step := range 2 * steps {
		size := min(faults, faults*(step+1)/steps)
		if !c.worst.Solved && len(c.worst.Points) <= size {
			break // no set of this size could be worse
		}
		if step == steps {
			dearest = dearestOf(append(dearest, blind...))
		}
		sets := make([][]concepts.Point, width)
		for i := range sets {
			sets[i] = c.vary(dearest[i%len(dearest)], size)
		}
		trials, err := c.tryAll(ctx, sets)
		if err != nil {
			return err
		}
		dearest = dearestOf(append(trials, dearest...))
	}
	return nil
}

// blindStarts tries the faults that each adversary of the catalog would tell, so
// that the result is no cheaper than theirs, however soon the search is ended.
func (c *climb) blindStarts(ctx context.Context) ([]Trial, error) {
	names := []string{c.Recipe.Adversary()}
	for _, entry := range c.Recipe.Adversaries.Adversaries {
		names = append(names, entry.Name)
	}
	var trials []Trial
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		recipe, err := c.Recipe.SpentBy(name)
		if err != nil {
			continue // it is for another domain, or needs settings
		}
		blind, err := c.try(ctx, recipe, c.cutoff)
		if err != nil {
			return nil, err
		}
		fixed, err := c.tryAll(ctx, [][]concepts.Point{blind.told})
		if err != nil {
			return nil, err
		}
		trials = append(trials, fixed...)
		if !c.worst.Solved {
			break
		}
	}
	return trials, nil
}

// vary returns a set of up to size faults: those that t told, less one if that
// leaves no room, and new ones at points that it asked.
func (c *climb) vary(t Trial, size int) []concepts.Point {
	set := slices.Clone(t.told)
	if len(set) >= size {
		i := c.random.IntN(len(set))
		set = slices.Delete(set, i, i+1)
	}
	candidates := t.asked
	if c.random.IntN(4) > 0 {
		candidates = upcoming(t.asked, set, size-len(set), c.Recipe.Faults()-len(set))
	}
	for _, i := range c.random.Perm(len(candidates)) {
		if len(set) == size {
			break
		}
		if !slices.Contains(set, candidates[i]) {
			set = append(set, candidates[i])
		}
	}
	return set
}

// upcoming returns the points after the last fault among which to place the next
// few of those that are left: twice their fair share of what remains.
func upcoming(asked, told []concepts.Point, few, left int) []concepts.Point {
	rest := asked
	if len(told) > 0 {
		rest = asked[slices.Index(asked, told[len(told)-1])+1:]
	}
	if len(rest) < few {
		return asked
	}
	return rest[:min(len(rest), max(few, 2*few*len(rest)/left))]
}

// tryAll plays a lesson for each set, and notes the worst of those that end. It
// stops at the first that beats the learner, since a loop takes long to tell.
func (c *climb) tryAll(ctx context.Context, sets [][]concepts.Point) ([]Trial, error) {
	trials := make([]Trial, len(sets))
	var beaten atomic.Bool
	var group errgroup.Group
	group.SetLimit(c.Jobs)
	for i := 0; i < len(sets) && !beaten.Load(); i++ {
		group.Go(func() (err error) {
			trials[i], err = c.try(ctx, c.Recipe.SpentOn(sets[i]), c.cutoff)
			trials[i].Points = sets[i]
			if !trials[i].Solved {
				beaten.Store(true)
			}
			return err
		})
	}
	err := group.Wait()
	trials = slices.DeleteFunc(trials, func(t Trial) bool { return t.Lesson == "" })
	if i := slices.IndexFunc(trials, func(t Trial) bool { return !t.Solved }); i >= 0 {
		trials = trials[:i+1] // how many more had begun depends on timing
	}
	for _, t := range trials {
		if compare(t, c.worst) > 0 {
			c.worst = t
		}
	}
	return trials, err
}

func dearestOf(trials []Trial) []Trial {
	slices.SortStableFunc(trials, func(a, b Trial) int { return compare(b, a) })
	return slices.Clone(trials[:min(len(trials), beam)])
}

// compare orders trials by how bad they are for the learner. An unsolved lesson
// is worse than any cost, and the fewer faults it took, the worse.
func compare(a, b Trial) int {
	switch {
	case a.Solved && b.Solved:
		return cmp.Compare(a.Total(), b.Total())
	case a.Solved:
		return -1
	case b.Solved:
		return +1
	}
	return cmp.Compare(len(b.Points), len(a.Points))
}

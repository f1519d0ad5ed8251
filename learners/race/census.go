package race

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/learners"
)

// A census draws points until so many are confirmed, or until it has drawn that many and one
// for every stepsPerDraw of the rival. A diagram with billions may have one in a hundred right.
const enough, stepsPerDraw = 16, 100

// A rival is promising if its recall is at least a tenth. One that is not after trial·n² steps
// on n variables, which is time for several orders, has met terms with no structure. It goes on
// with a smaller share, since its guesses then take the teacher far longer than the favourite's.
const promising, trial, doubtfulShare = 0.1, 10, 0.2

// caution is the share of its steps for a guess so far that a learner of terms is taken to
// need for each term. Later terms come cheaper, and an estimate may be high.
const caution = 0.6

// A census estimates how many terms a DNF of the target has, from the diagrams that
// are guessed through it and from the favourite's terms.
//
// Call a true point minimal if clearing any one variable makes it false. No term
// covers two of those. Say that a diagram has a million, and that 5 of 16 drawn from
// them are minimal in the target too. One is not counted, since it may be luck or a lie:
// the diagram has some 250,000 right. If those include a tenth of the terms that the
// favourite has found, which is its recall, there are about 2,500,000 in all (capture
// and recapture). Both learners find short terms first, so that is usually too low.
type census struct {
	learners.Oracle
	domain concepts.Assignments
	random *rand.Rand

	found *concepts.DNF // the favourite's latest guess that is one
	// The rival tries several orders, so its latest guess may be a fresh start. These are its
	// largest since the last update, and of all such the one with the highest recall.
	largest, best *concepts.Diagram
	recall        float64
	next          int     // the rival's steps from which an update is due
	terms         float64 // the highest estimate so far
}

// Guess implements [learners.Oracle].
func (c *census) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if d, ok := h.(*concepts.Diagram); ok && (c.largest == nil || d.Len() > c.largest.Len()) {
		c.largest = d
	}
	return c.Oracle.Guess(ctx, h)
}

// due returns how many steps the rival may have taken by now, given those that it has taken
// and the favourite's steps and guesses. It makes a new estimate if the rival's steps have grown
// by a quarter since the last, and the terms are no longer far ahead of them.
func (c *census) due(ctx context.Context, taken, steps, guesses int) (float64, error) {
	perTerm := caution * float64(steps) / float64(guesses)
	if c.largest != nil && taken >= c.next && c.terms*perTerm <= 2*float64(taken) {
		c.next = taken + taken/4
		if err := c.update(ctx, taken, perTerm); err != nil {
			return 0, err
		}
	}
	due := rivalShare * float64(steps)
	if n := float64(c.domain.N()); c.best != nil && c.recall < promising {
		due = min(due, max(trial*n*n, doubtfulShare*float64(steps)))
	}
	return min(max(due, rivalShare*c.terms*perTerm), Lead*float64(steps)), nil
}

func (c *census) update(ctx context.Context, steps int, perTerm float64) error {
	if c.best != nil {
		c.recall = c.recallOf(c.best) // the favourite has found more terms since
	}
	if recall := c.recallOf(c.largest); recall >= c.recall {
		c.best, c.recall = c.largest, recall
	}
	c.largest = nil
	points, err := dd.MinimalPoints(ctx, c.best)
	if err != nil {
		return ctx.Err() // too large a diagram says nothing
	}
	sample, count := points.Sample(enough+steps/stepsPerDraw, c.random)
	count /= max(c.recall, promising)
	if count*perTerm <= float64(steps) {
		return nil // even if all are right, that changes no turn
	}
	drawn, confirmed := 0, 0
	for ; drawn < len(sample) && confirmed < enough; drawn++ {
		minimal, err := c.minimal(ctx, sample[drawn].Force(c.domain.Fill(false)))
		if err != nil {
			return err
		} else if minimal {
			confirmed++
		}
	}
	c.terms = max(c.terms, count*float64(confirmed-1)/float64(drawn))
	return nil
}

// recallOf returns the share of the favourite's terms that are minimal points of d, or 1
// if it has none that could be.
func (c *census) recallOf(d *concepts.Diagram) float64 {
	if c.found == nil || c.found.Len() == 0 || !concepts.Monotone(c.found) {
		return 1
	}
	both := 0
	for t := range c.found.Terms() {
		p := t.Force(c.domain.Fill(false))
		if d.Eval(p) && !slices.ContainsFunc(p.Ones(), func(v int) bool { return d.Eval(p.Flip(v)) }) {
			both++
		}
	}
	return float64(both) / float64(c.found.Len())
}

// minimal reports whether p is answered as true, and no point just below it is.
func (c *census) minimal(ctx context.Context, p concepts.Point) (bool, error) {
	if answers, err := c.Ask(ctx, p); err != nil || answers[0] != concepts.True {
		return false, err
	}
	for _, v := range p.Ones() {
		if answers, err := c.Ask(ctx, p.Flip(v)); err != nil || answers[0] == concepts.True {
			return false, err
		}
	}
	return true, nil
}

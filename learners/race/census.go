package race

import (
	"context"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/learners"
)

// sampled is how many points a census checks. A diagram that is a tenth learned has
// enough of them right to show it.
const sampled = 16

// caution is the share of its steps for a guess so far that a learner of terms is taken to
// need for each term. Later terms come cheaper, and an estimate may be high.
const caution = 0.6

// A census estimates from below how many terms a DNF of the target has, from the
// diagrams that are guessed through it.
//
// Call a true point minimal if clearing any one variable makes it false. No term
// covers two of those. Say that a diagram has a million, and that 5 of 16 drawn from
// them are minimal in the target too. The target then has some 5/16 of a million terms
// or more. One of the five is not counted, since it may be luck or a lie.
type census struct {
	learners.Oracle
	domain concepts.Assignments
	random *rand.Rand

	latest *concepts.Diagram
	next   int     // the guesser's steps from which an update is due
	terms  float64 // the highest estimate so far
}

// Guess implements [learners.Oracle].
func (c *census) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	c.latest, _ = h.(*concepts.Diagram)
	return c.Oracle.Guess(ctx, h)
}

// update makes a new estimate if the guesser's steps have grown by a quarter since the
// last, and its terms, at so many steps each, are no longer far ahead of them.
func (c *census) update(ctx context.Context, steps int, perTerm float64) error {
	if c.latest == nil || steps < c.next || c.terms*perTerm > 2*float64(steps) {
		return nil
	}
	c.next = steps + steps/4
	points, err := dd.MinimalPoints(ctx, c.latest)
	if err != nil {
		return ctx.Err() // too large a diagram says nothing
	}
	sample, count := points.Sample(sampled, c.random)
	if count*perTerm <= float64(steps) {
		return nil // even if all are right, that changes no turn
	}
	confirmed := 0
	for _, t := range sample {
		minimal, err := c.minimal(ctx, t.Force(c.domain.Fill(false)))
		if err != nil {
			return err
		} else if minimal {
			confirmed++
		}
	}
	c.terms = max(c.terms, count/sampled*float64(confirmed-1))
	return nil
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

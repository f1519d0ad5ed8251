package course

import (
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/adversary"
)

// draws is the number of targets that must all differ. They do so, likely, only
// if the generator has more than about draws²/2.
const draws = 256

// Fair refuses a graded challenge on which points could be had without learning.
// It passes over those that are graded by the same rules in old, which may be nil:
// a contest keeps its results when a later version knows of one more trick.
func (c *Course) Fair(old *Course) error {
	for _, ch := range c.Graded() {
		if old != nil && slices.ContainsFunc(old.Graded(), func(was *Challenge) bool { return was.Name == ch.Name && was.Terms == ch.Terms }) {
			continue
		}
		if err := ch.fair(); err != nil {
			return c.locate(err)
		}
	}
	return nil
}

func (c *Challenge) fair() error {
	refuse := func(key, why, remedy string) error {
		return c.lines.errorf(key, "%s: %s, or set attempts: 0 to keep %s for practice", why, remedy, c.Name)
	}
	first, second := c.Draw(0), c.Draw(1)
	scene := adversary.Scene{Rules: first.Rules, Target: first.Target, Faults: first.Faults}
	faults := adversary.Unfit(c.Adversaries.Adversaries, first.Adversary, scene)
	counterexamples := adversary.Unfit(c.Adversaries.Strategies, first.Counterexample, scene)
	switch {
	case !c.Generated:
		return refuse("target", "a file or a formula can be learned once and passed around", "use a generator")
	case c.repeats():
		return refuse("target", "the generator has so few targets that they would repeat", "make them larger")
	case c.Rules.Region && first.Region.Shape().Digest == second.Region.Shape().Digest:
		return refuse("oracle", "a region that never changes can be learned once and passed around", "draw it from a generator")
	case first.Fixed != nil:
		return refuse("oracle", "listed points are the same in every lesson, and can be passed around", "use the adversary mixed")
	case faults != "":
		return refuse("oracle", "the adversary "+first.Adversary+" is unfit for grading, as "+faults, "use mixed")
	case c.Rules.Equivalence && counterexamples != "":
		return refuse("counterexamples", first.Counterexample+" ones are unfit for grading, as "+counterexamples, "use random")
	case c.Budget == 0:
		return refuse("name", "a graded challenge needs a budget", "add one")
	}
	return nil
}

// repeats reports whether the generator draws a target twice. It does not look
// long at large targets, of which there are many.
func (c *Challenge) repeats() bool {
	seen := map[concepts.Digest]bool{}
	for seed, work := uint64(0), 0; seed < draws && (seed < 2 || work < 1<<16); seed++ {
		shape := c.Draw(seed).Target.Shape()
		if seen[shape.Digest] {
			return true
		}
		seen[shape.Digest], work = true, work+shape.Size
	}
	return false
}

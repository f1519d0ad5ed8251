package course

import (
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/server/adversary"
)

// draws is the number of targets that must all differ. They do so, likely, only
// if the generator has more than about draws²/2.
const draws = 256

// unfair says what a team could make of each adversary that grading refuses.
var unfair = map[string]string{
	"first":    "a few junk queries use up its faults",
	"boundary": "its faults mark the target's terms",
	"poison":   "it strikes only false points, so a fault gives the value away",
	"fixed":    "its points are the same in every lesson, and can be passed around",
}

// checkGrading refuses settings under which points could be had without learning.
func (c *Challenge) checkGrading() error {
	if !c.Graded() {
		for _, key := range []string{"lessons", "par", "weight"} {
			if c.lines.has(key) {
				return c.lines.errorf(key, "it means nothing with attempts: 0")
			}
		}
		return nil
	}
	refuse := func(key, why, remedy string) error {
		return c.lines.errorf(key, "%s: %s, or set attempts: 0 to keep %s for practice", why, remedy, c.Name)
	}
	first, second := c.Draw(0), c.Draw(1)
	_, assignments := c.Rules.Domain.(concepts.Assignments)
	settings := spec.Parse(first.Adversary)
	spender, rate := settings.Name, settings.Float("rate", adversary.DefaultRate, 0, 1)
	strategy := spec.Parse(c.Counterexample).Name
	_, clauses := first.Target.(*concepts.CNF) // whatever class is announced
	if first.Fixed != nil {
		spender = "fixed"
	}
	switch {
	case !c.Generated:
		return refuse("target", "a file or a formula can be learned once and passed around", "use a generator")
	case c.repeats():
		return refuse("target", "the generator has so few targets that they would repeat", "make them larger")
	case c.Rules.Region && first.Region.Shape().Digest == second.Region.Shape().Digest:
		return refuse("oracle", "a region that never changes can be learned once and passed around", "draw it from a generator")
	case unfair[spender] != "":
		return refuse("oracle", "the adversary "+spender+" is unfit for grading, as "+unfair[spender], "use mixed")
	case spender == "random" && first.Faults > 0 && float64(first.Faults) <= rate*float64(c.Budget)/2:
		return refuse("oracle", "the adversary random is unfit at this rate, as half the budget in junk queries uses up its faults", "use mixed")
	case c.Rules.Equivalence && assignments && strategy == "minimal":
		return refuse("counterexamples", "minimal ones hand over the target's terms", "use random")
	case c.Rules.Equivalence && clauses && (strategy == "maximal" || strategy == "blind"):
		return refuse("counterexamples", strategy+" ones hand over the target's clauses", "use random")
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

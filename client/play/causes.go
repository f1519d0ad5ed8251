package play

import (
	"context"

	"al.essio.dev/pkg/shellescape"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
)

// Causes is what a lesson found out about a command with switches.
type Causes struct {
	Domain concepts.Assignments
	// Failures are the least settings that fail, and Conflicts those that give no
	// answer, each the shortest first.
	Failures, Conflicts []concepts.Term
	// Passed says that they passed the tests. Otherwise they are the last guess.
	Passed bool
}

// Causes returns nil unless the target is a command with switches, and the learner
// has proposed a hypothesis that can be written as a list of causes.
func (r Report) Causes(ctx context.Context) *Causes {
	domain, switches := r.Rules.Domain.(concepts.Assignments)
	h := r.Hypothesis
	if h == nil {
		h = r.Latest
	}
	if !r.Rules.Tested || !switches || h == nil || domain.Admit(h) != nil {
		return nil
	}
	failures, err := plain.Cover(ctx, domain, h)
	if err != nil {
		return nil
	}
	c := &Causes{Domain: domain, Failures: formula.ShortestFirst(failures), Passed: r.Hypothesis != nil}
	if f := r.Testing.Findings; f != nil && f.Silent != nil {
		conflicts, err := plain.Cover(ctx, domain, f.Silent)
		if err != nil {
			return nil
		}
		c.Conflicts = formula.ShortestFirst(conflicts)
	}
	return c
}

// A cause is a term, as --json has it.
type cause struct {
	With    []string `json:"with"`
	Without []string `json:"without"`
}

func causeOf(d concepts.Assignments, t concepts.Term) cause {
	c := cause{With: []string{}, Without: []string{}}
	for _, l := range t {
		if l.Value() {
			c.With = append(c.With, d.Names[l.Var()])
		} else {
			c.Without = append(c.Without, d.Names[l.Var()])
		}
	}
	return c
}

// Cause words a term as the switches that must be on, and those that must be off.
func Cause(d concepts.Assignments, t concepts.Term) string {
	c := causeOf(d, t)
	text := shellescape.QuoteCommand(c.With)
	if len(c.With) == 0 {
		text = "(no switch)"
	}
	if len(c.Without) > 0 {
		text += ", without " + shellescape.QuoteCommand(c.Without)
	}
	return text
}

// Fields returns the causes' part of a report. Details, unless nil, has the lines
// that go under a cause or conflict.
func (c *Causes) Fields(details func(t concepts.Term, conflict bool) []string) []Field {
	list := func(label, key, text string, terms []concepts.Term) Field {
		f, entries := Field{Label: label, Text: text}, []cause{}
		for _, t := range terms {
			entries, f.Lines = append(entries, causeOf(c.Domain, t)), append(f.Lines, Cause(c.Domain, t))
			if details == nil {
				continue
			}
			for _, line := range details(t, key == "conflicts") {
				f.Lines = append(f.Lines, "    "+line)
			}
		}
		f.JSON = map[string]any{key: entries}
		return f
	}
	conflicts := list("conflict", "conflicts", "it gives no answer with "+show.Count(len(c.Conflicts), "set")+" of switches, so nothing is known there", c.Conflicts)
	if len(c.Conflicts) == 0 {
		conflicts.Label = ""
	}
	return []Field{list("causes", "causes", c.heading(), c.Failures), conflicts}
}

func (c *Causes) heading() string {
	switch {
	case !c.Passed:
		return show.Sprintf("%d so far; they have NOT passed the tests, and there may be more", len(c.Failures))
	case len(c.Failures) == 0:
		return "none: no setting was seen to fail. Check that the command gets the switches, and exits with 1 on the failure"
	case len(c.Failures[0]) == 0:
		return "it fails with no switch on. Check its output: the cause is not among the switches"
	}
	return "it fails with " + show.Count(len(c.Failures), "set") + " of switches"
}

// Package compare proves two files or formulas equal, or shows where they differ.
package compare

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/challenge"
)

// A Comparison is a pair of functions, and a point at which they differ if there is one.
type Comparison struct {
	format.Pair
	names  [2]string
	differ bool
	point  concepts.Point
}

// Targets compares two, each by the output that is named for it, if any.
func Targets(ctx context.Context, targets, outputs [2]string) (*Comparison, error) {
	var functions [2]format.Function
	for i, text := range targets {
		recipe, err := challenge.Compile(challenge.Challenge{Target: text, Output: outputs[i]}, challenge.Env{})
		if err != nil {
			return nil, err
		}
		if recipe.Generated {
			return nil, fmt.Errorf("%q is a generator: give a file or a formula", text)
		}
		functions[i] = format.Function{Domain: recipe.Rules.Domain, Concept: recipe.Draw(0).Target}
	}
	pair, err := format.NewPair(functions[0], functions[1])
	if err != nil {
		return nil, fmt.Errorf("cannot compare them: %w", err)
	}
	c := &Comparison{Pair: pair, names: targets}
	if short := [2]string{filepath.Base(targets[0]), filepath.Base(targets[1])}; short[0] != short[1] && format.Known(targets[0]) && format.Known(targets[1]) {
		c.names = short
	}
	c.point, c.differ, err = equiv.New(pair.Domain, pair.Concepts[0]).Find(ctx, pair.Concepts[1], equiv.Search{Style: equiv.Minimal})
	return c, err
}

// Equal reports whether they have the same inputs, and are proved equal.
func (c *Comparison) Equal() bool { return !c.differ && len(c.Unshared[0])+len(c.Unshared[1]) == 0 }

// JSON returns the object for --json.
func (c *Comparison) JSON() map[string]any {
	object := map[string]any{"equal": c.Equal()}
	if c.ByPlace {
		object["by_place"] = true
	}
	for i, side := range []string{"first", "second"} {
		if c.differ {
			object["point"], object[side] = c.Domain.Format(c.point), c.Concepts[i].Answer(c.point).String()
		}
		if len(c.Unshared[i]) > 0 {
			object["only_"+side] = c.Unshared[i]
		}
	}
	return object
}

// Print writes the report.
func (c *Comparison) Print(w io.Writer) error {
	if c.ByPlace {
		play.Printf(w, "matched", "by place, as one of them does not name its variables")
	}
	for i, inputs := range c.Unshared {
		if len(inputs) > 0 {
			_, written := show.Names(concepts.Words{Letters: inputs})
			play.Printf(w, "left out", "%s that only %s has: %s", show.Count(len(inputs), "input"), c.names[i], strings.Join(written, " "))
		}
	}
	switch {
	case c.Equal():
		play.Printf(w, "equal", "proved")
		return nil
	case !c.differ:
		play.Printf(w, "alike", "proved equal on the inputs that both have")
		return nil
	}
	play.Printf(w, "differ", "at %s", c.Domain.Format(c.point))
	if d, ok := c.Domain.(concepts.Assignments); ok {
		var ones concepts.Term
		for _, v := range c.point.Ones() {
			ones = append(ones, concepts.Lit(v, true))
		}
		if len(ones) > 0 {
			play.Printf(w, "that is", "%s, and the rest 0", formula.Term(d, ones))
		}
	}
	if d, ok := c.Domain.(concepts.Words); ok && d.Kind != concepts.Acceptor {
		return c.printSteps(w, d)
	}
	play.Printf(w, "first", "%v for %s", c.Concepts[0].Answer(c.point), c.names[0])
	play.Printf(w, "second", "%v for %s", c.Concepts[1].Answer(c.point), c.names[1])
	return nil
}

// printSteps prints what each machine puts out along the word.
func (c *Comparison) printSteps(w io.Writer, d concepts.Words) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\ninput\t%s\t%s\n", c.names[0], c.names[1])
	row := func(input string, prefix concepts.Point) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", input, show.Output(c.Concepts[0].Answer(prefix)), show.Output(c.Concepts[1].Answer(prefix)))
	}
	if d.Kind == concepts.Moore {
		row("(start)", "")
	}
	for i := range len(c.point) {
		row(d.Format(c.point[i:i+1]), c.point[:i+1])
	}
	return table.Flush()
}

package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/challenge"
)

func newCompare(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare FIRST SECOND",
		Short: "Prove two results equal, or show where they differ",
		Long: `Prove two files or formulas equal, or show where they differ: a shortest word, or an
assignment that can spare none of its ones. Variables and letters are matched by name.
The status is 0 if they are equal, 1 if they are not, and 2 for bad input.`,
		Example: `  fallible compare old-server.dot new-server.dot
  fallible compare plant.xml cutsets.pla
  fallible compare 'a&b | a&c' 'a & (b | c)'`,
		Args: arguments(2, 2),
	}
	outputs := [2]*string{
		cmd.Flags().String("first-output", "", "the output of FIRST to compare, by `name` or index"),
		cmd.Flags().String("second-output", "", "the output of SECOND to compare, by `name` or index"),
	}
	asJSON := cmd.Flags().Bool("json", false, "print one object in place of the report")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var functions [2]format.Function
		for i, text := range args {
			recipe, err := challenge.Compile(challenge.Challenge{Target: text, Output: *outputs[i]}, challenge.Env{})
			if err != nil {
				return err
			}
			if recipe.Generated {
				return fmt.Errorf("%q is a generator: give a file or a formula", text)
			}
			functions[i] = format.Function{Domain: recipe.Rules.Domain, Concept: recipe.Draw(0).Target}
		}
		pair, err := format.NewPair(functions[0], functions[1])
		if err != nil {
			return fmt.Errorf("cannot compare them: %w", err)
		}
		c := comparison{Pair: pair, names: [2]string(args)}
		if short := [2]string{filepath.Base(args[0]), filepath.Base(args[1])}; short[0] != short[1] && format.Known(args[0]) && format.Known(args[1]) {
			c.names = short
		}
		c.point, c.differ, err = equiv.New(pair.Domain, pair.Concepts[0]).Find(cmd.Context(), pair.Concepts[1], equiv.Search{Style: equiv.Minimal})
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(app.stdout, c.object())
		} else {
			err = c.print(app.stdout)
		}
		if err == nil && !c.equal() {
			return errQuiet
		}
		return err
	}
	return cmd
}

// A comparison is a pair of functions, and a point at which they differ if there is one.
type comparison struct {
	format.Pair
	names  [2]string
	differ bool
	point  concepts.Point
}

func (c comparison) equal() bool { return !c.differ && len(c.Unshared[0])+len(c.Unshared[1]) == 0 }

func (c comparison) object() map[string]any {
	object := map[string]any{"equal": c.equal()}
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

func (c comparison) print(w io.Writer) error {
	if c.ByPlace {
		printField(w, "matched", "by place, as one of them does not name its variables")
	}
	for i, inputs := range c.Unshared {
		if len(inputs) > 0 {
			_, written := show.Names(concepts.Words{Letters: inputs})
			printField(w, "left out", "%s that only %s has: %s", show.Count(len(inputs), "input"), c.names[i], strings.Join(written, " "))
		}
	}
	switch {
	case c.equal():
		printField(w, "equal", "proved")
		return nil
	case !c.differ:
		printField(w, "alike", "proved equal on the inputs that both have")
		return nil
	}
	printField(w, "differ", "at %s", c.Domain.Format(c.point))
	if d, ok := c.Domain.(concepts.Assignments); ok {
		var ones concepts.Term
		for _, v := range c.point.Ones() {
			ones = append(ones, concepts.Lit(v, true))
		}
		if len(ones) > 0 {
			printField(w, "that is", "%s, and the rest 0", formula.Term(d, ones))
		}
	}
	if d, ok := c.Domain.(concepts.Words); ok && d.Kind != concepts.Acceptor {
		return c.printSteps(w, d)
	}
	printField(w, "first", "%v for %s", c.Concepts[0].Answer(c.point), c.names[0])
	printField(w, "second", "%v for %s", c.Concepts[1].Answer(c.point), c.names[1])
	return nil
}

// printSteps prints what each machine puts out along the word.
func (c comparison) printSteps(w io.Writer, d concepts.Words) error {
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

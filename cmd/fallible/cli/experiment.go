package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/cmd/fallible/experiment"
	"github.com/fallible/fallible/cmd/internal/progress"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/challenge"
)

func newExperiment(app *app) *cobra.Command {
	cmd := group("experiment", "Rerun the papers' claims, or a sweep of your own")
	cmd.Long = `Play many seeded lessons, print their mean cost, and write four files:
NAME.svg, NAME.pdf, NAME.csv with the means, and NAME-runs.csv with every lesson.`
	cmd.Example = `  fallible experiment theorem-2
  fallible experiment sweep mdnf --oracle 'imq:p={p}' --over p=0,0.3,0.6 --method simon --method auto`
	for _, e := range experiment.Claims() {
		cmd.AddCommand(newClaim(app, e))
	}
	cmd.AddCommand(newSweep(app))
	return cmd
}

func newClaim(app *app, e experiment.Experiment) *cobra.Command {
	cmd := &cobra.Command{Use: e.Name, Short: e.Summary, Args: arguments(0, 0)}
	cmd.Flags().IntVar(&e.Budget, "max-queries", e.Budget, "end a lesson that has cost `N`; 0 for no limit")
	cmd.Flags().Uint64Var(&e.FirstSeed, "seed", 0, "the teacher's first `seed`")
	run := addExperimentFlags(app, cmd, &e)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) }
	return cmd
}

func newSweep(app *app) *cobra.Command {
	e := experiment.Experiment{Seeds: 20}
	cmd := &cobra.Command{
		Use:   "sweep TARGET --over NAME=VALUE,VALUE,...",
		Short: "Measure any methods against any teacher, as one or two parameters vary",
		Long: `Measure methods against a teacher, as one or two parameters vary.

Write {NAME} wherever the value belongs: in the target, a teacher's flag or a
method. The names false-counterexamples, max-queries and eq-price set those flags.
With adversary=worst, each lesson is the dearest that 'fallible worst' finds.

` + targetHelp,
		Example: `  fallible experiment sweep mdnf --oracle 'mmq:lies={lies}' --over lies=0,2,4,8 --method angluin+split --method auto
  fallible experiment sweep 'dfa:states={states}' --over states=10,20,40,80 --method lstar --method kv
  fallible experiment sweep plant.xml --oracle 'lmq:omissions=8,adversary={a}' --over a=first,boundary,worst
  fallible experiment sweep 'mdnf:n={n}' --oracle 'imq:p={p}' --over n=16,32,64 --over p=0,0.5 --exec ./mine --method auto`,
		Args: arguments(1, 1),
	}
	over := cmd.Flags().StringArray("over", nil, "a parameter and its values, as `NAME=VALUE,VALUE,...`; repeat for a second")
	methods := cmd.Flags().StringArray("method", nil, "a curve for this `LEARNER` or LEARNER+WRAPPER; repeat for more (default auto)")
	programs := cmd.Flags().StringArray("exec", nil, "a curve for the learner that this `command` runs; repeat for more")
	title := cmd.Flags().String("title", "", "the plot's `title` (default the target and the oracle)")
	label := cmd.Flags().String("x-label", "", "the `label` of its horizontal axis (default the setting that the first parameter fills)")
	measure := cmd.Flags().String("measure", string(experiment.Queries), "`what` to count: queries, membership, equivalence or, of a machine with outputs, resets or symbols")
	cmd.Flags().StringVar(&e.Name, "name", "sweep", "the `name` of the files")
	run, teacher := addExperimentFlags(app, cmd, &e), addTeacherFlags(app, cmd)
	cmd.Flag("seed").Usage = "the teacher's first `seed`"
	cmd.Flag("max-queries").Usage = "end a lesson that has cost `N`; 0 for no limit (default 1000000)"
	teacher.challenge.Budget = 1_000_000
	suggest(cmd, "measure", string(experiment.Queries), string(experiment.Membership), string(experiment.Equivalence),
		string(experiment.Resets), string(experiment.Symbols))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if e.Name == "" || e.Name != filepath.Base(e.Name) {
			return fmt.Errorf("--name is %q, want a name with no folder; --out gives that", e.Name)
		}
		for _, command := range *programs {
			if strings.TrimSpace(command) == "" {
				return errors.New("--exec has no command")
			}
			*methods = append(*methods, experiment.ExecMethod+command)
		}
		teacher.challenge.Target = args[0]
		panels, err := sweepPanels(teacher.challenge, *over, *methods)
		if err != nil {
			return err
		}
		for i := range panels {
			p := &panels[i]
			p.Measure, p.Label = experiment.Measure(*measure), cmp.Or(*label, p.Label)
			if *title != "" && len(panels) > 1 {
				p.Title = *title + ", at " + p.Series[0].Second.String()
			} else if *title != "" {
				p.Title = *title
			}
		}
		e.FirstSeed, e.Panels = teacher.seed, panels
		return run(cmd.Context())
	}
	return cmd
}

// sweepPanels reads the values of --over.
func sweepPanels(c challenge.Challenge, over, methods []string) ([]experiment.Panel, error) {
	usage := errors.New("--over needs a parameter and its values, as in --over p=0,0.3,0.6, and may be given once or twice")
	var axes []experiment.Axis
	for _, text := range over {
		parameter, list, ok := strings.Cut(text, "=")
		if !ok || parameter == "" {
			return nil, usage
		}
		axis := experiment.Axis{Parameter: strings.TrimSpace(parameter)}
		for value := range strings.SplitSeq(list, ",") {
			axis.Values = append(axis.Values, strings.TrimSpace(value))
		}
		axes = append(axes, axis)
	}
	switch len(axes) {
	case 1:
		panel, err := experiment.Sweep(c, axes[0].Parameter, axes[0].Values, methods...)
		return []experiment.Panel{panel}, err
	case 2:
		return experiment.Grid(c, axes[0], axes[1], methods...)
	}
	return nil, usage
}

// addExperimentFlags returns the function that runs e as the flags leave it.
func addExperimentFlags(app *app, cmd *cobra.Command, e *experiment.Experiment) func(context.Context) error {
	cmd.Flags().IntVar(&e.Seeds, "seeds", e.Seeds, "play `N` lessons for each mean")
	out := cmd.Flags().String("out", ".", "write the files to this `folder`")
	var limit timeLimit
	cmd.Flags().Var(&limit, "time-limit", "stop after this long, such as 10m, and keep the seeds that are complete")
	return func(ctx context.Context) error {
		plan, err := experiment.Lab(app.Algorithms).Plan(*e)
		if err != nil {
			return err
		}
		if err := cmp.Or(os.MkdirAll(*out, 0o777), plan.Check(*out)); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		ctx, stop := limited(ctx, limit.Duration)
		defer stop()
		var played atomic.Int64
		hide := progress.Show(app.stderr, progress.IsTerminal(app.stderr), func() string {
			return show.Sprintf("%s: %d of %d lessons", e.Name, played.Load(), plan.Lessons())
		})
		results, cutShort := plan.Run(ctx, func() { played.Add(1) })
		hide()
		if results == nil {
			return failure{fmt.Errorf("not even one seed was completed: %s", client.Explain(cutShort))}
		}
		printed := results.WriteTable(app.stdout)
		paths, err := results.Save(*out)
		if err = cmp.Or(err, printed); err != nil {
			return failure{err}
		}
		fmt.Fprintf(app.stdout, "\nwrote %s\n", strings.Join(paths, ", "))
		if cutShort != nil {
			return failure{fmt.Errorf("only %d of %d seeds were completed: %s", results.Seeds, e.Seeds, client.Explain(cutShort))}
		}
		return nil
	}
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/fallible/fallible/cmd/fallible/experiment"
)

func newExperiment(app *app) *cobra.Command {
	cmd := group("experiment", "Rerun the papers' claims, or a sweep of your own")
	cmd.Long = `Play many seeded lessons, print their mean cost, and write three files:
NAME.svg, NAME.csv with the means, and NAME-runs.csv with every lesson.`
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
		Short: "Measure any methods against any teacher, as one parameter varies",
		Long: `Measure methods against a teacher, as one parameter varies.

Write {NAME} wherever the value belongs: in the target, a teacher's flag or a
method. The names false-counterexamples, max-queries and eq-price set those flags.

` + targetHelp,
		Example: `  fallible experiment sweep mdnf --oracle 'mmq:lies={lies}' --over lies=0,2,4,8 --method angluin+split --method auto
  fallible experiment sweep 'dfa:states={states}' --over states=10,20,40,80 --method lstar --method kv
  fallible experiment sweep plant.xml --oracle 'lmq:omissions=8,adversary={a}' --over a=first,boundary,poison`,
		Args: arguments(1, 1),
	}
	over := cmd.Flags().String("over", "", "the parameter and its values, as `NAME=VALUE,VALUE,...`")
	methods := cmd.Flags().StringArray("method", nil, "a curve for this `LEARNER` or LEARNER+WRAPPER; repeat for more (default auto)")
	measure := cmd.Flags().String("measure", string(experiment.Queries), "`what` to count: queries, membership or equivalence")
	cmd.Flags().StringVar(&e.Name, "name", "sweep", "the `name` of the files")
	run, teacher := addExperimentFlags(app, cmd, &e), addTeacherFlags(app, cmd)
	cmd.Flag("seed").Usage = "the teacher's first `seed`"
	cmd.Flag("max-queries").Usage = "end a lesson that has cost `N`; 0 for no limit (default 1000000)"
	teacher.challenge.Budget = 1_000_000
	suggest(cmd, "measure", string(experiment.Queries), string(experiment.Membership), string(experiment.Equivalence))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		parameter, list, ok := strings.Cut(*over, "=")
		if !ok || parameter == "" {
			return errors.New("--over needs a parameter and its values, as in --over p=0,0.3,0.6")
		}
		if e.Name == "" || e.Name != filepath.Base(e.Name) {
			return fmt.Errorf("--name is %q, want a name with no folder; --out gives that", e.Name)
		}
		values := strings.Split(list, ",")
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
		teacher.challenge.Target = args[0]
		panel, err := experiment.Sweep(teacher.challenge, strings.TrimSpace(parameter), values, *methods...)
		if err != nil {
			return err
		}
		panel.Measure = experiment.Measure(*measure)
		e.FirstSeed, e.Panels = teacher.seed, []experiment.Panel{panel}
		return run(cmd.Context())
	}
	return cmd
}

// addExperimentFlags returns the function that runs e as the flags leave it.
func addExperimentFlags(app *app, cmd *cobra.Command, e *experiment.Experiment) func(context.Context) error {
	cmd.Flags().IntVar(&e.Seeds, "seeds", e.Seeds, "play `N` lessons for each mean")
	out := cmd.Flags().String("out", ".", "write the files to this `folder`")
	return func(ctx context.Context) error {
		plan, err := experiment.Lab(app.Algorithms).Plan(*e)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(*out, 0o777); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		bar := progressbar.NewOptions(plan.Lessons(), progressbar.OptionSetWriter(app.stderr), progressbar.OptionSetVisibility(isTerminal(app.stderr)),
			progressbar.OptionSetDescription(e.Name), progressbar.OptionShowCount(), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		results, err := plan.Run(ctx, func() { _ = bar.Add(1) })
		if _ = bar.Finish(); err != nil {
			return failure{err}
		}
		printed := results.WriteTable(app.stdout)
		paths, err := results.Save(*out)
		if err = cmp.Or(err, printed); err != nil {
			return failure{err}
		}
		_, err = fmt.Fprintf(app.stdout, "\nwrote %s\n", strings.Join(paths, ", "))
		return err
	}
}

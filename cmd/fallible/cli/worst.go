package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/fallible/worst"
	"github.com/fallible/fallible/cmd/internal/progress"
	"github.com/fallible/fallible/server/whole"
)

// worstFlags are those of a search, beside the teacher's and the learner's.
type worstFlags struct {
	app         *app
	teacher     *teacherFlags
	learner     *learnerFlags
	out         string
	tries, jobs int
	limit       timeLimit
	patience    timeLimit
	json        bool
}

func newWorst(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worst TARGET --oracle mmq:lies=N|lmq:omissions=N",
		Short: "Search for the lies or omissions that cost a learner most",
		Long: `Play one lesson again and again, in search of the faults that cost the learner
most, or beat it. At the time limit or an interrupt, the worst so far is kept.

` + targetHelp,
		Example: `  fallible worst mdnf --oracle mmq:lies=16 --out lies.txt
  fallible worst dfa:states=10 --oracle lmq:omissions=4 --learner kv --wrapper isolate
  fallible worst mdnf:n=16,terms=4 --oracle mmq:lies=2 --exec 'python3 learner.py' --time-limit 1m`,
		Args: arguments(1, 1),
	}
	f, set := &worstFlags{app: app, teacher: addTeacherFlags(app, cmd), learner: addMethodFlags(app, cmd)}, cmd.Flags()
	set.StringVar(&f.out, "out", "", "write the points to this `file`, for adversary=fixed")
	set.IntVar(&f.tries, "tries", 0, "play about `N` lessons (default 96 for each fault up to 16)")
	set.IntVar(&f.jobs, "jobs", runtime.GOMAXPROCS(0), "play `N` lessons at a time")
	set.Var(&f.limit, "time-limit", "stop searching after this long, such as 90s")
	set.Var(&f.patience, "patience", "count the learner as beaten if one lesson lasts this long (default for --exec: 100 honest lessons, at least 5s)")
	set.BoolVar(&f.json, "json", false, "print the report as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		search, err := f.prepare(args[0])
		if err != nil {
			return err
		}
		ctx, stop := limited(cmd.Context(), f.limit.Duration)
		defer stop()
		tally := &worst.Tally{Tries: search.Tries}
		search.Played = tally.Add
		hide := progress.Show(app.stderr, progress.IsTerminal(app.stderr), tally.String)
		found, cutShort := search.Run(ctx)
		hide()
		switch {
		case found.Honest.Lesson == "":
			return failure{fmt.Errorf("not even one lesson was played: %s", client.Explain(cutShort))}
		case !found.Honest.Solved:
			return failure{fmt.Errorf("the learner fails with no fault told, as 'fallible run' will show: %s", client.Explain(found.Honest.Failure))}
		}
		var unwritten error
		if f.out != "" {
			unwritten = failed(whole.WriteFile(f.out, found.Worst.File(), 0o666))
		}
		report := found.Worst.Report
		report.Seed, report.Extra = &search.Seed, tally.Fields(found, cutShort)
		if f.out == "" {
			report.Extra = append(report.Extra, play.Field{Label: "repeat", Text: "--out FILE keeps the points, and gives the command that plays them again"})
		} else if unwritten == nil {
			again := f.replay(cmd, args[0], search)
			report.Extra = append(report.Extra, play.Field{Label: "repeat", Text: again, JSON: map[string]any{"repeat": again}})
		}
		if f.json {
			return cmp.Or(unwritten, printJSON(app.stdout, report))
		}
		play.Print(app.stdout, report.Fields()...)
		return unwritten
	}
	return cmd
}

func (f *worstFlags) prepare(target string) (worst.Search, error) {
	recipe, err := f.teacher.compile(f.app, target)
	switch {
	case err != nil:
		return worst.Search{}, err
	case recipe.Faults() == 0:
		return worst.Search{}, errors.New("there is no fault to place: give --oracle mmq:lies=N or lmq:omissions=N")
	case f.tries < 0 || f.jobs < 1:
		return worst.Search{}, errors.New("--tries and --jobs must be 1 or more")
	case strings.Contains(f.out, ","):
		return worst.Search{}, errors.New("--out: --oracle could not name a file that has a comma in its path")
	}
	f.learner.program.Stderr = io.Discard // hundreds of runs would bury the report
	method, err := f.learner.method(recipe.Rules)
	if err == nil && f.out != "" {
		err = f.app.checkOutput(f.out)
	}
	return worst.Search{
		Recipe: recipe, Seed: f.teacher.chosenSeed(), Method: method, LearnerSeed: f.learner.seed,
		Tries: cmp.Or(f.tries, worst.DefaultTries(recipe.Faults())), Jobs: f.jobs, Patience: f.patience.Duration,
	}, err
}

// replay returns the command that plays the lesson with the points in --out.
func (f *worstFlags) replay(cmd *cobra.Command, target string, search worst.Search) string {
	words := []string{cmd.Root().Name(), "run", target, "--oracle", search.FixedOracle(f.out), "--seed", fmt.Sprint(search.Seed)}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "oracle", "seed", "out", "tries", "jobs", "time-limit", "patience", "json":
		case "exec":
			words = append(words, "--exec", f.learner.program.Command)
		default:
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return shellescape.QuoteCommand(words)
}

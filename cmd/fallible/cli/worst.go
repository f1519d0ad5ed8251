package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/fallible/worst"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/challenge"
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
		found, tried, cutShort := f.run(cmd.Context(), search)
		switch {
		case found.Honest.Lesson == "":
			return failure{fmt.Errorf("not even one lesson was played: %s", explain(cutShort))}
		case !found.Honest.Solved:
			return failure{fmt.Errorf("the learner fails with no fault told, as 'fallible run' will show: %s", explain(found.Honest.Failure))}
		}
		unwritten := f.save(found.Worst)
		report := found.Worst.Report
		report.Seed, report.Extra = &search.Seed, describeSearch(found, tried, cutShort)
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

// run searches within the limits, and shows how it goes.
func (f *worstFlags) run(ctx context.Context, search worst.Search) (found worst.Result, tried int, cutShort error) {
	ctx, stop := limited(ctx, f.limit.Duration)
	defer stop()
	var mu sync.Mutex
	dearest, beaten := 0, false
	search.Played = func(t worst.Trial) {
		mu.Lock()
		defer mu.Unlock()
		tried, dearest, beaten = tried+1, max(dearest, t.Total()), beaten || !t.Solved
	}
	defer showProgress(f.app.stderr, isTerminal(f.app.stderr), func() string {
		mu.Lock()
		defer mu.Unlock()
		if beaten {
			return show.Sprintf("%d lessons; the learner is beaten, and fewer faults may do", tried)
		}
		return show.Sprintf("%d of about %d lessons; the dearest cost %d", tried, search.Tries, dearest)
	})()
	found, cutShort = search.Run(ctx)
	return found, tried, cutShort
}

func (f *worstFlags) save(t worst.Trial) error {
	if f.out == "" {
		return nil
	}
	var text bytes.Buffer
	for _, p := range t.Points {
		fmt.Fprintln(&text, t.Rules.Domain.Format(p))
	}
	if err := whole.WriteFile(f.out, text.Bytes(), 0o666); err != nil {
		return failure{err}
	}
	return nil
}

func describeSearch(found worst.Result, tried int, cutShort error) []play.Field {
	honest, points := found.Honest.Total(), []string{}
	for _, p := range found.Worst.Points {
		points = append(points, found.Worst.Rules.Domain.Format(p))
	}
	verdict := play.Field{Label: "worst", JSON: map[string]any{"honest_cost": honest, "points": points}}
	if found.Worst.Solved {
		verdict.Text = show.Sprintf("%.2f times the cost of %d with no fault told", float64(found.Worst.Total())/float64(max(honest, 1)), honest)
	} else {
		verdict.Text = "beaten by " + show.Count(len(points), "fault") + ": " + explain(found.Worst.Failure)
	}
	search := play.Field{Label: "search", Text: show.Count(tried, "lesson"), JSON: map[string]any{"tries": tried, "complete": cutShort == nil}}
	if cutShort != nil {
		search.Text += ", then cut short: " + explain(cutShort)
	}
	if found.Unrepeatable {
		search.Text += "; the same faults gave another cost, so the learner is not deterministic"
		search.JSON["deterministic"] = false
	}
	return []play.Field{verdict, search}
}

// replay returns the command that plays the lesson with the points in --out.
func (f *worstFlags) replay(cmd *cobra.Command, target string, search worst.Search) string {
	words := []string{cmd.Root().Name(), "run", target, "--oracle", fixedOracle(search.Recipe, f.out), "--seed", fmt.Sprint(search.Seed)}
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

func fixedOracle(recipe *challenge.Recipe, file string) string {
	oracle := fmt.Sprintf("mmq:lies=%d", recipe.Faults())
	if recipe.Rules.Membership == concepts.LMQ {
		oracle = fmt.Sprintf("lmq:omissions=%d", recipe.Faults())
	}
	if recipe.Rules.P != 0 {
		oracle += fmt.Sprintf(",silence=%v", recipe.Rules.P)
	}
	return oracle + ",adversary=fixed,points=" + file
}

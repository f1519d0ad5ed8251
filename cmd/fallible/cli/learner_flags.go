package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/internal/progress"
	"github.com/fallible/fallible/cmd/internal/recap"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/proto/wire"
)

// learnerFlags say who learns, and what becomes of the result.
type learnerFlags struct {
	app              *app
	learner, wrapper string
	program          bridge.Program
	seed             uint64
	limit            timeLimit
	files            recap.Files
	json, trace      bool
	// subject is nil unless the target is a program that this process runs.
	subject *subject
}

func addLearnerFlags(app *app, cmd *cobra.Command) *learnerFlags {
	f, set := addMethodFlags(app, cmd), cmd.Flags()
	set.StringVar(&f.files.Out, "out", "", "write the result to this `file`: .txt, .pla, .aig or .dot")
	set.IntVar(&f.files.UpTo, "terms-up-to", 0, "write to --out only the minimal terms with at most this `number` of variables")
	set.StringVar(&f.files.Partial, "partial", "", "if the lesson is not solved, write the last hypothesis to this `file`, marked as unproved")
	addReplayFlag(cmd, &f.files)
	set.Var(&f.limit, "time-limit", "stop learning after this long, such as 90s, and report the cost so far")
	set.BoolVar(&f.json, "json", false, "print the report as JSON")
	set.BoolVar(&f.trace, "trace", false, "print each query and reply to standard error")
	return f
}

func addReplayFlag(cmd *cobra.Command, files *recap.Files) {
	cmd.Flags().StringVar(&files.Replay, "replay", "", "write a page that explains the lesson to this .html `file`")
}

// addMethodFlags adds only the flags that say who learns.
func addMethodFlags(app *app, cmd *cobra.Command) *learnerFlags {
	f, set := &learnerFlags{app: app, program: bridge.Program{Stderr: app.stderr}}, cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.learner, "learner", catalog.Auto, "the base `learner`")
	set.StringVar(&f.wrapper, "wrapper", catalog.Auto, "the `wrapper` that makes it survive faults")
	set.Func("exec", "let this `command` learn, over its standard input and output", func(command string) error {
		f.program.Command = strings.TrimSpace(command)
		if f.program.Command == "" {
			return errors.New("it has no command")
		}
		app.inputs = append(app.inputs, strings.Fields(command)...) // any word may name a file
		return nil
	})
	set.DurationVar(&f.program.Idle, "exec-idle", bridge.DefaultIdle, "how long it may neither write nor compute; 0 for ever")
	set.Uint64Var(&f.seed, "learner-seed", 0, "the learner's `seed`")

	learners, wrappers := []string{catalog.Auto}, []string{catalog.Auto}
	for _, l := range app.Catalog.Learners {
		learners = append(learners, cobra.CompletionWithDesc(l.Name, l.Summary))
	}
	for _, w := range app.Catalog.Wrappers {
		wrappers = append(wrappers, cobra.CompletionWithDesc(w.Name, w.Summary))
	}
	suggest(cmd, "learner", learners...)
	suggest(cmd, "wrapper", wrappers...)
	return f
}

// method returns the learner for the rules. It finds every mistake in the flags
// that can be found before a query is paid for.
func (f *learnerFlags) method(rules concepts.Rules) (catalog.Method, error) {
	method, err := f.choose(rules)
	if err != nil {
		return method, err
	}
	return method, f.files.Check(rules.Domain, f.app.inputs)
}

func (f *learnerFlags) choose(rules concepts.Rules) (catalog.Method, error) {
	if f.program.Command == "" {
		return f.app.Catalog.Choose(rules, f.learner, f.wrapper, f.app.readFile)
	}
	if f.learner != catalog.Auto || f.wrapper != catalog.Auto {
		return catalog.Method{}, errors.New("--exec takes the place of --learner and --wrapper")
	}
	return f.program.Method(), nil
}

// play runs a method through a lesson, within the limits, and shows how it goes. If the
// lesson has been begun, the learner starts afresh and gets the old replies for free.
func (f *learnerFlags) play(ctx context.Context, lesson *client.Lesson, method catalog.Method) (play.Report, error) {
	if lesson.Cost() != (concepts.Cost{}) {
		err := lesson.Rewind(ctx, func() {
			fmt.Fprintln(f.app.stderr, "fallible: the learner is leaving the path that it took before, and new queries are charged. "+
				"The learner, wrapper and learner seed of the first run would replay it for free.")
		})
		if err != nil {
			return play.Report{}, err
		}
	}
	ctx, stop := limited(ctx, f.limit.Duration)
	defer stop()
	w, meter := f.app.stderr, new(play.Meter)
	status, decorators := meter.String, []play.Decorator{meter.Watch}
	if s := f.subject; s != nil {
		status, decorators = s.status, []play.Decorator{play.Screen(s.proposed)}
	}
	if f.trace {
		decorators = append(decorators, play.Trace(w))
	} else {
		defer progress.Show(w, progress.IsTerminal(w) && f.program.Command == "", status)() // a program shares the terminal
	}
	return play.Lesson(ctx, lesson, method, f.seed, decorators...)
}

// conclude writes the result and the replay, and prints the report, which play may have
// returned along with the error that cut the lesson short. It fails if there is no result.
func (f *learnerFlags) conclude(ctx context.Context, c recap.Recap, cutShort error) error {
	r := c.Report
	if r.Lesson == "" {
		return cutShort
	}
	fields, err := f.files.Keep(ctx, r, f.json)
	if causes := r.Causes(context.WithoutCancel(ctx)); causes != nil {
		listed, unlisted := f.subject.causes(causes, f.json)
		// They take the place of the result, which is the same in other words.
		fields = append(slices.DeleteFunc(fields, func(field play.Field) bool { return field.Label == "result" }), listed...)
		err = errors.Join(err, unlisted)
	}
	page, unwritten := f.files.WriteReplay(ctx, c)
	r.Extra, err = append(r.Extra, append(fields, page)...), errors.Join(err, unwritten)
	if f.json {
		err = errors.Join(err, printJSON(f.app.stdout, r))
	} else {
		play.Print(f.app.stdout, r.Fields()...)
	}
	if err != nil && wire.Reason(r.Failure) != wire.ProgramFailed { // that is a mistake in the set-up
		return failure{err}
	}
	return err
}

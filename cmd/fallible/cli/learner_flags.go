package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/whole"
)

// learnerFlags say who learns, and what becomes of the result.
type learnerFlags struct {
	app              *app
	learner, wrapper string
	program          bridge.Program
	seed             uint64
	out              string
	json, trace      bool
}

func addLearnerFlags(app *app, cmd *cobra.Command) *learnerFlags {
	f, set := &learnerFlags{app: app, program: bridge.Program{Stderr: app.stderr}}, cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.learner, "learner", catalog.Auto, "the base `learner`")
	set.StringVar(&f.wrapper, "wrapper", catalog.Auto, "the `wrapper` that makes it survive faults")
	set.Func("exec", "let this `command` learn, over its standard input and output", func(command string) error {
		if f.program.Command = strings.TrimSpace(command); f.program.Command == "" {
			return errors.New("it has no command")
		}
		return nil
	})
	set.DurationVar(&f.program.Idle, "exec-idle", 8*time.Second, "how long it may neither write nor compute; 0 for ever")
	set.Uint64Var(&f.seed, "learner-seed", 0, "the learner's `seed`")
	set.StringVar(&f.out, "out", "", "write the result to this `file`: .txt, .pla, .aig or .dot")
	set.BoolVar(&f.json, "json", false, "print the report as JSON")
	set.BoolVar(&f.trace, "trace", false, "print each query and reply to standard error")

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
	if f.out != "" {
		if err := format.Writable(f.out, rules.Domain); err != nil {
			return catalog.Method{}, err
		}
		if info, err := os.Stat(filepath.Dir(f.out)); err != nil || !info.IsDir() {
			return catalog.Method{}, fmt.Errorf("--out: there is no folder %s", filepath.Dir(f.out))
		}
	}
	if f.program.Command == "" {
		return f.app.Catalog.Choose(rules, f.learner, f.wrapper, challenge.ReadFile)
	}
	if f.learner != catalog.Auto || f.wrapper != catalog.Auto {
		return catalog.Method{}, errors.New("--exec takes the place of --learner and --wrapper")
	}
	return catalog.Method{Learner: "exec", Wrapper: "none", Learn: f.program.Learn}, nil
}

// play runs the learner through a lesson. If the lesson has been begun, the
// learner starts afresh and gets the old replies for free.
func (f *learnerFlags) play(ctx context.Context, lesson *client.Lesson) (play.Report, error) {
	method, err := f.method(lesson.Rules())
	if err != nil {
		return play.Report{}, err
	}
	if lesson.Cost() != (concepts.Cost{}) {
		err := lesson.Rewind(ctx, func() {
			fmt.Fprintln(f.app.stderr, "fallible: the learner is leaving the path that it took before, and new queries are charged. "+
				"The learner, wrapper and learner seed of the first run would replay it for free.")
		})
		if err != nil {
			return play.Report{}, err
		}
	}
	watch, done := f.watcher()
	defer done()
	return play.Lesson(ctx, lesson, method, f.seed, watch...)
}

// conclude prints the report, writes the result, and fails if there is none.
func (f *learnerFlags) conclude(ctx context.Context, r play.Report) (err error) {
	var unwritten error
	if f.out != "" && r.Solved {
		r.Hypothesis, unwritten = f.write(ctx, r)
	}
	if f.json {
		err = printJSON(f.app.stdout, r)
	} else {
		play.Print(f.app.stdout, r.Fields()...)
		f.printResult(ctx, r, unwritten == nil)
	}
	switch {
	case !r.Solved:
		return failure{fmt.Errorf("not solved: %s", explain(r.Failure))}
	case unwritten != nil:
		return failure{fmt.Errorf("solved, but %s was not written: %w", f.out, unwritten)}
	}
	return err
}

// write saves the result in its plainest form, which it returns.
func (f *learnerFlags) write(ctx context.Context, r play.Report) (concepts.Concept, error) {
	if r.Hypothesis == nil {
		return nil, errors.New("the lesson was solved in an earlier run, which this one did not repeat")
	}
	h, err := plain.Form(ctx, r.Rules.Domain, r.Hypothesis)
	if err != nil {
		return r.Hypothesis, err
	}
	var data bytes.Buffer // so that a result which cannot be written leaves an old file whole
	if err := format.Write(&data, f.out, r.Rules.Domain, h); err != nil {
		return h, err
	}
	return h, whole.WriteFile(f.out, data.Bytes(), 0o666)
}

func (f *learnerFlags) printResult(ctx context.Context, r play.Report, written bool) {
	if r.Hypothesis == nil {
		return
	}
	h, rest := r.Hypothesis, "the whole is in "+f.out
	if f.out == "" || !written {
		rest = "--out FILE writes the whole"
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second) // a glance is worth no more
		defer cancel()
		if simpler, err := plain.Form(ctx, r.Rules.Domain, h); err == nil {
			h = simpler
		}
	}
	play.Print(f.app.stdout, play.Concept("result", r.Rules.Domain, h, rest))
}

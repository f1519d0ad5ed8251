// Package cli is the command line of fallible. Another module can run it with
// learners, wrappers and adversaries of its own:
//
//	algorithms := cli.Builtin()
//	algorithms.Catalog.Learners = append(algorithms.Catalog.Learners, mine)
//	os.Exit(cli.Main(algorithms))
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
)

// Algorithms are all that the commands can name.
type Algorithms struct {
	Catalog     catalog.Catalog
	Adversaries adversary.Catalog
}

// Builtin returns the algorithms of this module, for the caller to extend.
func Builtin() Algorithms { return Algorithms{catalog.Builtin(), adversary.Builtin()} }

// An app is what every command works with.
type app struct {
	Algorithms
	stdin          io.Reader
	stdout, stderr io.Writer
	inputs         []string // the files that the command has read
}

// ballast is never touched, and so takes no real memory. It puts off the collector, which
// would otherwise run dozens of times on a small heap, for a quarter of a short run's time.
const ballast = 32 << 20

// echo is how long further signals count as copies of the first: timeout(1) sends its
// signal to the process and again to the group, and a closing terminal does much the same.
const echo = time.Second

// Main runs the command in [os.Args] and returns its exit status. A first interrupt
// ends the command in good order. Another, a second or more later, ends it at once.
func Main(algorithms Algorithms) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, func() { time.AfterFunc(echo, stop) })
	defer runtime.KeepAlive(make([]byte, ballast))
	return Run(ctx, algorithms, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs a command and returns its exit status: 0 for success, 1 for a lesson
// that was not solved or a teacher that failed, and 2 for bad input.
func Run(ctx context.Context, algorithms Algorithms, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	out := &checkedWriter{w: stdout}
	root := newRoot(&app{Algorithms: algorithms, stdin: stdin, stdout: out, stderr: stderr})
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if out.err != nil && (err == nil || errors.Is(err, out.err)) {
		err = failure{fmt.Errorf("cannot write to standard output: %w", out.err)}
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errQuiet) {
		fmt.Fprintln(stderr, "fallible:", client.Explain(err))
	}
	return exitStatus(err)
}

func newRoot(app *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "fallible",
		Short: "Exact learning from a teacher who is sometimes silent, or lying",
		Example: `  fallible run 'x1&x2 | x3&x4' --oracle mmq:lies=2 --trace
  fallible serve mdnf:n=64,terms=16,width=5 --oracle imq:p=0.5
  fallible learn`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(
		newRun(app),
		newServe(app),
		newLearn(app),
		newLesson(app),
		newCompare(app),
		newWorst(app),
		newExperiment(app),
		newContest(app),
		newDemo(app),
		newList(app),
		newHealth(app),
		newVersion(app),
	)
	return root
}

// A failure is an error that is not the user's input. It exits with status 1.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// failed makes a failure of err, unless that is nil.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// errQuiet is a failure about which the command has said all there is to say.
var errQuiet error = failure{errors.New("not solved")}

func exitStatus(err error) int {
	if _, ok := errors.AsType[failure](err); ok || errors.Is(err, context.Canceled) || wire.Reason(err) == wire.LessonEnded {
		return 1
	}
	switch status.Code(err) {
	case codes.Canceled, codes.DeadlineExceeded, codes.Unavailable, codes.ResourceExhausted, codes.Internal:
		return 1
	}
	return 2
}

// arguments accepts from least to most arguments, or any number more if most is
// negative, and otherwise shows the command's usage line.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; usage: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// group returns a command that only holds others, and refuses an unknown one.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// suggest has the shell complete a flag with the choices.
func suggest(cmd *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

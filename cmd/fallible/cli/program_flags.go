package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/internal/command"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/server/switches"
	"github.com/fallible/fallible/server/teacher"
)

const programHelp = `With --switches FILE -- COMMAND [ARG…] in place of TARGET, the result is every set of
switches that makes it fail. Each line of FILE is one argument. Those that are on
replace the argument {}, or else come last; {file} names a file that lists them.
The command exits with 0 if it passes, 125 if it cannot tell, and else fails.

` + systemHelp

// mostJobs is more than any search can keep busy.
const mostJobs = 1024

// programFlags make a real program the target.
type programFlags struct {
	set          *pflag.FlagSet
	switches     string
	timeout      timeLimit
	timeoutFails bool
	jobs         int
	confidence   float64
	mostCauses   int
	system       *systemFlags
}

func addProgramFlags(cmd *cobra.Command) *programFlags {
	f := &programFlags{set: pflag.NewFlagSet("program", pflag.ContinueOnError), mostCauses: 100, system: newSystemFlags()}
	set := f.set
	set.SortFlags = false
	set.StringVar(&f.switches, "switches", "", "find which lines of this `file`, as arguments, make the command after -- fail")
	set.Var(&f.timeout, "timeout", "wait this long for a run or a reply, such as 30s")
	set.BoolVar(&f.timeoutFails, "timeout-fails", false, "take a run that times out for a failure, and so hunt hangs")
	set.IntVar(&f.jobs, "jobs", 1, "have `N` runs in progress at once")
	set.Float64Var(&f.confidence, "confidence", switches.DefaultConfidence, "how sure the tests of a result must be, as a `chance`; more takes more runs")
	set.AddFlagSet(f.system.set)
	cmd.Flags().AddFlagSet(set)
	return f
}

// addLearning adds the flag that only a learner in the teacher's process can heed.
func (f *programFlags) addLearning(cmd *cobra.Command) {
	f.set.IntVar(&f.mostCauses, "max-causes", f.mostCauses, "stop once there are more than `N` causes")
	cmd.Flags().AddFlagSet(f.set)
}

// given reports whether the target is a program.
func (f *programFlags) given() bool { return f.switches != "" || f.system.inputs != "" }

// arguments accepts a command after --, if the flags want one, and otherwise one target.
func (f *programFlags) arguments(cmd *cobra.Command, args []string) error {
	if err := f.checkKind(cmd); err != nil {
		return err
	}
	connects := f.system.settings.Address != ""
	switch {
	case !f.given():
		return arguments(1, 1)(cmd, args)
	case connects && len(args) > 0:
		return fmt.Errorf("unexpected argument %q: the server at --connect is the target", args[0])
	case connects:
		return nil
	case len(args) == 0 && f.switches == "":
		return fmt.Errorf("the system is missing: %s --inputs FILE -- COMMAND [ARG…], or --connect HOST:PORT", cmd.CommandPath())
	case len(args) == 0:
		return fmt.Errorf("the command is missing: %s --switches FILE -- COMMAND [ARG…]", cmd.CommandPath())
	case cmd.ArgsLenAtDash() > 0:
		return fmt.Errorf("unexpected argument %q: the command is the target, and all of it goes after --", args[0])
	case strings.TrimSpace(args[0]) == "":
		return errors.New("the command is empty")
	}
	return nil
}

// checkKind refuses a flag that is for another kind of target.
func (f *programFlags) checkKind(cmd *cobra.Command) (err error) {
	if f.switches != "" && f.system.inputs != "" {
		return errors.New("--switches and --inputs are for different kinds of program: give one")
	}
	f.set.VisitAll(func(flag *pflag.Flag) {
		kind, given := "--switches", f.switches != ""
		if f.system.set.Lookup(flag.Name) != nil {
			kind, given = "--inputs", f.system.inputs != ""
		} else if slices.Contains([]string{"timeout", "jobs", "confidence"}, flag.Name) {
			given = f.given()
		}
		if flag.Changed && !given {
			err = fmt.Errorf("--%s is for a program as the target: %s %s FILE -- COMMAND [ARG…]", flag.Name, cmd.CommandPath(), kind)
		}
	})
	return err
}

// A subject is a real program, ready to be hidden.
type subject struct {
	teacher.Program
	// proposed is told the hypotheses of a learner in this process, so that status
	// can say at any time how the work stands, in one line.
	proposed func(concepts.Concept) error
	status   func() string
	// stop ends the processes that last from one run to the next.
	stop func()
	// search is nil unless it is a command with switches. Its report quotes the runs.
	search *command.Search
}

// causes returns their part of a report. The subject is nil if the teacher is
// another process, which shows neither its command nor what that printed.
func (s *subject) causes(c *play.Causes, json bool) ([]play.Field, error) {
	if s == nil {
		return c.Fields(nil), nil
	}
	return s.search.Fields(c, json)
}

// subject returns the program that the flags and the words after -- name. The
// caller must stop it.
func (f *programFlags) subject(app *app, words []string) (*subject, error) {
	switch {
	case f.jobs < 1 || f.jobs > mostJobs:
		return nil, fmt.Errorf("--jobs wants a number from 1 to %d", mostJobs)
	case !(f.confidence >= switches.LeastConfidence && f.confidence <= switches.MostConfidence):
		return nil, fmt.Errorf("--confidence wants a chance from %v to %v", switches.LeastConfidence, switches.MostConfidence)
	}
	app.inputs = append(app.inputs, words...) // any word may name a file
	if f.switches == "" {
		return f.withInputs(app, words)
	}
	return f.withSwitches(app, words)
}

func (f *programFlags) withSwitches(app *app, words []string) (*subject, error) {
	switch {
	case f.timeoutFails && f.timeout.Duration == 0:
		return nil, errors.New("--timeout-fails needs --timeout")
	case f.mostCauses < 1 || f.mostCauses > switches.MostCauses:
		return nil, fmt.Errorf("--max-causes wants a number from 1 to %d", switches.MostCauses)
	}
	names, err := readNames(app, f.switches, concepts.MaxVariables)
	if err != nil {
		return nil, err
	}
	search := &command.Search{
		Command:    command.Switches{Words: words, Names: names, Timeout: f.timeout.Duration, TimeoutFails: f.timeoutFails, Stderr: app.stderr},
		MostCauses: f.mostCauses,
	}
	if err := search.Command.Check(); err != nil {
		return nil, err
	}
	fingerprint, err := search.Command.Fingerprint()
	if err != nil {
		return nil, err
	}
	return &subject{
		Program: teacher.Program{
			Domain: concepts.Assignments{Names: names}, Class: concepts.ClassBoolean, Fingerprint: fingerprint, Jobs: f.jobs,
			Run: search.Run, Target: switches.Target(f.confidence),
		},
		status: search.Status, proposed: search.Proposed, stop: func() {}, search: search,
	}, nil
}

func readNames(app *app, file string, most int) ([]string, error) {
	data, err := app.readFile(file)
	if err != nil {
		return nil, err
	}
	return format.ReadNames(file, data, most)
}

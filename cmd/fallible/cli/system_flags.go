package cli

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fallible/fallible/cmd/internal/adapter"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/systems"
	"github.com/fallible/fallible/server/teacher"
)

const systemHelp = `With --inputs FILE -- COMMAND [ARG…], or --inputs FILE --connect HOST:PORT, the
result is the Mealy machine of a running system. Each line of FILE is an input. The
system reads one a line and writes one line of output. The line RESET starts a word.`

// mostExtraStates is out of reach with two letters. Each multiplies the tests by the letters.
const mostExtraStates = 32

// systemFlags make a running system the target.
type systemFlags struct {
	set         *pflag.FlagSet
	inputs      string
	settings    adapter.Settings
	extraStates int
}

func newSystemFlags() *systemFlags {
	f := &systemFlags{set: pflag.NewFlagSet("system", pflag.ContinueOnError)}
	set := f.set
	set.SortFlags = false
	set.StringVar(&f.inputs, "inputs", "", "learn the Mealy machine of the command after --, with the lines of this `file` as its inputs")
	set.StringVar(&f.settings.Address, "connect", "", "send the inputs to this `host:port`, in place of a command")
	set.StringVar(&f.settings.Reset, "reset", "RESET", "the `line` that starts a word")
	set.BoolVar(&f.settings.ResetReply, "reset-reply", false, "wait for a line in reply to the reset")
	set.BoolVar(&f.settings.Restart, "restart", false, "send no reset, but start the command or connect afresh for each word")
	set.BoolVar(&f.settings.Greeting, "greeting", false, "pass over the first line of each process or connection")
	set.StringVar(&f.settings.Unanswered, "unanswered", "", "the output `line` that means no answer")
	set.IntVar(&f.extraStates, "extra-states", 1, "test so that no other machine with up to `N` more states can pass")
	return f
}

func (f *systemFlags) check() error {
	s := f.settings
	_, _, badAddress := net.SplitHostPort(s.Address)
	switch {
	case s.Address != "" && badAddress != nil:
		return fmt.Errorf("--connect wants HOST:PORT: %w", badAddress)
	case s.Restart && (f.set.Changed("reset") || s.ResetReply):
		return errors.New("--restart sends no reset, so it cannot go with --reset or --reset-reply")
	case strings.ContainsAny(s.Reset+s.Unanswered, "\r\n"):
		return errors.New("--reset and --unanswered want one line each")
	case f.extraStates < 0 || f.extraStates > mostExtraStates:
		return fmt.Errorf("--extra-states wants a number from 0 to %d", mostExtraStates)
	}
	return nil
}

func (f *programFlags) withInputs(app *app, words []string) (*subject, error) {
	if err := f.system.check(); err != nil {
		return nil, err
	}
	letters, err := readNames(app, f.system.inputs, concepts.MaxLetters)
	if err != nil {
		return nil, err
	}
	s := f.system.settings
	if !s.Restart && slices.Contains(letters, s.Reset) {
		return nil, fmt.Errorf("%s lists %s, which starts a word: leave it out, or name another line with --reset", f.system.inputs, s.Reset)
	}
	s.Words, s.Domain, s.Timeout = words, concepts.Words{Letters: letters, Kind: concepts.Mealy}, f.timeout.Duration
	fingerprint, err := s.Fingerprint()
	if err != nil {
		return nil, err
	}
	a := &adapter.Adapter{Settings: s, Stderr: app.stderr}
	// A harness may take only one connection, and a new one would not restart its system.
	tester := systems.Tester{Confidence: f.confidence, ExtraStates: f.system.extraStates, Restarts: s.Address == "" && !s.Restart}
	return &subject{
		Program: teacher.Program{Domain: s.Domain, Class: concepts.ClassMealy, Fingerprint: fingerprint, Jobs: f.jobs, Run: a.Run, Target: tester.Target},
		status:  a.Status, proposed: a.Proposed, stop: a.Close,
	}, nil
}

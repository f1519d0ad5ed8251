package main

import (
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/script")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"fallible": main}) }

// TestScripts runs the program as a user would, with $EXAMPLES and three commands
// beside those of testscript.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../docs/examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup:         func(env *testscript.Env) error { env.Setenv("EXAMPLES", examples); return nil },
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serve, "keep": keep},
	})
}

// exits STATUS ARGS... runs fallible and demands the exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("fallible", args[1:]...)); ok {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// serve ARGS... starts a teacher for the rest of the script, at $ADDR.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("fallible", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir = ts.MkAbs(".")
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ts.Defer(func() { ts.Check(cmd.Process.Kill()); _ = cmd.Wait() })
	var address string
	_, err = fmt.Fscanf(stdout, "listening on %s", &address)
	ts.Check(err)
	ts.Setenv("ADDR", address)
}

// keep NAME stdout|stderr PATTERN sets a variable to the pattern's first group.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if match == nil {
		ts.Fatalf("no match for %s", args[2])
	}
	ts.Setenv(args[0], match[1])
}

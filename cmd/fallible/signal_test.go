//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startStubborn starts a run whose learner, a program with a child, heeds no signal.
// It returns once that is ready, with the rest of their common standard error.
func startStubborn(t *testing.T, stdout io.Writer) (*exec.Cmd, io.Reader) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	_ = r.SetReadDeadline(time.Now().Add(time.Minute))
	cmd := exec.Command("fallible", "run", "x1", "--json", "--exec", "trap '' HUP INT TERM; sleep 120 & echo ready >&2; sleep 120")
	cmd.Stdout, cmd.Stderr = stdout, w
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	w.Close()
	stderr := bufio.NewReader(r)
	if line, err := stderr.ReadString('\n'); line != "ready\n" {
		t.Fatalf("the program said %q, %v", line, err)
	}
	return cmd, stderr
}

// The program and its own child hold the pipe of standard error, which ends only
// once both are dead.
func TestAProgramNeverOutlivesUs(t *testing.T) {
	for _, ending := range []os.Signal{syscall.SIGKILL, os.Interrupt} {
		cmd, stderr := startStubborn(t, io.Discard)
		if err := cmd.Process.Signal(ending); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()
		if _, err := io.ReadAll(stderr); err != nil {
			t.Errorf("after %v the program lives on: %v", ending, err)
		}
	}
}

func TestASignalThatArrivesSeveralTimesCostsNoReport(t *testing.T) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // or a child would ignore it under nohup
	t.Cleanup(func() { signal.Reset(syscall.SIGHUP) })
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(ending.String(), func(t *testing.T) {
			t.Parallel()
			var report strings.Builder
			cmd, _ := startStubborn(t, &report)
			// A signal that came a second after the first would be a second interrupt.
			for sent, began := 0, time.Now(); sent < 2000 && time.Since(began) < 100*time.Millisecond; sent++ {
				_ = cmd.Process.Signal(ending)
			}
			_ = cmd.Wait()
			if !strings.Contains(report.String(), `"solved":false`) {
				t.Errorf("the report is %q", report.String())
			}
		})
	}
}

//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// The program and its own child hold the pipe of standard error, which ends only
// once both are dead.
func TestAProgramNeverOutlivesUs(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGKILL, os.Interrupt} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		cmd := exec.Command("fallible", "run", "x1", "--exec", "trap '' HUP INT TERM; sleep 120 & echo ready >&2; sleep 120")
		cmd.Stderr = w
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		w.Close()
		stderr := bufio.NewReader(r)
		if line, err := stderr.ReadString('\n'); line != "ready\n" {
			t.Fatalf("the program said %q, %v", line, err)
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()
		_ = r.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := io.ReadAll(stderr); err != nil {
			t.Errorf("after %v the program lives on: %v", signal, err)
		}
	}
}

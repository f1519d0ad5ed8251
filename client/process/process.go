// Package process starts programs that cannot outlive this one.
package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// Drain is how long a program's output may stay open once its processes have been
// killed. Only one that has escaped can hold it open.
const Drain = 200 * time.Millisecond

// Shell returns the command that gives a line to the system's shell.
func Shell(line string) *exec.Cmd { return shell(line) }

// A Process is a program that has been started. It, and all that it starts, end
// when Kill is called or this process dies in any way. On Unix, a descendant that
// leaves the process group, as a daemon does, escapes.
type Process struct {
	// Output is its standard output. Unlike that of [exec.Cmd.StdoutPipe], it can
	// still be read after the program has exited.
	Output *os.File
	// Exited is closed once the command's ProcessState has the outcome.
	Exited <-chan struct{}
	// Kill may be called at any time, and often.
	Kill func()
}

// Start starts cmd. The caller must call [Process.Reap], or else Kill and close Output.
func Start(cmd *exec.Cmd) (*Process, error) { return startPiped(cmd, false) }

// StartCombined is [Start] with standard error in Output too.
func StartCombined(cmd *exec.Cmd) (*Process, error) { return startPiped(cmd, true) }

func startPiped(cmd *exec.Cmd, combined bool) (*Process, error) {
	output, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writeEnd.Close()
	cmd.Stdout = writeEnd
	if combined {
		cmd.Stderr = writeEnd
	}
	kill, err := start(cmd)
	if errors.Is(err, syscall.ENOEXEC) {
		err = fmt.Errorf("%w. A script needs a first line such as #!/bin/sh", err)
	}
	if err != nil {
		output.Close()
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(exited)
	}()
	return &Process{Output: output, Exited: exited, Kill: sync.OnceFunc(kill)}, nil
}

// Reap waits for the program to exit, and kills what it has left running. Output
// then ends, or is closed after [Drain].
func (p *Process) Reap() {
	<-p.Exited
	p.Kill()
	time.AfterFunc(Drain, func() { p.Output.Close() })
}

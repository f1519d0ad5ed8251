package adapter

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/fallible/fallible/client/process"
	"github.com/fallible/fallible/cmd/internal/command"
)

const (
	// longestReply is in bytes, with the line's end. An output labels an edge.
	longestReply = 4096
	// grace is how long a program may take to tidy up once its input has ended.
	grace = 2 * time.Second
	// drain is how long its output may stay open once its processes have been killed.
	// Only one that has escaped can hold it open.
	drain = 200 * time.Millisecond
)

// A link is one process or one connection.
type link struct {
	inputs  io.Writer
	replies *bufio.Reader
	// cut makes any read or write fail. It may be called at any time, and often.
	cut func()
	// end lets go of everything, and returns the last words of a process. It is called once.
	end func() (printed string)
	// used says that a word has been run on it.
	used bool
}

func dial(ctx context.Context, address string) (*link, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	cut := func() { conn.Close() }
	return &link{inputs: conn, replies: bufio.NewReaderSize(conn, longestReply), cut: cut, end: func() string { cut(); return "" }}, nil
}

func start(words []string) (*link, error) {
	cmd := exec.Command(words[0], words[1:]...)
	var tail command.Tail
	cmd.Stderr, cmd.WaitDelay = &tail, drain
	// A pipe of cmd's making would close when the program exits, with a reply unread.
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdout = stdout
	inputs, err := cmd.StdinPipe()
	if err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	kill, err := process.Start(cmd)
	if errors.Is(err, syscall.ENOEXEC) {
		err = fmt.Errorf("%w. A script needs a first line such as #!/bin/sh", err)
	}
	if err != nil {
		return nil, errors.Join(err, inputs.Close(), replies.Close())
	}
	kill = sync.OnceFunc(kill)
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		kill()         // a server that it started may share its output
		time.AfterFunc(drain, func() { replies.Close() })
		close(exited)
	}()
	end := func() string {
		inputs.Close()
		replies.Close()
		defer time.AfterFunc(grace, kill).Stop()
		<-exited
		return fmt.Sprintf("%s[%v]\n", tail.String(), cmd.ProcessState)
	}
	return &link{inputs: inputs, replies: bufio.NewReaderSize(replies, longestReply), cut: kill, end: end}, nil
}

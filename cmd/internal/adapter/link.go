package adapter

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os/exec"
	"sync"
	"time"

	"github.com/fallible/fallible/client/process"
	"github.com/fallible/fallible/cmd/internal/command"
)

const (
	// longestReply is in bytes, with the line's end. An output labels an edge.
	longestReply = 4096
	// grace is how long a program may take to tidy up once its input has ended.
	grace = 2 * time.Second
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
	tail := process.Tail{Bytes: command.KeptBytes}
	cmd.Stderr, cmd.WaitDelay = &tail, process.Drain
	inputs, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	p, err := process.Start(cmd)
	if err != nil {
		inputs.Close()
		return nil, err
	}
	var reaped sync.WaitGroup
	reaped.Go(p.Reap) // a server that it started may share its output
	end := func() string {
		inputs.Close()
		p.Output.Close()
		defer time.AfterFunc(grace, p.Kill).Stop()
		reaped.Wait()
		return fmt.Sprintf("%s[%v]\n", tail.String(), cmd.ProcessState)
	}
	return &link{inputs: inputs, replies: bufio.NewReaderSize(p.Output, longestReply), cut: p.Kill, end: end}, nil
}

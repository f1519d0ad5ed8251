package adapter

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os/exec"
	"sync"
	"time"

	"github.com/fallible/fallible/client/process"
	"github.com/fallible/fallible/cmd/internal/command"
)

// grace is how long a program may take to tidy up once its input has ended.
const grace = 2 * time.Second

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
	// peeking is held while a read that await began is waiting for the system.
	peeking sync.Mutex
}

// await returns once there is something to read, or else after the given time.
func (l *link) await(limit time.Duration) {
	came := make(chan struct{})
	l.peeking.Lock()
	go func() {
		_, _ = l.replies.Peek(1) // the next read fails too, if this does
		l.peeking.Unlock()
		close(came)
	}()
	select {
	case <-came:
	case <-time.After(limit):
	}
}

// unread returns what has come, without a wait.
func (l *link) unread() []byte {
	if !l.peeking.TryLock() {
		return nil
	}
	defer l.peeking.Unlock()
	text, _ := l.replies.Peek(l.replies.Buffered())
	return text
}

// readLine returns only the start of a line that is longer than any output may be.
func (l *link) readLine() ([]byte, error) {
	l.peeking.Lock()
	defer l.peeking.Unlock()
	return l.replies.ReadSlice('\n')
}

func connected(conn net.Conn) *link {
	cut := func() { conn.Close() }
	return &link{inputs: conn, replies: bufio.NewReader(conn), cut: cut, end: func() string { cut(); return "" }}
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
	return &link{inputs: inputs, replies: bufio.NewReader(p.Output), cut: p.Kill, end: end}, nil
}

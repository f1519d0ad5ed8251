package bridge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/fallible/fallible/client/process"
)

const (
	// maxLine holds the text of the largest hypothesis that fits in a request.
	maxLine = 64 << 20
	// grace is how long a program has to end by itself once its input is closed.
	grace = 2 * time.Second
	// backlog is how many replies a program may leave unread beyond what its pipe holds.
	backlog = 1 << 16
)

// A child is a running program. Goroutines tend its pipes, so that whatever it
// does or leaves undone, the bridge blocks only in receive.
type child struct {
	*process.Process
	cmd     *exec.Cmd
	idle    time.Duration
	replies chan string
	lines   chan string // closed at the end of its output
	readErr error       // set before lines is closed
}

func start(p Program, cmd *exec.Cmd) (*child, error) {
	cmd.Env, cmd.Stderr, cmd.WaitDelay = append(cmd.Environ(), Variable+"=1"), p.Stderr, grace
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	running, err := process.Start(cmd)
	if err != nil {
		return nil, err
	}
	if p.Started != nil {
		p.Started(cmd.Process)
	}
	c := &child{Process: running, cmd: cmd, idle: p.Idle, replies: make(chan string, backlog), lines: make(chan string)}
	go c.write(input)
	go c.read()
	return c, nil
}

func (c *child) write(input io.WriteCloser) {
	defer input.Close()
	for reply := range c.replies {
		_, _ = io.WriteString(input, reply+"\n") // a program that has gone shows in receive
	}
}

func (c *child) read() {
	scanner := bufio.NewScanner(c.Output)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		c.lines <- scanner.Text()
	}
	c.readErr = scanner.Err()
	close(c.lines)
}

// send queues a reply. After each receive there is room for one.
func (c *child) send(reply string) { c.replies <- reply }

// receive returns the program's next line.
func (c *child) receive(ctx context.Context) (string, error) {
	if len(c.replies) == backlog {
		return "", fmt.Errorf("the program has left %d replies unread", backlog)
	}
	for watch := (idleWatch{pid: c.cmd.Process.Pid}); ; {
		select {
		case line, ok := <-c.lines:
			if !ok {
				return "", c.ended()
			}
			return line, nil
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(idleStep):
			if c.idle > 0 && watch.step() >= c.idle {
				return "", fmt.Errorf("the program has neither written a line nor computed for %v. It is probably waiting for a reply "+
					"to a request that is still in its buffer: end each request with a newline, and flush standard output", c.idle)
			}
		}
	}
}

// ended explains the end of the program's output.
func (c *child) ended() error {
	if c.readErr != nil {
		return fmt.Errorf("reading the program's output, in which a line may have %d MiB: %w", maxLine>>20, c.readErr)
	}
	select {
	case <-c.Exited:
		return fmt.Errorf("the program ended (%v) before the lesson did", c.cmd.ProcessState)
	case <-time.After(grace):
		return errors.New("the program closed its standard output before the lesson ended")
	}
}

// stop closes the program's input, lets it end, and then ends what is left.
func (c *child) stop() {
	close(c.replies)
	go func() {
		for range c.lines { // drained, so that a last word cannot block it
		}
	}()
	select {
	case <-c.Exited:
	case <-time.After(grace):
	}
	c.Kill()
	<-c.Exited
	c.Output.Close()
}

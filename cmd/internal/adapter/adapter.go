// Package adapter runs words on a system that reads one input a line, and writes one
// line of output for each: a program on its standard streams, or a server over TCP.
package adapter

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/fallible/fallible/cmd/internal/command"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/systems"
	"github.com/fallible/fallible/server/teacher"
)

// Settings say how to talk to a system. All of them bear on its answers.
type Settings struct {
	// Words are a program and its arguments. Without any, Address is a server's.
	Words   []string
	Address string
	Domain  concepts.Words
	// Reset is the line that starts a word. It has a reply only if ResetReply. With
	// Restart it is not sent, and each word gets a new process or connection.
	Reset               string
	ResetReply, Restart bool
	// Greeting says that each process or connection begins with a line, which is no output.
	Greeting bool
	// Unanswered, unless empty, is the output that means no answer.
	Unanswered string
	// Timeout, unless 0, bounds the wait for a reply.
	Timeout time.Duration
}

// Fingerprint is that of a [teacher.Program].
func (s Settings) Fingerprint() (string, error) {
	if s.Address == "" {
		return command.Fingerprint(s.Words, s)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", s))), nil
}

// An Adapter runs words, each on a process or connection that no other is using.
// It is safe for concurrent use, and must be closed.
type Adapter struct {
	Settings
	// Stderr is told of the first crash and the first hang.
	Stderr io.Writer

	replied  atomic.Bool   // to any input
	restarts atomic.Uint64 // the words that were run to their end under Restart
	progress

	mu   sync.Mutex
	idle []*link // the last is used first, so words that are run one by one share a link
}

// Run is that of a [teacher.Program]. If the system crashes or hangs, the run ends
// with [systems.Crashed] or [systems.Hung], and the next one starts it again.
func (a *Adapter) Run(ctx context.Context, w concepts.Point) (teacher.Run, error) {
	if w == systems.Restart {
		a.Close()
		return teacher.Run{}, nil
	}
	r, used, err := a.try(ctx, w)
	if err == nil && used && failedAtOnce(r) {
		// The word before may be to blame, as when a system says goodbye and exits.
		a.Close()
		r, _, err = a.try(ctx, w)
	}
	if err == nil && !a.replied.Load() {
		err = a.probe(ctx, r)
	}
	if ctx.Err() != nil {
		return teacher.Run{}, ctx.Err()
	} else if err != nil {
		return teacher.Run{}, fmt.Errorf("%w: %w", teacher.ErrProgram, err)
	}
	novel := a.count(r)
	if novel && systems.BreaksOff(last(r)) {
		a.tell(r)
	}
	return r, nil
}

func last(r teacher.Run) concepts.Answer { return r.Outputs[len(r.Outputs)-1] }

func failedAtOnce(r teacher.Run) bool { return systems.BreaksOff(r.Outputs[0]) }

// probes is how many inputs a system may fail at before its first reply.
const probes = 3

// probe follows a first run that failed at once. It returns an error unless another
// input gets a reply, so that a fault in the set-up is not learned as a machine.
func (a *Adapter) probe(ctx context.Context, r teacher.Run) error {
	for i := range probes {
		letter := (int(r.Point[0]) + 1 + i) % len(a.Domain.Letters)
		other, _, err := a.try(ctx, concepts.Letter(letter))
		if err != nil || !failedAtOnce(other) {
			return err
		}
	}
	fmt.Fprint(a.Stderr, r.Printed)
	switch {
	case r.Outputs[0] == systems.Hung:
		return fmt.Errorf("it has never replied within %v. It must write and flush a line for each input", a.Timeout)
	case a.Address != "":
		return errors.New("it closes the connection before its first reply")
	}
	return errors.New("it ends before its first reply")
}

// tell explains the first run that broke off in each way.
func (a *Adapter) tell(r teacher.Run) {
	a.mu.Lock() // a crash and a hang may come at once
	defer a.mu.Unlock()
	fmt.Fprintf(a.Stderr, "fallible: %v at the word %s. The run goes on; if that recurs there, it is part of the machine.\n%s",
		last(r), a.Domain.Format(r.Point[:len(r.Outputs)]), r.Printed)
}

// try runs w once, and reports whether its link had been used before.
func (a *Adapter) try(ctx context.Context, w concepts.Point) (r teacher.Run, used bool, err error) {
	l, err := a.take(ctx)
	if err != nil {
		return r, false, err
	}
	used, began := l.used, time.Now()
	intact := context.AfterFunc(ctx, l.cut)
	r.Point = w
	r.Outputs, err = a.converse(l, w)
	l.used = true
	switch {
	case !intact() || err != nil:
		l.end()
		return r, used, errors.Join(err, ctx.Err())
	case systems.BreaksOff(last(r)):
		r.Printed = l.end()
	case a.Restart:
		err = a.linger(l, time.Since(began))
		l.end()
	default:
		a.mu.Lock()
		a.idle = append(a.idle, l)
		a.mu.Unlock()
	}
	return r, used, err
}

// leastLinger is how long even a quick system gets to write a line too many.
const leastLinger = 50 * time.Millisecond

// linger waits for a line too many before a link is ended, as long again as its word
// took. Such a line delays each output by a step, alike in every run, and that would
// pass for a machine. Only the 1st, 2nd, 4th, 8th… word pays for the wait.
func (a *Adapter) linger(l *link, took time.Duration) error {
	if bits.OnesCount64(a.restarts.Add(1)) != 1 {
		return nil
	}
	found := make(chan error, 1)
	go func() {
		_, _ = l.replies.Peek(1) // it fails once the link is ended
		found <- a.surplus(l)
	}()
	select {
	case err := <-found:
		return err
	case <-time.After(max(took, leastLinger)):
		return nil
	}
}

// surplus returns an error if a line has come that no input has asked for.
func (a *Adapter) surplus(l *link) error {
	text, _ := l.replies.Peek(l.replies.Buffered())
	if len(text) == 0 {
		return nil
	}
	return fmt.Errorf("it wrote more lines than it was sent inputs, such as %.60q. It must write one for each, and all else to "+
		"standard error. If it begins with a line of its own, add --greeting; if it replies to %s, --reset-reply", text, a.Reset)
}

// converse sends the reset and the letters of w, and returns at least one output.
func (a *Adapter) converse(l *link, w concepts.Point) (outputs []concepts.Answer, _ error) {
	if a.Greeting && !l.used {
		greeting, err := a.exchange(l, "", true)
		if err != nil || systems.BreaksOff(greeting) {
			return []concepts.Answer{greeting}, err
		}
	}
	if !a.Restart {
		reply, err := a.exchange(l, a.Reset+"\n", a.ResetReply)
		if err != nil || systems.BreaksOff(reply) {
			return []concepts.Answer{reply}, err
		}
	}
	for _, letter := range []byte(w) {
		output, err := a.exchange(l, a.Domain.Letters[letter]+"\n", true)
		outputs = append(outputs, output)
		if err != nil || systems.BreaksOff(output) {
			return outputs, err
		}
		a.replied.Store(true)
	}
	return outputs, nil
}

// exchange writes a line with its end, or nothing, and reads the reply if one is due.
func (a *Adapter) exchange(l *link, line string, due bool) (concepts.Answer, error) {
	if err := a.surplus(l); err != nil {
		return "", err
	}
	inTime := func() bool { return true }
	if a.Timeout > 0 {
		inTime = time.AfterFunc(a.Timeout, l.cut).Stop
	}
	a.waiting.Store(time.Now().UnixMilli())
	defer a.waiting.Store(0)
	var reply []byte
	_, err := io.WriteString(l.inputs, line)
	if err == nil && due {
		reply, err = l.replies.ReadSlice('\n')
	}
	switch {
	case !inTime():
		return systems.Hung, nil
	case errors.Is(err, bufio.ErrBufferFull):
		return "", fmt.Errorf("its reply to %q has more than %d bytes. Have the adapter give a short name to each kind of reply",
			strings.TrimSpace(line), longestReply)
	case err != nil:
		return systems.Crashed, nil
	}
	return a.output(strings.TrimRight(string(reply), "\r\n")), nil
}

func (a *Adapter) output(text string) concepts.Answer {
	switch {
	case text == a.Unanswered && text != "":
		return concepts.Unanswered
	case !utf8.ValidString(text):
		return concepts.Output(strconv.Quote(text))
	}
	return concepts.Output(text)
}

// A server that has replied before gets comeback to listen again, and is tried at every redial.
const comeback, redial = 30 * time.Second, 100 * time.Millisecond

// take returns an idle link, or else a new one.
func (a *Adapter) take(ctx context.Context) (*link, error) {
	a.mu.Lock()
	if last := len(a.idle) - 1; last >= 0 {
		l := a.idle[last]
		a.idle = a.idle[:last]
		a.mu.Unlock()
		return l, nil
	}
	a.mu.Unlock()
	if a.Address == "" {
		return start(a.Words)
	}
	for since := time.Now(); ; time.Sleep(redial) {
		l, err := dial(ctx, a.Address)
		if err == nil || ctx.Err() != nil || !a.replied.Load() || time.Since(since) > comeback {
			return l, err
		}
	}
}

// Close ends the processes or connections that are idle. The next run makes a new one.
func (a *Adapter) Close() {
	a.mu.Lock()
	idle := a.idle
	a.idle = nil
	a.mu.Unlock()
	var ended sync.WaitGroup
	for _, l := range idle {
		ended.Go(func() { l.end() })
	}
	ended.Wait()
}

// Package adapter runs words on a system that reads one input a line, and writes one
// line of output for each: a program on its standard streams, or a server over TCP.
package adapter

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/fallible/fallible/cmd/internal/command"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/show"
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
	// Stderr is told of the first crash, the first hang and the first long wait.
	Stderr io.Writer

	replied            atomic.Bool // to any input
	crash, hang, stall sync.Once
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
	const goesOn = "%v at the word %s. The run goes on; if that recurs there, it is part of the machine."
	switch last(r) {
	case systems.Crashed:
		a.tell(&a.crash, goesOn+"\n%s", last(r), a.Domain.Format(r.Point[:len(r.Outputs)]), r.Printed)
	case systems.Hung:
		a.tell(&a.hang, goesOn+" %s.\n%s", last(r), a.Domain.Format(r.Point[:len(r.Outputs)]), a.duties(), r.Printed)
	}
	return r, nil
}

func last(r teacher.Run) concepts.Answer { return r.Outputs[len(r.Outputs)-1] }

func failedAtOnce(r teacher.Run) bool { return systems.BreaksOff(r.Outputs[0]) }

// ending spells the last steps of a run, as in "USER/331 PASS/230".
func (a *Adapter) ending(r teacher.Run) string {
	const shown = 6 // they fit on a line
	var steps []string
	for i := max(0, len(r.Outputs)-shown); i < len(r.Outputs); i++ {
		steps = append(steps, a.Domain.Format(r.Point[i:i+1])+"/"+show.Output(r.Outputs[i]))
	}
	return strings.Join(steps, " ")
}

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
		return fmt.Errorf("it has never replied within %v. %s", a.Timeout, a.duties())
	case a.Address != "":
		return errors.New("it closes the connection before its first reply")
	}
	return errors.New("it ends before its first reply")
}

// duties says what a system that keeps us waiting may have left undone.
func (a *Adapter) duties() string {
	duties := "It must write and flush a line for each input"
	if a.Greeting {
		duties += ", one at its start (--greeting)"
	}
	if a.ResetReply {
		duties += ", and one for " + a.Reset + " (--reset-reply)"
	}
	if a.Address != "" {
		duties += ". Under --jobs it must serve several connections at once"
	}
	return duties
}

func (a *Adapter) tell(once *sync.Once, format string, args ...any) {
	a.mu.Lock() // a crash and a hang may come at once
	defer a.mu.Unlock()
	once.Do(func() { fmt.Fprintf(a.Stderr, "fallible: "+format, args...) })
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
	if err == nil {
		err = a.review(l, r, time.Since(began))
	}
	switch {
	case !intact():
		l.end()
		return r, used, ctx.Err()
	case err != nil:
		l.end()
		return r, used, fmt.Errorf("after %s, %w", a.ending(r), err)
	case systems.BreaksOff(last(r)):
		r.Printed = l.end()
	case a.Restart:
		l.end()
	default:
		a.mu.Lock()
		a.idle = append(a.idle, l)
		a.mu.Unlock()
	}
	return r, used, nil
}

const (
	// linger is how long even a quick system gets to write a line too many.
	linger = 20 * time.Millisecond
	// mostOutputs, of one input, admits any value of a byte. More come from a counter,
	// whose machine has no end.
	mostOutputs = 256
	// stalled is how long a reply may take before a person begins to wonder.
	stalled = 10 * time.Second
)

// review counts a run that took some time, and looks for a line too many. That delays
// each later output by a step, alike in every run, which would pass for a machine or for
// a leak. But then some input has an output that it never had before. So after such a
// run, the line is awaited for as long again.
func (a *Adapter) review(l *link, r teacher.Run, took time.Duration) error {
	novel, letter, outputs := a.count(r)
	switch {
	case outputs > mostOutputs:
		return fmt.Errorf("%s has had more than %d outputs, so the machine seems to have no end. Have the adapter leave out counters, ids and contents",
			a.Domain.Format(concepts.Letter(letter)), mostOutputs)
	case systems.BreaksOff(last(r)):
		return nil
	case novel:
		l.await(took + linger)
	}
	text := l.unread()
	if len(text) == 0 {
		return nil
	}
	return fmt.Errorf("it wrote %.60q as well. It must write one line for each input, and all else to "+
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
	inTime := func() bool { return true }
	if a.Timeout > 0 {
		inTime = time.AfterFunc(a.Timeout, l.cut).Stop
	}
	defer time.AfterFunc(stalled, func() {
		a.tell(&a.stall, "no reply for %v. %s. Only --timeout ends the wait.\n", stalled, a.duties())
	}).Stop()
	var reply []byte
	_, err := io.WriteString(l.inputs, line)
	if err == nil && due {
		reply, err = l.readLine()
	}
	switch output := a.output(strings.TrimRight(string(reply), "\r\n")); {
	case !inTime():
		return systems.Hung, nil
	case len(output.String()) > formula.MaxName: // a file could not hold it
		return concepts.Output("…"), fmt.Errorf("its reply had more than %d bytes. Have the adapter give a short name to each kind of reply", formula.MaxName)
	case err != nil:
		return systems.Crashed, nil
	default:
		return output, nil
	}
}

func (a *Adapter) output(text string) concepts.Answer {
	switch {
	case text == a.Unanswered && text != "":
		return concepts.Unanswered
	case !utf8.ValidString(text), strings.ContainsRune(text, 0): // Graphviz takes neither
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
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", a.Address)
		switch {
		case err == nil:
			return connected(conn), nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !a.replied.Load():
			return nil, fmt.Errorf("%w. Start the server first", err)
		case time.Since(since) > comeback:
			return nil, fmt.Errorf("it has not listened again within %v: %w. Start it in a loop, so that it comes back from a crash", comeback, err)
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

// Package bridge makes a learner of any program that reads and writes lines.
//
// The program reads one line of JSON with the rules. Then it writes requests and
// reads one reply to each:
//
//	? 0101 1100     1 *
//	! x1&x2 | !x3   yes, no 0101 or undecided
//	= x1&x2         done (hands in a conclusion)
//	quit            done (gives up)
//
// A machine with outputs answers a word with its trace, and adds one to a counterexample.
//
// A library, such as the Python package, may send the protocol's own messages instead.
package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/fallible/fallible/client/process"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/learners"
)

// ErrGaveUp is the result of a program that says quit.
var ErrGaveUp = errors.New("the program gave up")

// A Program is a learner in another process.
type Program struct {
	// Command is a line for the system's shell.
	Command string
	// Stderr gets the program's standard error.
	Stderr io.Writer
	// Idle, unless 0, is how long the program may neither write nor compute.
	Idle time.Duration
	// Started, if set, is told of the process.
	Started func(*os.Process)
}

// Learn is a [learners.Func]. When it returns, or this process dies, the program
// and all that it started are ended.
func (p Program) Learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	return p.LearnWith(ctx, process.Shell(p.Command), o, rules, seed)
}

// LearnWith is [Program.Learn] with a command that the caller has prepared.
func (p Program) LearnWith(ctx context.Context, cmd *exec.Cmd, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	c, err := start(p, cmd)
	if err != nil {
		return nil, fmt.Errorf("starting the program: %w", err)
	}
	defer c.stop()
	c.send(greeting(rules, seed))
	d := dialogue{oracle: o, domain: rules.Domain, limits: rules.Limits}
	for number := 1; d.conclusion == nil; number++ {
		line, err := c.receive(ctx)
		if err != nil {
			return nil, err
		}
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if line == "" {
			continue
		}
		reply, err := d.reply(ctx, line)
		switch {
		case errors.Is(err, ErrGaveUp):
			c.send(reply)
			return nil, cmp.Or(d.shortfall, err)
		case err != nil:
			return nil, fmt.Errorf("line %d of the program's output, %.60q: %w", number, line, err)
		}
		c.send(reply)
	}
	return d.conclusion, nil
}

// A dialogue turns requests into queries.
type dialogue struct {
	oracle     learners.Oracle
	domain     concepts.Domain
	limits     concepts.Limits
	conclusion concepts.Concept
	shortfall  error // of the budget, which is then why the program gives up
}

func (d *dialogue) reply(ctx context.Context, line string) (reply string, err error) {
	switch {
	case line[0] == '?':
		return d.ask(ctx, strings.Fields(line[1:]))
	case line[0] == '!':
		return d.guess(ctx, strings.TrimSpace(line[1:]))
	case line[0] == '=':
		d.conclusion, err = format.ParseLine(d.domain, strings.TrimSpace(line[1:]))
		return "done", err
	case line[0] == '@':
		return d.call(ctx, strings.TrimSpace(line[1:]))
	case line == "quit":
		return "done", ErrGaveUp
	}
	return "", errors.New(`a request is "? POINT...", "! HYPOTHESIS", "= HYPOTHESIS" or "quit"; write anything else to standard error`)
}

func (d *dialogue) ask(ctx context.Context, texts []string) (string, error) {
	points, err := concepts.ParsePoints(d.domain, texts)
	if err != nil {
		return "", err
	}
	replies, err := learners.Replies(ctx, d.oracle, d.domain, points)
	return strings.Join(replies, " "), err
}

func (d *dialogue) guess(ctx context.Context, text string) (string, error) {
	h, err := format.ParseLine(d.domain, text)
	if err != nil {
		return "", err
	}
	v, err := d.propose(ctx, h)
	return v.Format(d.domain), err
}

func (d *dialogue) propose(ctx context.Context, h concepts.Concept) (concepts.Verdict, error) {
	v, err := learners.Propose(ctx, d.oracle, d.domain, h)
	if v.Outcome == concepts.Equal {
		d.conclusion = h
	}
	return v, err
}

package systems

import (
	"context"
	"fmt"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// A step is contested while at least contestedVotes, and contestedShare of
	// all, are fair dissent. If it still is after mostVotes, it has no true output.
	// Noise of 0.1 gets that far once in 75,000 times.
	contestedVotes, contestedShare, mostVotes = 3, 0.25, 100

	// longStreak is one that no accident explains. A system that has had one for
	// each of two outputs has changed.
	longStreak = 24

	// auditGrowth is the factor by which the conflicts grow between audits of the
	// reset. So their cost is logarithmic, and a leak that causes most is soon found.
	auditGrowth = 4
)

func (n *node) contested() bool {
	return n.fair == n.votes && n.dissent() >= contestedVotes && float64(n.dissent()) >= contestedShare*float64(n.votes)
}

// changing reports whether the latest vote goes against the node's established output.
func (n *node) changing() bool { return n.established != "" && n.streak.output != n.established }

// diagnose looks at words that have just been run, and returns a
// [teacher.ErrProgram] if no Mealy machine with a reset behaves like that.
func (t *target) diagnose(ctx context.Context, words []concepts.Point) error {
	if t.tree.conflicts > 0 && t.tree.conflicts >= auditGrowth*t.audited {
		err := t.audit(ctx, t.tree.latest)
		t.audited = t.tree.conflicts
		if err != nil {
			return err
		}
	}
	for _, w := range words {
		for i, n := range t.tree.path(w) {
			switch {
			case n.changing() && n.streak.votes >= longStreak:
				return unlearnable("its reset leaks state, or it has changed. The last output of %s was %s %d times in a row, and later %s as often",
					t.quote(w[:i+1]), show.Output(n.established), longStreak, show.Output(n.streak.output))
			case n.contested() && n.votes >= mostVotes:
				return t.explain(ctx, w[:i+1], n)
			}
		}
	}
	return nil
}

// auditAccount is a stage of an EQ that finds no counterexample. It looks for two leaks that are
// outvoted like noise, since it takes a right hypothesis to say which runs were the wrong ones.
//
// One is caused by only some words. The other outlasts a restart, as a folder once made
// does, so that no rerun shows it. But noise would also hit transitions that had gone right.
func (t *target) auditAccount(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	a := t.account(h)
	if a.stray.word != "" {
		if err := t.audit(ctx, a.stray); err != nil {
			return "", err
		}
	}
	if w := a.first.word; w != "" && !a.relapsed {
		return "", unlearnable("its reset leaks state. The last output of %s was %s at first, and has been %s ever since. "+
			"Have the reset clear what lasts, such as files and accounts. If the system was only warming up, learn it again without the runs on record",
			t.quote(w), show.Output(a.first.output), show.Output(h.Answer(w)))
	}
	return "", nil
}

// delay reports whether an output says only that the system was slow, as it may be at its start.
// The harnesses of protocol testers have the word TIMEOUT for that.
func delay(output concepts.Answer) bool {
	return BreaksOff(output) || strings.Contains(strings.ToUpper(show.Output(output)), "TIMEOUT")
}

// audit finds out whether a conflict was caused by the word before it. It is a leak if
// the output that a restarted system always gives comes at most half the time
// after that word. An output that comes at random passes for that with
// probability below 1 in 50,000, whatever its own.
func (t *target) audit(ctx context.Context, c conflict) error {
	if c.before == Restart {
		c.before = c.word // it is the tree that has the leaked output, if any
	}
	var used node
	for range longStreak {
		output, err := t.outputAfter(ctx, c.before, c.word)
		if err != nil {
			return err
		}
		used.vote(output, true)
	}
	fresh, err := t.freshOutput(ctx, c.word, func(output concepts.Answer) bool {
		return output != used.output() || 2*used.dissent() >= used.votes
	})
	if fresh == "" || err != nil {
		return err
	}
	return t.leak(c.word, fresh, &used, "after "+t.quote(c.before)+" and a reset")
}

// explain says why the last step of w, at n, has no output that prevails.
func (t *target) explain(ctx context.Context, w concepts.Point, n *node) error {
	seen := node{tallies: append([]tally(nil), n.tallies...), votes: n.votes}
	fresh, err := t.freshOutput(ctx, w, func(concepts.Answer) bool { return true })
	switch {
	case err != nil:
		return err
	case fresh != "":
		return t.leak(w, fresh, &seen, "after other words and a reset")
	}
	verdict := "it is nondeterministic, even after a restart"
	if !t.Restarts {
		verdict = "it is nondeterministic, unless its reset leaks state"
	}
	return unlearnable("%s. The last output of %s was %s. "+
		"Have the adapter leave out what varies, such as times and ids, or wait longer for a reply", verdict, t.quote(w), seen.spell())
}

// freshOutput returns the last output of w on a restarted system, if that is
// suspicious and the same every time. Otherwise it returns "", as soon as it can.
// Where there is no restart, the same past for every run has to do: w itself.
func (t *target) freshOutput(ctx context.Context, w concepts.Point, suspicious func(concepts.Answer) bool) (concepts.Answer, error) {
	before := Restart
	if !t.Restarts {
		before = w
	}
	var fresh node
	for range longStreak {
		output, err := t.outputAfter(ctx, before, w)
		if err != nil {
			return "", err
		}
		fresh.vote(output, true)
		if fresh.dissent() > 0 || output == concepts.Unanswered || !suspicious(output) {
			return "", nil
		}
	}
	return fresh.output(), nil
}

// outputAfter runs one word and then w, and returns the last output.
func (t *target) outputAfter(ctx context.Context, before, w concepts.Point) (concepts.Answer, error) {
	if _, err := t.spend(ctx, true, before); err != nil {
		return "", err
	}
	runs, err := t.spend(ctx, true, w)
	if err != nil {
		return "", err
	}
	return runs[0].Outputs[len(runs[0].Outputs)-1], nil
}

func (t *target) leak(w concepts.Point, fresh concepts.Answer, used *node, when string) error {
	past, cure := "after a restart", "Have the reset clear that state, or pass --restart"
	if !t.Restarts {
		past, cure = "that followed one of itself", "Have each word start in the same state"
	}
	return unlearnable("its reset leaks state. The last output of %s was %s in all %d runs %s, but %s it was %s. %s",
		t.quote(w), show.Output(fresh), longStreak, past, when, used.spell(), cure)
}

func unlearnable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", teacher.ErrProgram, fmt.Sprintf(format, args...))
}

func (t *target) quote(w concepts.Point) string { return "the word " + t.domain.Format(w) }

// spelled is how many of a node's outputs a message names. A clock gives a new one each time.
const spelled = 3

// spell words the votes, as in "OK in 60 and BUSY in 40 of 100 runs".
func (n *node) spell() string {
	var parts []string
	rest := n.votes
	for _, t := range n.tallies[:min(len(n.tallies), spelled)] {
		parts = append(parts, fmt.Sprintf("%s in %d", show.Output(t.output), t.votes))
		rest -= t.votes
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("others in %d", rest))
	}
	return fmt.Sprintf("%s of %d runs", strings.Join(parts, " and "), n.votes)
}

// Package systems is the teacher's side of a running system: it answers queries
// by runs, and tests hypotheses about the system's Mealy machine.
//
// Every run goes into one tree, in which each step of each word votes for an
// output (tree.go). Where the votes conflict, the word is run again (settle.go).
// A conflict that reruns do not settle is no accident: the system is
// nondeterministic, or its reset leaks state (diagnose.go).
//
// An EQ stops at the first of these to show a counterexample:
//
//  1. The tree as it is, which costs nothing.
//  2. Random walks that are chosen to try what is new. They find nearly all (explore.go).
//  3. A few walks on a system that has just been restarted.
//  4. Plain random walks, which bound how often a difference can show (walk.go).
//  5. Each loop many times over, which shows a limit on retries (suite.go).
//  6. A test suite that is complete for a number of extra states (suite.go).
//
// A counterexample is sent as long as it was found. On models of protocols, the runs
// that shorten one cost more than they save the learner.
//
// The tests are a function of the hypothesis, the seed and the runs so far, and one
// that is in the tree is not run again. So a lesson that is rebuilt goes on where it was.
package systems

import (
	"context"
	"iter"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/server/teacher"
)

// Restart is the word by which the teacher asks that the next one be run on a
// system that has been started afresh. As a query it would need no run.
const Restart concepts.Point = ""

// The outputs of a step at which a run breaks off. If reruns break off there too,
// that is what the system does: the step leads to a state that has this output for
// every input.
var (
	Crashed = concepts.Output("(crashed)")
	Hung    = concepts.Output("(no reply)")
)

// BreaksOff reports whether a run has no more outputs after this one.
func BreaksOff(a concepts.Answer) bool { return a == Crashed || a == Hung }

// A Tester says how a system is tested.
type Tester struct {
	// Confidence, between 0 and 1, is the least chance that the random walks find
	// a difference of the rarity that the findings state. More also explores further.
	Confidence float64
	// ExtraStates is how many more states than the hypothesis a system may have,
	// and still be sure to fail a test if it differs.
	ExtraStates int
	// Restarts says that a [Restart] does more than the reset that begins every run.
	// Otherwise none is asked for.
	Restarts bool
}

// Target is that of a [teacher.Program] whose domain is of a Mealy machine.
func (t Tester) Target(runner teacher.Runner, s teacher.Setup) teacher.Target {
	return &target{
		Tester: t, runner: runner, domain: s.Rules.Domain.(concepts.Words),
		seed: s.Seed, jobs: s.Rules.Jobs, budget: s.Rules.Budget,
	}
}

type target struct {
	Tester
	runner teacher.Runner
	domain concepts.Words
	seed   uint64
	jobs   int
	budget int

	tree    tree
	audited int // the tree's conflicts at the last audit of the reset
}

func (*target) Concept() concepts.Concept { return nil }

// Spent implements [teacher.Meter].
func (t *target) Spent() (resets, symbols int) {
	t.tree.catchUp(t.runner.Record())
	return t.tree.runs, t.tree.steps
}

// Values runs the words that are not in the tree, and settles their conflicts.
func (t *target) Values(ctx context.Context, words []concepts.Point) ([]concepts.Answer, error) {
	t.tree.catchUp(t.runner.Record())
	if err := t.answer(ctx, words); err != nil {
		return nil, err
	}
	var values []concepts.Answer
	for _, w := range words {
		values = append(values, t.tree.trace(w)...)
	}
	return values, nil
}

func (t *target) Compare(ctx context.Context, c concepts.Concept, _ equiv.Search) (concepts.Verdict, error) {
	t.tree.catchUp(t.runner.Record())
	h := newHypothesis(concepts.Automaton(c, len(t.domain.Letters)).Minimal())
	// Each stage returns a counterexample that reruns have confirmed, or "".
	// The tree is read again at the end, as a rerun may overturn a test that had passed.
	stages := []func(context.Context, *hypothesis) (concepts.Point, error){
		t.recall, t.explore, t.walkAfresh, t.walk, t.runLoops, t.runSuite, t.auditAccount, t.recall,
	}
	for _, stage := range stages {
		w, err := stage(ctx, h)
		if err != nil {
			return concepts.Verdict{}, err
		}
		if w != "" {
			return concepts.Verdict{Outcome: concepts.Different, Counterexample: w, Trace: t.tree.trace(w)}, nil
		}
	}
	return concepts.Verdict{Outcome: concepts.Passed, Findings: t.findings(h)}, nil
}

// recall returns the shortest counterexample in the tree that reruns confirm, or "".
func (t *target) recall(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	for {
		suspect := t.tree.shortest(h.Machine, (*node).contradicts)
		if suspect == "" {
			return "", nil
		}
		if w, err := t.test(ctx, h, suspect); w != "" || err != nil {
			return w, err
		}
	}
}

// wordsPerJob is how many tests go in a batch for each of several jobs. The batch
// waits for its longest word, and all of it is paid for though its first may fail.
const wordsPerJob = 4

// testAll tests the words in order, and returns the first counterexample, or "".
func (t *target) testAll(ctx context.Context, h *hypothesis, words iter.Seq[concepts.Point]) (concepts.Point, error) {
	size := 1
	if t.jobs > 1 {
		size = wordsPerJob * t.jobs
	}
	var batch []concepts.Point
	for word := range words {
		batch = append(batch, word)
		if len(batch) < size {
			continue
		}
		if w, err := t.test(ctx, h, batch...); w != "" || err != nil {
			return w, err
		}
		batch = batch[:0]
	}
	return t.test(ctx, h, batch...)
}

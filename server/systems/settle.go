package systems

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/teacher"
)

// An output is believed once its lead makes a mistake unlikely enough. If a step
// goes wrong with probability e, a wrong output gets a lead of m before the right
// one does with probability at most (e/(1−e))^m. Nobody states e: it is the share
// of dissent among the repeated steps so far.
//
// With e = 0.01, an answer needs a lead of 2. After 10,000 steps a counterexample
// needs 4, as any of them might have been the start of a false one. Where no run
// has gone against another they need 1 and 2.
const (
	// answerRisk is the chance of a lie that an answer may have. Learners survive
	// lies, but each costs them far more than a rerun.
	answerRisk = 1e-3
	// counterexampleRisk is the chance that any counterexample of a lesson is false.
	counterexampleRisk = 1e-3
)

// leadFor returns the lead that has at most the given risk, under the given noise.
func leadFor(noise, risk float64) int {
	noise = min(noise, contestedShare) // more is not noise
	return max(1, int(math.Ceil(math.Log(risk)/math.Log(noise/(1-noise)))))
}

// settled reports whether the node needs no rerun: its leader has the given lead
// and the latest vote, and there is nothing to diagnose.
func (n *node) settled(lead int) bool {
	return n.givenUp() || n.lead() >= lead && n.streak.output == n.output() && !n.contested() && !n.changing()
}

// unsettled returns the shortest prefix of w that covers all steps that need a run.
func (t *target) unsettled(w concepts.Point, lead int) concepts.Point {
	path := t.tree.path(w)
	if len(path) < len(w) {
		return w
	}
	for i := len(path) - 1; i >= 0; i-- {
		if !path[i].settled(lead) {
			return w[:slices.Index(path, path[i])+1] // a node at which runs break off repeats
		}
	}
	return ""
}

// answer runs the words until every step of them is settled.
func (t *target) answer(ctx context.Context, words []concepts.Point) error {
	for {
		var reruns []concepts.Point
		for _, w := range words {
			lead := leadFor(t.tree.noise(), answerRisk)
			if BreaksOff(t.tree.trace(w).Last()) {
				lead = max(lead, 2) // the rest of the word is lost if that is an accident
			}
			reruns = append(reruns, t.unsettled(w, lead))
		}
		if ran, err := t.run(ctx, reruns, false); !ran || err != nil {
			return err
		}
	}
}

// test runs the words until each agrees with h, or one is a counterexample for
// sure. It returns that one, cut after the step that differs, or "".
func (t *target) test(ctx context.Context, h *hypothesis, words ...concepts.Point) (concepts.Point, error) {
	for {
		var reruns []concepts.Point
		for _, w := range words {
			counterexample, rerun := t.judge(h, w)
			if counterexample != "" {
				return counterexample, nil
			}
			reruns = append(reruns, rerun)
		}
		if ran, err := t.run(ctx, reruns, true); !ran || err != nil {
			return "", err
		}
	}
}

// judge returns the prefix of w that is a counterexample, or else the one to run,
// or neither if w has passed.
func (t *target) judge(h *hypothesis, w concepts.Point) (counterexample, rerun concepts.Point) {
	path, expected := t.tree.path(w), h.Trace(w)[1:]
	first := 0
	for first < len(path) && !path[first].contradicts(expected[first]) {
		first++
	}
	if first == len(path) {
		return "", t.unsettled(w, 1)
	}
	suspect, n := w[:first+1], path[first]
	if t.unsettled(suspect, 1) == "" && t.confirmed(h, suspect, n) {
		return suspect, ""
	}
	if n.dissent() > 0 && n.lead() < 2 {
		// It looks like an accident. If that was a lost input, the rest of the word is
		// wrong too, and is cheaper to outvote at once than step by step.
		return "", w
	}
	return "", suspect
}

// confirmed reports whether n, the node of w, has the lead in fair votes that a counterexample needs.
func (t *target) confirmed(h *hypothesis, w concepts.Point, n *node) bool {
	risk := counterexampleRisk / float64(t.tree.steps)
	if n.fair < n.votes || n.lead() < max(2, leadFor(t.tree.noise(), risk)) {
		return false
	}
	if t.tree.dissent == 0 {
		return true
	}
	// One transition may be far flakier than the rest.
	last := len(w) - 1
	return n.lead() >= leadFor(t.tree.noiseAt(h.Machine, h.Run(0, w[:last]), w[last]), risk)
}

// run runs each of the words once, leaving out the empty one, and reports whether
// there were any. It fails if the runs show a system that is no Mealy machine.
func (t *target) run(ctx context.Context, words []concepts.Point, test bool) (ran bool, err error) {
	slices.Sort(words)
	words = slices.DeleteFunc(slices.Compact(words), func(w concepts.Point) bool { return w == "" })
	if len(words) == 0 {
		return false, ctx.Err()
	}
	if _, err := t.spend(ctx, test, words...); err != nil {
		return true, err
	}
	return true, t.diagnose(ctx, words)
}

// spend is the one way to the runner. It keeps the budget, and the tree up to date.
func (t *target) spend(ctx context.Context, test bool, words ...concepts.Point) ([]teacher.Run, error) {
	price := 0
	for _, w := range words {
		price += 1 + len(w)
	}
	if left := t.budget - t.tree.runs - t.tree.steps; t.budget > 0 && price > left {
		return nil, fmt.Errorf("%w: its next runs cost %d, and %d of %d are left", teacher.ErrBudget, price, max(0, left), t.budget)
	}
	runs, err := t.runner.Run(ctx, words, test)
	t.tree.catchUp(t.runner.Record())
	return runs, err
}

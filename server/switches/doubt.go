package switches

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/culprit"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// Before its runs are counted, a hypothesis is taken to be wrong at a setting
	// with one of these chances. The teacher chooses its tests to find mistakes.
	wrongAtTest, wrongAtQuery = 0.25, 0.01
	// A setting is rerun while the chance that the hypothesis is wrong there lies
	// between these. A false counterexample wastes a whole search, some thirty runs.
	cleared, confirmed = 0.1, 0.999
	// Once a setting has failed often, it is enough for a cause to be likely. To tell
	// one that shows half the time from a high rate of false failures takes dozens of
	// reruns, and the search that follows will tell them apart anyway.
	likely, manyFailures = 0.9, 3
	// ownFlakiness is the chance that a cause shows in only half of its runs,
	// however reliably the others do.
	ownFlakiness = 0.02
)

// logFailing returns the logarithm of the chance of so many failing and passing
// runs under one cause.
func logFailing(n culprit.Noise, fails, passes int) float64 {
	usual := math.Log(1-ownFlakiness) + n.LogChance(fails, passes, true)
	own := math.Log(ownFlakiness) - math.Ln2*float64(fails+passes)
	return logSum(usual, own)
}

// logSum returns log(eᵃ + eᵇ).
func logSum(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// A witness is all that matters of a setting for whether it bears out a hypothesis.
type witness struct {
	fails, passes int
	// prior is the chance that the setting has a cause, before its runs are counted.
	prior float64
}

// logChances returns the logarithms of the joint chances of the runs and a cause,
// and of the runs and none.
func (w witness) logChances(n culprit.Noise) (cause, none float64) {
	return math.Log(w.prior) + logFailing(n, w.fails, w.passes), math.Log(1-w.prior) + n.LogChance(w.fails, w.passes, false)
}

func (w witness) logChance(n culprit.Noise) float64 { return logSum(w.logChances(n)) }

// cause returns the chance that the setting has a cause, given a belief that
// already takes its runs into account.
func (w witness) cause(noise culprit.Belief) (chance float64) {
	for _, n := range noise {
		cause, none := w.logChances(n)
		chance += n.Weight / (1 + math.Exp(none-cause))
	}
	return chance
}

// value returns the likelier value at the setting, going by its own runs alone.
func (t *tally) value() concepts.Answer {
	if len(t.runs) == 0 {
		return concepts.Unanswered
	}
	w := witness{t.fails, t.passes, 0.5}
	return concepts.AnswerOf(w.cause(culprit.Flaky().Given(w.logChance)) > 0.5)
}

// A doubt is a setting whose runs speak against the hypothesis.
type doubt struct {
	*tally
	// wrong is the chance that the hypothesis is at fault, and not flakiness.
	wrong float64
}

// doubts returns the settings that are not cleared, the most doubtful first.
//
// The noise is measured from all runs at once. For example, under a hypothesis that
// has held so far, one pass where it expects a failure is damning if twenty such
// runs all failed, and means little if half of them did.
func (l *ledger) doubts(causes *concepts.DNF) []doubt {
	witnesses := make([]witness, len(l.settings))
	var kinds []witness // in order, since a sum of floats depends on it
	alike := map[witness]int{}
	for i, t := range l.settings {
		w := witness{t.fails, t.passes, wrongAtQuery}
		if t.tested {
			w.prior = wrongAtTest
		}
		if causes.Eval(t.point) {
			w.prior = 1 - w.prior
		}
		if alike[w] == 0 {
			kinds = append(kinds, w)
		}
		witnesses[i] = w
		alike[w]++
	}
	noise := culprit.Flaky().Given(func(n culprit.Noise) (sum float64) {
		for _, w := range kinds {
			sum += float64(alike[w]) * w.logChance(n)
		}
		return sum
	})
	var doubts []doubt
	for i, w := range witnesses {
		d, expected := doubt{tally: l.settings[i]}, w.prior > 0.5
		switch {
		case expected && w.passes > 0:
			d.wrong = 1 - w.cause(noise)
		case !expected && w.fails > 0:
			d.wrong = w.cause(noise)
		}
		if d.wrong > cleared && !l.silent(d.point) {
			doubts = append(doubts, d)
		}
	}
	slices.SortStableFunc(doubts, func(a, b doubt) int { return cmp.Compare(b.wrong, a.wrong) })
	return doubts
}

// settled reports whether the hypothesis, which expects a failure or not, is wrong enough.
func (d doubt) settled(expected bool) bool {
	if !expected && float64(d.fails) < lowFailureRate*float64(len(d.runs)) {
		return d.wrong >= confirmed && d.fails >= 2*manyFailures // the search will take hundreds of runs
	}
	return d.wrong >= confirmed || d.wrong >= likely && d.fails >= manyFailures
}

// counterexample returns, of the doubts that a rerun among the latest runs has
// confirmed, the one with the fewest switches on. So one that the learner could
// make nothing of must show again before it is sent again.
func counterexample(causes *concepts.DNF, doubts []doubt, latest []teacher.Run) (concepts.Point, bool) {
	sure := slices.DeleteFunc(slices.Clone(doubts), func(d doubt) bool {
		objects := func(r teacher.Run) bool {
			return r.Point == d.point && r.Outputs[0] == concepts.AnswerOf(!causes.Eval(d.point))
		}
		rerun := len(d.runs) > 1 && slices.ContainsFunc(latest, objects)
		return !rerun || !d.settled(causes.Eval(d.point))
	})
	if len(sure) == 0 {
		return "", false
	}
	on := func(d doubt) int { return strings.Count(string(d.point), "1") }
	return slices.MinFunc(sure, func(a, b doubt) int { return on(a) - on(b) }).point, true
}

// rerunsAtOnce is how often a batch repeats one setting. Few need more to be settled.
const rerunsAtOnce = 4

// reruns returns a batch of the most doubtful settings.
func reruns(doubts []doubt, jobs int) (points []concepts.Point) {
	for _, d := range doubts {
		for range min(rerunsAtOnce, jobs-len(points)) {
			points = append(points, d.point)
		}
	}
	return points
}

// lowFailureRate is that below which failures may as well have no cause, and
// beforeControls the runs that it takes to know that they are so few.
const lowFailureRate, beforeControls = 0.3, 12

// controls returns runs with no switch on, while failures are seldom and none has a
// known cause. One in ten may come from a cause that seldom shows, or from no switch at
// all. Reruns cannot tell which, but as many runs with nothing on can.
func (t *target) controls(causes *concepts.DNF) []concepts.Point {
	none := t.domain.Fill(false)
	if causes.Len() > 0 || t.ledger.silent(none) {
		return nil
	}
	var controls, tests, fails int
	for _, tally := range t.ledger.settings {
		switch runs := len(tally.runs) + tally.silences; {
		case tally.point == none:
			controls = runs
		case tally.tested:
			tests, fails = tests+runs, fails+tally.fails
		}
	}
	if controls >= tests || tests < beforeControls || fails == 0 || float64(fails) > lowFailureRate*float64(tests) {
		return nil
	}
	return slices.Repeat([]concepts.Point{none}, t.jobs)
}

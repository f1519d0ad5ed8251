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
	// These are the posteriors at which a doubt becomes a counterexample. A false failure
	// wastes one search. A false pass throws out a true cause, which takes several to mend.
	confirmedFailure, confirmedPass = 0.97, 0.999
	// cleared is the Bayes factor below which a test is put down to flakiness.
	cleared = 0.3
	// mostReruns ends a doubt that the runs cannot settle: then the likelier side has it.
	mostReruns = 100
	// ownFlakiness is the chance that a cause shows in only half of its runs,
	// however reliably the others do.
	ownFlakiness = 0.02
	// beforeControls is more runs than it takes to confirm a failure that shows half the time.
	beforeControls = 16
	// rerunsAtOnce is how often a batch repeats one setting. Few need more to be settled.
	rerunsAtOnce = 4
)

// logFailing returns log P(the runs | the setting has a cause, the noise).
func logFailing(n culprit.Noise, c counts) float64 {
	usual := math.Log(1-ownFlakiness) + n.LogChance(c.fails, c.passes, true)
	own := math.Log(ownFlakiness) - math.Ln2*float64(c.answers())
	return logSum(usual, own)
}

// logSum returns log(eᵃ + eᵇ).
func logSum(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// A sample is the runs at one setting, and the prior chance that it has a cause.
type sample struct {
	counts
	prior float64
}

// logJoint returns log P(a cause, the runs | the noise) and log P(none, the runs | the noise).
func (s sample) logJoint(n culprit.Noise) (cause, none float64) {
	return math.Log(s.prior) + logFailing(n, s.counts), math.Log(1-s.prior) + n.LogChance(s.fails, s.passes, false)
}

// logLikelihood returns log P(the runs | the noise).
func (s sample) logLikelihood(n culprit.Noise) float64 { return logSum(s.logJoint(n)) }

// posterior returns the chance of a cause, given a belief that has taken in these runs.
func (s sample) posterior(noise culprit.Belief) (chance float64) {
	for _, n := range noise {
		cause, none := s.logJoint(n)
		chance += n.Weight / (1 + math.Exp(none-cause))
	}
	return chance
}

// measureNoise returns the belief about the noise after all runs. It allows that no setting has
// a cause, or else a hypothesis built on spurious failures would take them for a seldom one.
func measureNoise(samples []sample) culprit.Belief {
	var distinct []sample // in order, since a sum of floats depends on it
	var all counts
	alike := map[sample]int{}
	for _, s := range samples {
		if alike[s] == 0 {
			distinct = append(distinct, s)
		}
		alike[s]++
		all = counts{all.fails + s.fails, all.passes + s.passes}
	}
	return culprit.Flaky().Given(func(n culprit.Noise) (sum float64) {
		for _, s := range distinct {
			sum += float64(alike[s]) * s.logLikelihood(n)
		}
		return logSum(sum, n.LogChance(all.fails, all.passes, false))
	})
}

// value returns the likelier value at the setting, going by its own runs alone.
func (t *tally) value() concepts.Answer {
	if t.answers() == 0 {
		return concepts.Unanswered
	}
	s := sample{t.counts, 0.5}
	return concepts.AnswerOf(s.posterior(culprit.Flaky().Given(s.logLikelihood)) > 0.5)
}

// A doubt is a setting whose runs speak against the hypothesis.
type doubt struct {
	*tally
	// objection is the answer that the hypothesis does not expect there.
	objection concepts.Answer
	// wrong is the chance that the hypothesis is at fault, and not flakiness.
	wrong float64
}

// doubts returns the settings that are not cleared, the most doubtful first.
//
// A hypothesis that is standing after k settings is taken to be wrong at each with chance
// 1/(k+2), by Laplace's rule of succession. Say k is 18, and 5% of answers are flipped.
// One unexpected failure has a Bayes factor of 19, and takes the odds from 1:19 to 1:1.
// Two more confirm it, and two passes instead clear it.
func (l *ledger) doubts(causes *concepts.DNF) []doubt {
	prior := 1 / float64(len(l.settings)+2)
	samples := make([]sample, len(l.settings))
	for i, t := range l.settings {
		samples[i] = sample{t.counts, prior}
		if causes.Eval(t.point) {
			samples[i].prior = 1 - prior
		}
	}
	noise := measureNoise(samples)
	flaky := slices.ContainsFunc(l.settings, func(t *tally) bool { return t.fails > 0 && t.passes > 0 })
	var doubts []doubt
	for i, t := range l.settings {
		var d doubt
		switch expected := causes.Eval(t.point); {
		case expected && t.passes > 0:
			d = doubt{t, concepts.False, 1 - samples[i].posterior(noise)}
		case !expected && t.fails > 0:
			d = doubt{t, concepts.True, samples[i].posterior(noise)}
		default:
			continue
		}
		// The learner's queries are many, and were not chosen to find a mistake. But
		// nothing is put down to flakiness until some setting has given both answers.
		worthReruns := (t.tested || !flaky) && d.wrong > cleared*prior && t.answers() < mostReruns
		if (worthReruns || d.wrong > 0.5) && !l.silent(t.point) {
			doubts = append(doubts, d)
		}
	}
	slices.SortStableFunc(doubts, func(a, b doubt) int { return cmp.Compare(b.wrong, a.wrong) })
	return doubts
}

// counterexample returns, of the doubts that a rerun among the latest runs has
// confirmed, the one with the fewest switches on. So one that the learner could
// make nothing of must show again before it is sent again.
func counterexample(doubts []doubt, latest []teacher.Run) (concepts.Point, bool) {
	var sure []concepts.Point
	for _, d := range doubts {
		confirmed := confirmedPass
		if d.objection == concepts.True {
			confirmed = confirmedFailure
		}
		objects := func(r teacher.Run) bool { return r.Point == d.point && r.Outputs[0] == d.objection }
		if d.answers() > 1 && slices.ContainsFunc(latest, objects) && (d.wrong >= confirmed || d.answers() >= mostReruns) {
			sure = append(sure, d.point)
		}
	}
	if len(sure) == 0 {
		return "", false
	}
	on := func(p concepts.Point) int { return strings.Count(string(p), "1") }
	return slices.MinFunc(sure, func(a, b concepts.Point) int { return on(a) - on(b) }), true
}

// reruns returns a batch of the most doubtful settings.
func reruns(doubts []doubt, jobs int) (points []concepts.Point) {
	for _, d := range doubts {
		points = append(points, slices.Repeat([]concepts.Point{d.point}, min(rerunsAtOnce, jobs-len(points)))...)
	}
	return points
}

// withControls replaces the tests that should pass, and go on failing now and then, by the
// setting with nothing on. One failure in ten may come from a cause that seldom shows, or
// from no switch at all. Reruns cannot tell which, but as many runs of that negative control can.
func (t *target) withControls(causes *concepts.DNF, tests []concepts.Point) []concepts.Point {
	none, controls := t.domain.Fill(false), 0
	if tally := t.ledger.tallies[none]; tally != nil {
		controls = tally.answers()
	}
	for i, p := range tests {
		c := t.ledger.tallies[p]
		if c == nil || c.fails == 0 || causes.Eval(p) {
			continue
		}
		if c.answers() >= beforeControls && c.answers() > controls && !t.ledger.silent(none) {
			tests[i] = none
		}
	}
	return tests
}

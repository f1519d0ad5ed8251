package switches

import (
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
)

const (
	// largestPerRisk, divided by the risk allowed, is how many largest settings are
	// gone through: 300 by default, which covers four causes of four switches.
	largestPerRisk = 0.15
	// stepsPerSetting bounds the work of listing them, which can meet dead ends.
	stepsPerSetting = 100
	// These are the prior odds of a cause that only one largest setting shows, or one switch alone.
	longCause, manyHiders = 0.1, 0.2
	// fewSwitches are each run alone in any case, as that costs less than the tests of one cause.
	fewSwitches = 32
)

// A border has the largest settings with no cause. If each of them passes, a monotone
// failure has no other cause. The rivals are short, so this is what catches a long one.
type border struct {
	largest []concepts.Point
	// tooMany says that the largest settings are left out.
	tooMany bool
	// alone has the settings with one switch on and no cause, and is nil if they are
	// left out. They catch a switch whose failure any of many others hides, as a test
	// that pollutes often has many cleaners. In a larger setting one of those is on.
	alone []concepts.Point
}

func (t *target) border(causes *concepts.DNF) (b border) {
	avoid := causes.With(slices.Collect(t.conflicts.known().Terms())...)
	most := t.mostLargest()
	steps, kept := stepsPerSetting*most, make([]bool, t.domain.N())
	// descend lists the largest settings below p, by the switches of a term to turn
	// off. Each branch keeps on those of the branches before it, so none repeats.
	var descend func(p concepts.Point, off []int)
	descend = func(p concepts.Point, off []int) {
		steps--
		if steps < 0 || len(b.largest) > most {
			b.tooMany = true
			return
		}
		for term := range avoid.Satisfied(p) {
			var branches []int
			for _, l := range term {
				if v := l.Var(); l.Value() && !kept[v] {
					descend(p.Flip(v), append(off, v))
					kept[v], branches = true, append(branches, v)
				}
			}
			for _, v := range branches {
				kept[v] = false
			}
			return
		}
		if !slices.ContainsFunc(off, func(v int) bool { return !avoid.Eval(p.Flip(v)) }) {
			b.largest = append(b.largest, p)
		}
	}
	descend(t.domain.Fill(true), nil)
	if b.tooMany {
		b.largest = nil
	}
	if n := t.domain.N(); !t.monotone && (n <= fewSwitches || n <= most && suggestsHiding(causes)) {
		b.alone = []concepts.Point{}
		for v := range n {
			if p := t.domain.Fill(false).Flip(v); !avoid.Eval(p) {
				b.alone = append(b.alone, p)
			}
		}
	}
	return b
}

// unrefuted returns those of some settings that have yet to be run. A flaky command has each
// run again, until its share of the odds of a cause that only it shows is within the risk.
func (s *rivalSet) unrefuted(settings []concepts.Point, odds float64) []concepts.Point {
	return slices.DeleteFunc(slices.Clone(settings), func(p concepts.Point) bool {
		t := s.ledger.tallies[p]
		return t != nil && (s.ledger.silent(p) || t.answers() >= mostReruns ||
			odds/float64(len(settings))*s.bayesFactor(evidence{t.counts, wider}) < s.risk)
	})
}

// suggestsHiding reports whether a switch is known to hide a failure, or the failure
// that the search was started for has not shown at all.
func suggestsHiding(causes *concepts.DNF) bool {
	for cause := range causes.Terms() {
		if slices.ContainsFunc(cause, func(l concepts.Literal) bool { return !l.Value() }) {
			return true
		}
	}
	return causes.Len() == 0
}

func (t *target) mostLargest() int { return int(largestPerRisk/t.risk + 0.5) }

// findings words what the tests of a hypothesis that has passed rule out.
func (t *target) findings(causes *concepts.DNF, b border) *concepts.Findings {
	failing, passing := t.ledger.split(causes)
	f := &concepts.Findings{
		Risk:     safetyFactor * t.risk,
		RulesOut: []string{show.Sprintf("of the causes looked for, the chance that one was missed or is wrong is estimated at %.2g%% or less", 100*safetyFactor*t.risk)},
		Flakiness: []concepts.Flake{
			{Kind: "missed failures", Seen: failing.passes, Of: failing.fails + failing.passes},
			{Kind: "false failures", Seen: passing.fails, Of: passing.fails + passing.passes},
		},
		Silent: t.conflicts.known(),
	}
	say := func(format string, args ...any) { f.RulesOut = append(f.RulesOut, show.Sprintf(format, args...)) }
	switch {
	case b.tooMany:
		say("the largest settings with no cause are too many to go through, so a cause of more than %d switches may be missed", shortCause)
	case len(b.largest) > 0:
		say("every largest setting with no cause was run (%d)", len(b.largest))
	}
	if causes.Len() == 0 {
		say("a failure that shows in less than one run of five may be missed")
	}
	if t.monotone {
		say("it was promised, and not tested, that no switch hides a failure")
	} else {
		say("switches that hide a failure were looked for, one at a time, against causes of up to %d switches", shortCause-1)
		switch {
		case causes.Len() == 0:
			say("so was a pair that any of up to four switches hides, but a longer cause with several hiders may be missed")
		case b.alone != nil:
			say("each switch was run alone, but a longer cause may be missed if each of several switches hides it")
		default:
			say("a cause may be missed if each of several switches hides it")
		}
	}
	return f
}

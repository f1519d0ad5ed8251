package switches

import (
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// The prior odds of each way of being wrong, against being right. The rivals of one
// kind share them. The examples are for the hypothesis a&b, among n switches.
//
// A mistake that is there slips through with a chance of about risk/odds, and the runs
// that it takes to rule it out grow with the logarithm of the odds.
const (
	anotherCause = 1.0 // a&b | c&d
	hiddenCause  = 0.1 // a&b | c&!d, which no largest setting shows
	// buriedPair is for c&d&!e&!f&!g, as tests that pollute often have several cleaners. It
	// takes some hundred runs to rule out, so it is a rival only of "it never fails".
	buriedPair = 0.02
	// needlessSwitch is for a alone. It is multiplied by n, since a cause is about n
	// times as likely as the same with a given switch more.
	needlessSwitch = 0.5

	missingSwitch = 2.0 // a&b&c
	needsCompany  = 0.2 // a&b&(c | d | …)
	missingHider  = 0.3 // a&b&!c
	// concealedHider is for a&b&(!c | d), where d makes up for c if all switches are on. It
	// is shared among the causes, and beyond closeKnit switches it falls with n²: causes then
	// seldom overlap so, and the tests would add a quarter to the runs.
	concealedHider, closeKnit = 0.02, 14

	// shortCause is the most switches in a rival's further cause. The border catches longer ones.
	shortCause = 4
)

// rivals returns the hypotheses that differ from the causes by one small change.
func (t *target) rivals(causes *concepts.DNF) *rivalSet {
	s, terms := t.newRivalSet(causes), slices.Collect(causes.Terms())
	d := dice{Rand: s.random, switches: t.domain.N()}
	for _, l := range slices.Concat(terms...) {
		d.known = append(d.known, l.Var())
	}
	s.addWider(terms, d)
	for i := range terms {
		s.addNarrower(terms[i], slices.Concat(terms[:i], terms[i+1:]), d)
	}
	return s
}

// addWider adds the rivals that fail where the hypothesis passes.
func (s *rivalSet) addWider(causes []concepts.Term, d dice) {
	dense := s.newFamily(nil, causes, 1)
	s.sample(dense, further, anotherCause, d.cause)
	for _, cause := range causes {
		for i, l := range cause {
			s.add(dense, wider, needlessSwitch*float64(d.switches), slices.Concat(cause[:i], cause[i+1:], concepts.Term{l.Not()}))
		}
	}
	if s.monotone {
		return
	}
	s.sample(s.newFamily(nil, causes, 2.0/3), further, hiddenCause, d.hiddenCause)
	if len(causes) == 0 {
		s.sample(s.newFamily(nil, nil, 2.0/5), further, buriedPair, d.buriedPair)
	}
}

// addNarrower adds the rivals that pass where only the given cause holds.
func (s *rivalSet) addNarrower(cause concepts.Term, others []concepts.Term, d dice) {
	n := float64(d.switches)
	eachSwitch := func(f *family, odds float64, on bool) {
		for v := range d.switches {
			s.add(f, narrower, odds/n, []concepts.Literal{concepts.Lit(v, on)})
		}
	}
	sparse := s.newFamily(cause, others, 0)
	eachSwitch(sparse, missingSwitch, false)
	s.add(sparse, narrower, needsCompany, concepts.Only(cause.Force(s.domain.Fill(false))))
	if s.monotone {
		return
	}
	eachSwitch(s.newFamily(cause, others, 1), missingHider, true)
	odds := concealedHider * min(1, closeKnit*closeKnit/(n*n)) / float64(1+len(others))
	if len(cause) == 0 { // a failure with nothing on conceals every other cause
		odds = missingHider
	}
	s.sample(s.newFamily(cause, others, 0.4), narrower, odds, d.concealedHider)
}

// dice draw the rivals that are too many to list.
type dice struct {
	*rand.Rand
	switches int
	known    []int // the switches of each cause
}

func (d dice) literal(on bool) concepts.Literal { return concepts.Lit(d.IntN(d.switches), on) }

// cause draws a short cause. Real causes overlap, so any share of it may be known switches.
func (d dice) cause() []concepts.Literal {
	literals, overlap := make([]concepts.Literal, 1+d.IntN(shortCause)), d.Float64()
	for i := range literals {
		if len(d.known) > 0 && d.Float64() < overlap {
			literals[i] = concepts.Lit(d.known[d.IntN(len(d.known))], true)
		} else {
			literals[i] = d.literal(true)
		}
	}
	return literals
}

// hiddenCause draws a short cause that needs its first switch off. It may need
// known switches either way, since what causes one failure often hides another.
func (d dice) hiddenCause() []concepts.Literal {
	literals := d.cause()
	for i, l := range literals {
		if i == 0 || slices.Contains(d.known, l.Var()) && d.IntN(2) == 0 {
			literals[i] = l.Not()
		}
	}
	return literals
}

// buriedPair draws a cause that needs two switches on, and two to four off.
func (d dice) buriedPair() []concepts.Literal {
	literals := []concepts.Literal{d.literal(true), d.literal(true)}
	for range 2 + d.IntN(3) {
		literals = append(literals, d.literal(false))
	}
	return literals
}

// concealedHider draws a hider that is on, and one or two switches that would make up for it, off.
func (d dice) concealedHider() []concepts.Literal {
	return []concepts.Literal{d.literal(true), d.literal(false), d.literal(false)}[:2+d.IntN(2)]
}

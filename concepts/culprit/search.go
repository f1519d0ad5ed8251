package culprit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// confidence is the posterior at which a search ends. It can be modest, since a
	// mistake comes back as a counterexample.
	confidence = 0.95
	// leastEvidence ends a search before its weights underflow, after 800 tests or more.
	leastEvidence = 1e-250
	// mostSilences is how many tests may give no answer before the effect shows again.
	// Then the suspects need each other, as patches do.
	mostSilences = 12
	// negativesBeforeControl is after how many tests without the effect all suspects are tested
	// together. That positive control tells an effect which seldom shows from false alarms.
	negativesBeforeControl = 16
	// twinTries bounds the attempts to find a set that has not been tested.
	twinTries = 24
)

// A search looks for the culprit: a least set of suspects that has some effect,
// which it then has in any company. Tests are noisy, and nobody says how.
//
// It is probabilistic bisection (Horstein, 1963) over sets. Read a set as a binary
// number, the last suspect highest. The search keeps a [posterior] over all sets, and
// tests at its median. No answer is final, so none needs a rerun: if a wrong one sends
// the search down a branch, the next answers there disappoint, and the weight flows back.
//
// With suspects a to h and the culprit {b, f}, the tests go much like this:
//
//	abcde no, abcdefg yes, abcdef yes    so its last member is f
//	abc+f yes, a+f no, ab+f yes          and the one before is b
//
// Each test is a cut: the members found so far, and the first few suspects. Where several
// sets have the effect, all cuts agree with the one that is the least number, and the
// search finds that. A culprit of k among n suspects costs about log₂ C(n, k) tests,
// divided by the capacity of the noisy channel.
type search struct {
	*posterior
	random *rand.Rand
	// batch is how many sets are tested at once.
	batch int
	test  func(context.Context, []set) ([]concepts.Answer, error)
	// Since the effect last showed: the tests, but none from before a control, and those with no answer.
	negatives, silences int
}

// run returns the culprit, or nil if there is none.
func (s *search) run(ctx context.Context) (set, error) {
	for s.silences < mostSilences {
		s.splitHeavierThan(1 / float64(4*s.batch)) // so that the tests can fall evenly between cells
		best, total := slices.MaxFunc(s.cells, byMass), s.total()
		if best.mass >= confidence*total {
			return s.largest(best), nil
		}
		sets := s.plan()
		if len(sets) == 0 || total < leastEvidence {
			break
		}
		answers, err := s.test(ctx, sets)
		if err != nil {
			return nil, err
		}
		for i, answer := range answers {
			s.observe(sets[i], answer)
			s.negatives++
			switch answer {
			case concepts.True:
				s.negatives, s.silences = 0, 0
			case concepts.Unanswered:
				s.silences++
			}
		}
	}
	return s.leastShown(), nil
}

// leastShown ends a search that cannot become confident. It returns the smallest set that
// has shown the effect and probably holds the culprit, if only that of all suspects. Too
// long a cause does less harm than too short a one, which would absorb others.
func (s *search) leastShown() set {
	least := s.set(cut{first: s.suspects()})
	for _, t := range s.trials {
		if t.answer == concepts.True && t.tested.size() < least.size() && s.chanceWithin(t.tested) > 0.5 {
			least = t.tested
		}
	}
	return least
}

// plan returns the next sets to test, or none if all that matter have been tested. One
// set holds the culprit with chance 1/2, three with 1/4, 2/4 and 3/4, and so on.
func (s *search) plan() (sets []set) {
	for i := range s.batch {
		c := s.nearestCut(float64(i+1) / float64(s.batch+1))
		if i == s.batch-1 && s.negatives >= negativesBeforeControl {
			c, s.negatives = cut{first: s.suspects()}, 0
		}
		if q := s.untested(c, sets); q != nil {
			sets = append(sets, q)
		}
	}
	return sets
}

// nearestCut returns a cut that holds the culprit with about the given chance. If the
// cell at that quantile has the members f and b, it is one of a…e, a…f, a+f, ab+f and b+f.
func (s *search) nearestCut(chance float64) cut {
	members := s.quantile(chance).members
	if slices.Contains(members, s.suspects()) { // a fluke
		return cut{first: s.suspects()}
	}
	nearest, least := cut{members: members}, math.Inf(1)
	try := func(c cut) {
		if distance := math.Abs(logOdds(s.chanceWithin(s.set(c))) - logOdds(chance)); distance < least {
			nearest, least = c, distance
		}
	}
	try(cut{members, 0})
	for i, m := range members {
		try(cut{members[:i], m})
		try(cut{members[:i], m + 1})
	}
	return nearest
}

// untested returns the cut's set or, as a set keeps its first answer, a twin that
// differs in a few suspects other than its members. It returns nil if it finds none.
func (s *search) untested(c cut, planned []set) set {
	q := s.set(c)
	for try := range twinTries {
		same := func(other set) bool { return slices.Equal(other, q) }
		if !slices.ContainsFunc(planned, same) && !slices.ContainsFunc(s.trials, func(t trial) bool { return same(t.tested) }) {
			return q
		}
		if s.suspects() == 0 {
			break
		}
		q = s.set(c)
		for range 1 + try/4 {
			flip := max(s.random.IntN(s.suspects()), s.random.IntN(s.suspects())) // the later is the less suspect
			q[flip] = !q[flip] || slices.Contains(c.members, flip)
		}
	}
	return nil
}

func byMass(a, b *cell) int { return cmp.Compare(a.mass, b.mass) }

func logOdds(chance float64) float64 { return math.Log(chance / (1 - chance)) }

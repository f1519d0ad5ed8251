package switches

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/culprit"
)

// negligible, times the risk allowed, is the odds below which a rival is forgotten.
const negligible = 1e-4

// A rival is the hypothesis with one small change: it says the opposite where its
// family's condition and its own literals hold.
type rival struct {
	literals []concepts.Literal
	// Its chance divided by the hypothesis's is prior before the evidence, and odds after.
	prior, odds float64
	evidence
}

// evidence counts the runs at which a rival differs from the hypothesis.
type evidence struct {
	counts
	change
}

// A change is how a rival differs from the hypothesis.
type change int

const (
	further  change = iota // it has another cause, which may be flakier than the rest
	wider                  // one of its causes has a literal less
	narrower               // one has a literal more
)

// A family has rivals that one setting can test together. They differ from the
// hypothesis only where one term holds, and some others do not.
type family struct {
	// density is the share of switches to turn on, of those that no rival cares about. It is
	// best at the rivals' own: p²(1−p), the chance to refute two on and one off, peaks at 2/3.
	density float64
	rivals  []rival
	runs    runSet // at which that condition held
	draft   *draft // has only the condition. It is nil if no setting meets that and gives an answer
}

func (f *family) odds() (sum float64) {
	for _, r := range f.rivals {
		sum += r.odds
	}
	return sum
}

// A rivalSet has the rivals of a hypothesis. The sum of their odds estimates the chance
// that it is wrong, and the tests are chosen to bring that down fastest.
//
// Say the hypothesis is a&b, and runs miss a failure half the time. The rival "also
// c" has been through three passing runs with c on, so its odds are an eighth of
// what they were. With runs that never miss, one would have done. So each rival is
// under Wald's sequential probability ratio test, and all share the runs.
type rivalSet struct {
	*target
	random   *rand.Rand
	noise    culprit.Belief // if the hypothesis is right
	factors  map[evidence]float64
	families []*family
}

func (t *target) newRivalSet(causes *concepts.DNF) *rivalSet {
	failing, passing := t.ledger.split(causes)
	return &rivalSet{
		target: t, random: rand.New(rand.NewPCG(t.seed, uint64(t.ledger.read))), factors: map[evidence]float64{},
		noise: culprit.Flaky().Given(func(n culprit.Noise) float64 {
			return n.LogChance(failing.fails, failing.passes, true) + n.LogChance(passing.fails, passing.passes, false)
		}),
	}
}

func (s *rivalSet) newFamily(given concepts.Term, avoid []concepts.Term, density float64) *family {
	f := &family{density: density, runs: s.ledger.where(given, avoid)}
	if d := newDraft(s.domain, given, slices.AppendSeq(slices.Clone(avoid), s.conflicts.known().Terms())); d.allows() {
		f.draft, s.families = d, append(s.families, f)
	}
	return f
}

func (s *rivalSet) newRival(f *family, c change, prior float64, literals []concepts.Literal) rival {
	e := evidence{s.ledger.count(f.runs, literals), c}
	return rival{literals, prior, prior * s.bayesFactor(e), e}
}

// add adds a rival, unless the runs have all but ruled it out, or no setting that
// gives an answer could show it.
func (s *rivalSet) add(f *family, c change, prior float64, literals []concepts.Literal) {
	if r := s.newRival(f, c, prior, literals); r.odds > negligible*s.risk && f.draft != nil && f.draft.allows(literals...) {
		f.rivals = append(f.rivals, r)
	}
}

// survivors is how many drawn rivals that the runs have not refuted make a good enough
// estimate of their share: to within about a third.
const survivors = 8

// sample adds rivals that are too many to list, and share some prior odds. They are drawn
// afresh for each batch, lest the tests be fitted to the sample. Drawing ends with enough
// survivors, or when that many would weigh less than the risk, or after 1/risk draws.
func (s *rivalSet) sample(f *family, c change, odds float64, draw func() []concepts.Literal) {
	var drawn []rival
	surviving, draws := 0.0, min(1, survivors*odds)/s.risk
	for i := 0.0; i < draws && surviving < survivors && f.draft != nil; i++ {
		if literals := draw(); f.draft.allows(literals...) {
			r := s.newRival(f, c, 1, literals)
			drawn, surviving = append(drawn, r), surviving+min(1, r.odds)
		}
	}
	for _, r := range drawn {
		r.prior = odds / float64(len(drawn))
		r.odds *= r.prior
		if r.odds > negligible*s.risk {
			f.rivals = append(f.rivals, r)
		}
	}
}

// bayesFactor returns P(runs | rival) / P(runs | hypothesis), over all kinds of noise.
func (s *rivalSet) bayesFactor(e evidence) float64 {
	const overwhelming = 50 // as a logarithm, and far from overflow
	factor, known := s.factors[e]
	if known {
		return factor
	}
	for _, n := range s.noise {
		hypothesis, rival := n.LogChance(e.fails, e.passes, false), n.LogChance(e.fails, e.passes, true)
		switch e.change {
		case further:
			rival = logFailing(n, e.counts)
		case narrower:
			hypothesis, rival = rival, hypothesis
		}
		factor += math.Exp(min(overwhelming, math.Log(n.Weight)+rival-hypothesis))
	}
	s.factors[e] = factor
	return factor
}

package switches

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/culprit"
)

// The prior: the odds of each way of being wrong against being right, before any run.
const (
	// anotherCause is for a further cause of one to largestMissed switches, and
	// hiddenCause for one that has fewer on and needs one to be off.
	anotherCause, hiddenCause = 1.0, 0.1
	largestMissed             = 4
	// strayLiteral is for one of a cause's switches being needless, divided by the
	// number of switches: a set is that much likelier than one with a given switch more.
	// It counts again for each other cause that the shorter one would absorb, up to mostAbsorbed.
	strayLiteral, mostAbsorbed = 0.5, 3
	// missingSwitch is for a cause needing some further switch to be on, and
	// missingMask for its needing one to be off.
	missingSwitch, missingMask = 2.0, 0.3
	// concealedMask is for its needing one to be off, unless some other is on. It is
	// divided by the square of the number of switches: among few, causes often overlap
	// so, and among many the tests would add a quarter to the runs.
	concealedMask = 1.0
	// needsCompany is for its needing any one of several.
	needsCompany = 0.2
)

const (
	// samplesPerRisk is how many further causes are drawn, times the risk allowed.
	// Those that may survive the tests are then about this many.
	samplesPerRisk = 1
	// fewestSamples are enough for rivals whose odds are low from the start.
	fewestSamples = 100
	// negligible, times the risk allowed, is the odds below which a rival is forgotten.
	negligible = 1e-5
	// hiddenDensity suits the causes that were not drawn, with two switches on for one off.
	hiddenDensity = 2.0 / 3
	// mostAtOnce is as many tests as a flaky command's result usually takes in all.
	mostAtOnce = 64
	// detours bounds the attempts to get round settings that give no answer.
	detours = 16
)

// A rival is the hypothesis with one small change: it says the opposite where its
// family's condition and its own literals hold.
type rival struct {
	literals []concepts.Literal
	// Its chance divided by the hypothesis's is prior before the evidence, and odds after.
	prior, odds float64
	evidence
}

// A family has rivals that one setting can test together.
type family struct {
	// Its condition is that given is true and each term of avoid false.
	given concepts.Term
	avoid []concepts.Term
	// density is that of the switches about which no rival cares.
	density float64

	rivals []rival
	runs   runSet // at which the condition held
	draft  *draft // has only the condition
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
// what they were. With runs that never miss, one would have done.
//
// Further causes are too many to list, so they are drawn at random, and afresh for
// each batch, lest the tests be fitted to the sample.
type rivalSet struct {
	*target
	random   *rand.Rand
	noise    culprit.Belief // if the hypothesis is right
	ratios   map[evidence]float64
	families []*family
}

// evidence counts the runs at which a rival differs from the hypothesis.
type evidence struct {
	fails, passes int
	change
}

// A change is how a rival differs from the hypothesis.
type change int

const (
	further  change = iota // it has another cause, which may be flakier than the rest
	wider                  // one of its causes has a literal less
	narrower               // one has a literal more
)

func (t *target) newRivalSet(causes *concepts.DNF) *rivalSet {
	f := &rivalSet{target: t, random: concepts.Rand(t.seed, "tests after run "+strconv.Itoa(t.ledger.read)), ratios: map[evidence]float64{}}
	failing, passing := t.ledger.split(causes)
	f.noise = culprit.Flaky().Given(func(n culprit.Noise) float64 {
		return n.LogChance(failing.fails, failing.passes, true) + n.LogChance(passing.fails, passing.passes, false)
	})
	f.addFurtherCauses(causes)
	for cause := range causes.Terms() {
		f.addNarrower(cause, causes.Without(cause))
	}
	return f
}

// split counts the runs that should fail, and those that should pass.
func (l *ledger) split(causes *concepts.DNF) (failing, passing evidence) {
	for _, t := range l.settings {
		e := &passing
		if causes.Eval(t.point) {
			e = &failing
		}
		e.fails, e.passes = e.fails+t.fails, e.passes+t.passes
	}
	return failing, passing
}

// addFurtherCauses adds the rivals that fail where the hypothesis passes.
func (f *rivalSet) addFurtherCauses(causes *concepts.DNF) {
	n, samples := f.domain.N(), f.samples()
	open := f.newFamily(nil, causes, 1)
	var involved []int
	for cause := range causes.Terms() {
		for i, l := range cause {
			stray := slices.Clone(cause)
			stray[i] = l.Not()
			absorbed := causes.Implying(slices.Delete(slices.Clone(cause), i, i+1))
			f.add(open, stray, strayLiteral*math.Pow(float64(n), float64(min(len(absorbed), mostAbsorbed))), wider)
			involved = append(involved, l.Var())
		}
	}
	// Real causes overlap, so any share of the switches may come from the known ones.
	draw := func(size int) []concepts.Literal {
		literals, overlap := make([]concepts.Literal, size), f.random.Float64()
		for i := range literals {
			v := f.random.IntN(n)
			if len(involved) > 0 && f.random.Float64() < overlap {
				v = involved[f.random.IntN(len(involved))]
			}
			literals[i] = concepts.Lit(v, true)
		}
		return literals
	}
	for range samples {
		f.add(open, draw(1+f.random.IntN(largestMissed)), anotherCause/float64(samples), further)
	}
	if f.monotone {
		return
	}
	hidden := f.newFamily(nil, causes, hiddenDensity)
	for range samples {
		literals := draw(1 + f.random.IntN(largestMissed))
		literals[0] = concepts.Lit(f.random.IntN(n), false)
		f.add(hidden, literals, hiddenCause/float64(samples), further)
	}
}

func (f *rivalSet) samples() int { return int(samplesPerRisk / f.risk) }

// addNarrower adds the rivals in which a cause has one literal more.
func (f *rivalSet) addNarrower(cause concepts.Term, others *concepts.DNF) {
	narrow := func(value bool, odds, density float64) {
		family := f.newFamily(cause, others, density)
		for v := range f.domain.N() {
			f.add(family, []concepts.Literal{concepts.Lit(v, !value)}, odds/float64(f.domain.N()), narrower)
		}
	}
	alone := concepts.Only(cause.Force(f.domain.Fill(false)))
	f.add(f.newFamily(cause, concepts.NewDNF(), 0), alone, needsCompany, narrower)
	narrow(true, missingSwitch, 0)
	if f.monotone {
		return
	}
	narrow(false, missingMask, 1)
	// A cause conceals the longer ones that hold it. With every switch on, one of those
	// would make up for a switch that hides it. A failure with nothing on conceals all.
	family, n := f.newFamily(cause, others, 0.5), f.domain.N()
	odds := min(missingMask, concealedMask/float64(n*n))
	if len(cause) == 0 {
		odds = missingMask
	}
	samples := max(fewestSamples, int(float64(f.samples())*odds/missingMask))
	for range samples {
		f.add(family, []concepts.Literal{concepts.Lit(f.random.IntN(n), true), concepts.Lit(f.random.IntN(n), false)}, odds/float64(samples), narrower)
	}
}

func (f *rivalSet) newFamily(given concepts.Term, avoid *concepts.DNF, density float64) *family {
	family := &family{given: given, density: density}
	family.avoid = slices.AppendSeq(slices.Collect(avoid.Terms()), f.conflicts.known().Terms())
	family.runs = f.ledger.where(func(p concepts.Point) bool { return given.Eval(p) && !avoid.Eval(p) })
	if d := newDraft(f.domain, family.avoid); d.allows(given...) {
		family.draft, f.families = d, append(f.families, family)
	}
	return family
}

// add adds a rival, unless the runs have all but ruled it out, or no setting that
// gives an answer could show it.
func (f *rivalSet) add(to *family, literals []concepts.Literal, prior float64, kind change) {
	fails, passes := f.ledger.count(to.runs, literals)
	e := evidence{fails, passes, kind}
	odds := prior * f.ratio(e)
	if odds > negligible*f.risk && to.draft != nil && to.draft.allows(slices.Concat(to.given, literals)...) {
		to.rivals = append(to.rivals, rival{literals, prior, odds, e})
	}
}

// ratio returns how much likelier some runs are under a rival than under the hypothesis.
func (f *rivalSet) ratio(e evidence) float64 {
	const overwhelming = 50 // as a logarithm, and far from overflow
	ratio, known := f.ratios[e]
	if known {
		return ratio
	}
	for _, n := range f.noise {
		hypothesis, rival := n.LogChance(e.fails, e.passes, false), n.LogChance(e.fails, e.passes, true)
		switch e.change {
		case further:
			rival = logFailing(n, e.fails, e.passes)
		case narrower:
			hypothesis, rival = rival, hypothesis
		}
		ratio += math.Exp(min(overwhelming, math.Log(n.Weight)+rival-hypothesis))
	}
	f.ratios[e] = ratio
	return ratio
}

// tests returns a setting for each job, or none if the risk is low enough.
func (f *rivalSet) tests() (tests []concepts.Point) {
	for len(tests) < min(f.jobs, mostAtOnce) {
		if len(tests) == 1 && f.jobs > 2 { // the likeliest to raise a doubt gets its rerun at once
			tests = append(tests, tests[0])
		}
		var heaviest *family
		total, most := 0.0, 0.0
		for _, family := range f.families {
			odds := family.odds()
			total += odds
			if odds > most {
				heaviest, most = family, odds
			}
		}
		if total <= f.risk && len(tests) == 0 || heaviest == nil {
			break
		}
		slices.SortStableFunc(heaviest.rivals, func(a, b rival) int { return cmp.Compare(b.odds, a.odds) })
		p, ok := f.design(heaviest)
		if !ok {
			heaviest.rivals = heaviest.rivals[1:]
			continue
		}
		tests = append(tests, p)
		for i, r := range heaviest.rivals {
			if concepts.Term(r.literals).Eval(p) {
				heaviest.rivals[i] = f.refuted(r)
			}
		}
	}
	return tests
}

// refuted returns a rival as it will be if one more test bears out the hypothesis.
func (f *rivalSet) refuted(r rival) rival {
	if r.change == narrower {
		r.fails++
	} else {
		r.passes++
	}
	r.odds = r.prior * f.ratio(r.evidence)
	return r
}

// design returns a setting that tests a family's first rival, and as many of the
// next as fit. It fails if all such settings seem to give no answer.
func (f *rivalSet) design(family *family) (concepts.Point, bool) {
	d := family.draft
	defer d.undo(0)
	for detour := range detours {
		d.undo(0)
		d.require(slices.Concat(family.given, family.rivals[0].literals)...)
		for range detour {
			d.require(concepts.Lit(f.random.IntN(f.domain.N()), f.random.IntN(2) == 0))
		}
		for _, r := range family.rivals[1:] {
			d.require(r.literals...)
		}
		if p := d.fill(family.density, f.random); !f.ledger.silent(p) {
			return p, true
		}
	}
	return "", false
}

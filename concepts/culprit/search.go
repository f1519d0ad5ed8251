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
	// confidence is the chance of being right at which a search ends. It can be modest:
	// a mistake comes back as a counterexample.
	confidence = 0.95
	// otherCause is the chance that a set of all suspects has the effect for another
	// reason than the culprit. It falls with the square of the set's share of them.
	otherCause = 0.02
	// After so many tests without the effect, all suspects are tested together. That
	// positive control tells an effect which seldom shows from one that was never there.
	negativesBeforeControl = 16
	// silenceOdds is how much less likely a test is to give no answer if it holds
	// the culprit than if it does not. So where answers stay away for good, the
	// search ends at the least set that is seen to have the effect.
	silenceOdds = 0.6
	// noCulprit is the chance that there is none, as the counterexample was a fluke.
	noCulprit = 0.02
	// leastWeight ends a search before its weights, which only fall, underflow.
	leastWeight = 1e-250
	// mostSilences is how many tests may give no answer before the effect shows again.
	// Then the suspects need each other, as patches do, and the least set that had it must do.
	mostSilences = 12
	// twinTries bounds the attempts to find a set that has not been tested.
	twinTries = 24
)

// A set of suspects has one entry for each.
type set []bool

// share returns the part of the suspects that is in the set.
func (q set) share() (share float64) {
	for _, in := range q {
		if in {
			share += 1 / float64(len(q))
		}
	}
	return share
}

// A search looks for the culprit: a least set of suspects that has some effect,
// which it then has in any company. Tests are noisy, and nobody says how.
//
// It is probabilistic bisection (Horstein, 1963) over sets. Read a set as a binary
// number, the last suspect highest. The search keeps a probability for each set
// and each kind of noise, tests a set that holds the culprit with chance 1/2, and
// applies Bayes' rule. No answer is ever final, so none needs a rerun: if a wrong
// one sends the search down a branch, the next answers there disappoint, and the
// weight flows back.
//
// With suspects a to h and the culprit {b, f}, the tests go much like this:
//
//	abcde no, abcdefg yes, abcdef yes    so its last member is f
//	abc+f yes, a+f no, ab+f yes          and the one before is b
//
// Where several sets have the effect, these tests all agree with the one that is
// the least number, and the search finds that. A culprit of k among n suspects
// costs about log C(n, k) tests, divided by the capacity of the noisy channel.
type search struct {
	// priors has, for each suspect, the chance that it is in the culprit. The search
	// adds a dummy, which no test has, and which stands for there being no culprit.
	priors []float64
	noise  Belief
	random *rand.Rand
	// batch is how many sets are tested at once.
	batch int
	test  func(context.Context, []set) ([]concepts.Answer, error)

	root   *cell
	trials []trial
	// Since the effect last showed: the tests, but none from before a control, and those with no answer.
	negatives, silences int
}

// A trial is a test and its answer.
type trial struct {
	tested set
	answer concepts.Answer
}

// A cell stands for the sets whose highest members are exactly the given ones.
// The cells that are not split partition all sets.
type cell struct {
	// members is in descending order. The sets may also have any of the first open suspects.
	members []int
	open    int
	prior   float64
	// weights has, for each kind of noise, the joint chance of that noise, the
	// culprit being here, and the answers so far.
	weights []float64
	// parts, once the cell is split, has first the set with no more members, and
	// then for each open suspect the sets in which it comes next.
	parts []*cell
	mass  float64 // the sum of all weights in and under the cell
}

// run returns the culprit, or nil if there is none, and what it has learned of the noise.
func (s *search) run(ctx context.Context) (set, Belief, error) {
	dummy := len(s.priors)
	s.priors = append(s.priors, noCulprit)
	s.root = s.newCell(nil, len(s.priors), 1)
	s.split(s.root)
	s.root.parts[1+dummy].open = 0
	for {
		if s.silences >= mostSilences {
			return s.leastShown(), s.noise, nil
		}
		s.splitHeavy(s.root)
		best := s.root.heaviest()
		var sets []set
		if (best.open > 0 || best.mass < confidence*s.root.mass) && s.root.mass > leastWeight {
			sets = s.plan()
		}
		if len(sets) == 0 && slices.Contains(best.members, dummy) {
			return nil, s.noiseNow(), nil
		}
		if len(sets) == 0 {
			return s.cut(best.members, best.open), s.noiseNow(), nil
		}
		answers, err := s.test(ctx, sets)
		if err != nil {
			return nil, nil, err
		}
		for i, tested := range sets {
			s.trials = append(s.trials, trial{tested, answers[i]})
			s.weigh(s.root, s.trials[len(s.trials)-1])
			s.negatives++
			switch answers[i] {
			case concepts.True:
				s.negatives, s.silences = 0, 0
			case concepts.Unanswered:
				s.silences++
			}
		}
		s.root.sum()
	}
}

// leastShown returns the smallest set that has shown the effect, if only all suspects.
func (s *search) leastShown() set {
	least := s.cut(nil, len(s.priors)-1)
	for _, t := range s.trials {
		if t.answer == concepts.True && t.tested.share() < least.share() {
			least = t.tested
		}
	}
	return least
}

func (s *search) newCell(members []int, open int, prior float64) *cell {
	c := &cell{members: members, open: open, prior: prior, weights: make([]float64, len(s.noise)), mass: prior}
	for i, n := range s.noise {
		c.weights[i] = prior * n.Weight
	}
	return c
}

// splitHeavy splits the cells that are too heavy for the tests of a batch to fall
// evenly between.
func (s *search) splitHeavy(c *cell) {
	if c.mass < s.root.mass/float64(4*s.batch) || c.open == 0 {
		return
	}
	if c.parts == nil {
		s.split(c)
	}
	for _, part := range c.parts {
		s.splitHeavy(part)
	}
}

func (s *search) split(c *cell) {
	c.parts = make([]*cell, c.open+1)
	noneHigher := c.prior
	for next := c.open - 1; next >= 0; next-- {
		c.parts[1+next] = s.newCell(append(slices.Clip(c.members), next), next, noneHigher*s.priors[next])
		noneHigher *= 1 - s.priors[next]
	}
	c.parts[0] = s.newCell(c.members, 0, noneHigher)
	for _, t := range s.trials {
		s.weigh(c, t)
	}
	s.root.sum()
}

// weigh applies Bayes' rule for a trial to the cells under c.
func (s *search) weigh(c *cell, t trial) {
	share := t.tested.share()
	other := otherCause * share * share
	with, without := make([]float64, len(s.noise)), make([]float64, len(s.noise))
	for i, n := range s.noise {
		with[i] = n.Chance(t.answer == concepts.True, true)
		without[i] = other*with[i] + (1-other)*n.Chance(t.answer == concepts.True, false)
		if t.answer == concepts.Unanswered {
			with[i], without[i] = silenceOdds, 1
		}
	}
	s.visit(c, t.tested, func(part *cell, held float64) {
		for i := range part.weights {
			part.weights[i] *= held*with[i] + (1-held)*without[i]
		}
	})
}

// visit calls f for each unsplit cell under c, with the chance that the tested set
// holds a culprit from that cell. Of the open suspects it knows only the priors.
func (s *search) visit(c *cell, tested set, f func(part *cell, held float64)) {
	held := 1.0
	if slices.ContainsFunc(c.members, func(m int) bool { return !tested[m] }) {
		held = 0
	}
	for i, part := range c.parts {
		next := i - 1
		switch {
		case part.parts != nil:
			s.visit(part, tested, f)
		case i == 0 || tested[next]:
			f(part, held)
		default:
			f(part, 0)
		}
		if i > 0 && !tested[next] {
			held *= 1 - s.priors[next]
		}
	}
}

// sum brings the masses up to date.
func (c *cell) sum() float64 {
	c.mass = 0
	for _, part := range c.parts {
		c.mass += part.sum()
	}
	if c.parts == nil {
		for _, w := range c.weights {
			c.mass += w
		}
	}
	return c.mass
}

func byMass(a, b *cell) int { return cmp.Compare(a.mass, b.mass) }

// heaviest follows the heaviest part down to a cell that is not split.
func (c *cell) heaviest() *cell {
	for c.parts != nil {
		c = slices.MaxFunc(c.parts, byMass)
	}
	return c
}

// noiseNow returns the belief about the noise, whatever the culprit is.
func (s *search) noiseNow() Belief {
	now := slices.Clone(s.noise)
	for i := range now {
		now[i].Weight = 0
	}
	s.visit(s.root, make(set, len(s.priors)), func(part *cell, _ float64) {
		for i, w := range part.weights {
			now[i].Weight += w / s.root.mass
		}
	})
	return now
}

// cut returns the set of the members and the first few suspects.
func (s *search) cut(members []int, first int) set {
	q := make(set, len(s.priors))
	for i := range first {
		q[i] = true
	}
	for _, m := range members {
		q[m] = true
	}
	return q
}

// A candidate is a cut, and the chance that it holds the culprit.
type candidate struct {
	members []int
	first   int
	chance  float64
}

// plan returns the next sets to test, whose chances of holding the culprit are
// spread evenly between 0 and 1. It returns none if all have been tested.
func (s *search) plan() []set {
	candidates := s.candidates(s.root, nil)
	// Where the effect is often missed, seeing it says more than not seeing it, and the
	// best test holds the culprit less often: at a rate of 1/2, with chance 0.4 = 0.5^(1/0.75).
	asymmetry := 0.0
	for _, n := range s.noiseNow() {
		asymmetry += n.Weight * (n.Missed - n.Spurious)
	}
	for i, c := range candidates {
		candidates[i].chance = math.Pow(c.chance, 1-asymmetry/2)
	}
	var sets []set
	for i := range s.batch {
		want := float64(i+1) / float64(s.batch+1)
		nearest := slices.MinFunc(candidates, func(a, b candidate) int {
			return cmp.Compare(math.Abs(a.chance-want), math.Abs(b.chance-want))
		})
		if i == s.batch-1 && s.negatives >= negativesBeforeControl {
			nearest, s.negatives = candidate{first: len(s.priors) - 1}, 0
		}
		if q := s.untested(nearest, sets); q != nil {
			sets = append(sets, q)
		}
	}
	return sets
}

// candidates lists the cuts of the split cells that divide the mass into slices,
// and those on both sides of each heaviest part.
func (s *search) candidates(c *cell, list []candidate) []candidate {
	slice := s.root.mass / float64(4*(s.batch+1))
	if c.parts == nil || c.mass < slice {
		return list
	}
	heaviest, since := slices.MaxFunc(c.parts, byMass), 0.0
	for first, part := range c.parts[:c.open] {
		list = s.candidates(part, list)
		since += part.mass
		next := c.parts[first+1]
		if since+next.mass < slice && part != heaviest && next != heaviest {
			continue
		}
		since = 0
		held := 0.0
		s.visit(s.root, s.cut(c.members, first), func(part *cell, chance float64) { held += chance * part.mass })
		list = append(list, candidate{c.members, first, held / s.root.mass})
	}
	return s.candidates(c.parts[c.open], list)
}

// untested returns the candidate's set or, as a set keeps its first answer, a twin
// that differs in a few suspects of no interest. It returns nil if it finds none.
func (s *search) untested(c candidate, planned []set) set {
	q, suspects := s.cut(c.members, c.first), len(s.priors)-1
	for try := range twinTries {
		tried := func(t trial) bool { return slices.Equal(t.tested, q) }
		if !slices.ContainsFunc(s.trials, tried) && !slices.ContainsFunc(planned, func(p set) bool { return slices.Equal(p, q) }) {
			return q
		}
		if suspects == 0 {
			break
		}
		q = s.cut(c.members, c.first)
		for range 1 + try/4 {
			// The later of two is the less suspect.
			flip := max(s.random.IntN(suspects), s.random.IntN(suspects))
			q[flip] = !q[flip] || slices.Contains(c.members, flip)
		}
	}
	return nil
}

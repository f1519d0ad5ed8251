package culprit

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// fluke is the chance that a counterexample is wrong, so that there may be no culprit.
	fluke = 0.02
	// silenceOdds is how much less likely a test is to give no answer if it holds the culprit
	// than if it does not. So a switch without which nothing builds becomes part of the culprit.
	silenceOdds = 0.6
)

// A set of suspects has one entry for each.
type set []bool

func (q set) size() (n int) {
	for _, in := range q {
		if in {
			n++
		}
	}
	return n
}

// A cut is the set of some members, in descending order, and the first few suspects.
type cut struct {
	members []int
	first   int
}

// A cell stands for the subsets of a cut that have all of its members. With suspects a
// to h, the cell of f and the first two has {f}, {a, f}, {b, f} and {a, b, f}.
type cell struct {
	cut
	prior float64
	// weights has P(the culprit is here, the noise, the answers so far) for each kind
	// of noise, and mass is their sum.
	weights []float64
	mass    float64
}

// A posterior is the joint distribution of the culprit and the noise, given some trials.
// There are 2ⁿ sets, so it keeps them in cells, and splits those that gain weight.
type posterior struct {
	// priors has, for each suspect, the chance that it is in the culprit.
	priors []float64
	noise  Belief
	// cells partition the sets, in ascending order as binary numbers. The last one
	// stands for a fluke: its member is one past the suspects, and so in no test.
	cells  []*cell
	trials []trial
}

// A trial is a test and its answer.
type trial struct {
	tested set
	answer concepts.Answer
	// inside and outside have, for each kind of noise, the chance of the answer if the
	// culprit is within the tested set, and if it is not.
	inside, outside []float64
}

func newPosterior(priors []float64, noise Belief) *posterior {
	p := &posterior{priors: priors, noise: noise}
	all, none := p.newCell(cut{first: len(priors)}, 1-fluke), p.newCell(cut{members: []int{len(priors)}}, fluke)
	p.cells = append(p.split(all), none)
	return p
}

func (p *posterior) suspects() int { return len(p.priors) }

func (p *posterior) set(c cut) set {
	q := make(set, p.suspects())
	for i := range c.first {
		q[i] = true
	}
	for _, m := range c.members {
		q[m] = true
	}
	return q
}

// largest returns the largest set of a cell, or nil for a fluke.
func (p *posterior) largest(c *cell) set {
	if c == p.cells[len(p.cells)-1] {
		return nil
	}
	return p.set(c.cut)
}

func (p *posterior) newCell(c cut, prior float64) *cell {
	weights := make([]float64, len(p.noise))
	for i, n := range p.noise {
		weights[i] = prior * n.Weight
	}
	return &cell{cut: c, prior: prior, weights: weights, mass: prior}
}

// split divides a cell by the next member. The first part has none.
func (p *posterior) split(c *cell) []*cell {
	parts := make([]*cell, 1+c.first)
	noneHigher := c.prior
	for next := c.first - 1; next >= 0; next-- {
		parts[1+next] = p.newCell(cut{append(slices.Clip(c.members), next), next}, noneHigher*p.priors[next])
		noneHigher *= 1 - p.priors[next]
	}
	parts[0] = p.newCell(cut{members: c.members}, noneHigher)
	for _, t := range p.trials {
		p.weigh(parts, t)
	}
	return parts
}

// splitHeavierThan splits cells until each has one set, or less than a share of the mass.
func (p *posterior) splitHeavierThan(share float64) {
	for {
		limit := share * p.total()
		i := slices.IndexFunc(p.cells, func(c *cell) bool { return c.first > 0 && c.mass > limit })
		if i < 0 {
			return
		}
		p.cells = slices.Replace(p.cells, i, i+1, p.split(p.cells[i])...)
	}
}

// observe takes in the answer of a noisy test.
func (p *posterior) observe(tested set, answer concepts.Answer) {
	p.add(tested, answer, func(n Noise) (inside, outside float64) {
		if answer == concepts.Unanswered {
			return silenceOdds, 1
		}
		return n.chances(answer == concepts.True)
	})
}

// refute takes in a counterexample, which says that a set does not hold the culprit. It may be
// wrong, and a true cause that was barred for good would come back as ever more supersets.
func (p *posterior) refute(q set) {
	p.add(q, concepts.False, func(Noise) (inside, outside float64) { return fluke, 1 })
}

func (p *posterior) add(tested set, answer concepts.Answer, chances func(Noise) (inside, outside float64)) {
	t := trial{tested: tested, answer: answer}
	for _, n := range p.noise {
		inside, outside := chances(n)
		t.inside, t.outside = append(t.inside, inside), append(t.outside, outside)
	}
	p.trials = append(p.trials, t)
	p.weigh(p.cells, t)
}

// weigh applies Bayes' rule for one trial. In a cell of several sets that is an
// approximation, which is why its parts are weighed afresh.
func (p *posterior) weigh(cells []*cell, t trial) {
	within := p.within(t.tested)
	for _, c := range cells {
		chance := within(c)
		c.mass = 0
		for i := range c.weights {
			c.weights[i] *= chance*t.inside[i] + (1-chance)*t.outside[i]
			c.mass += c.weights[i]
		}
	}
}

// within returns the chance that a culprit from a given cell is within q. That is 0 if
// q lacks one of the members, and else ∏ (1 − prior) over the first suspects that it lacks.
func (p *posterior) within(q set) func(*cell) float64 {
	product := make([]float64, 1+len(q))
	product[0] = 1
	for i, in := range q {
		product[i+1] = product[i]
		if !in {
			product[i+1] *= 1 - p.priors[i]
		}
	}
	return func(c *cell) float64 {
		for _, m := range c.members {
			if m == len(q) || !q[m] {
				return 0
			}
		}
		return product[c.first]
	}
}

// total returns the chance of the answers so far.
func (p *posterior) total() (sum float64) {
	for _, c := range p.cells {
		sum += c.mass
	}
	return sum
}

// chanceWithin returns the chance that q holds the culprit.
func (p *posterior) chanceWithin(q set) float64 {
	within, sum := p.within(q), 0.0
	for _, c := range p.cells {
		sum += within(c) * c.mass
	}
	return sum / p.total()
}

// quantile returns the cell at which the mass so far reaches a share of the total.
func (p *posterior) quantile(share float64) *cell {
	rest := share * p.total()
	for _, c := range p.cells {
		if rest <= c.mass {
			return c
		}
		rest -= c.mass
	}
	return p.cells[len(p.cells)-1]
}

// noiseNow returns the belief about the noise, whatever the culprit is.
func (p *posterior) noiseNow() Belief {
	now, total := slices.Clone(p.noise), p.total()
	for i := range now {
		now[i].Weight = 0
		for _, c := range p.cells {
			now[i].Weight += c.weights[i] / total
		}
	}
	return now
}

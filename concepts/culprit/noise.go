package culprit

import "math"

// A Noise is one way in which a test may be flaky, and how common that is.
type Noise struct {
	// Missed is the chance that an effect which is there does not show in a run,
	// and Spurious the chance that one shows which is not there.
	Missed, Spurious float64
	Weight           float64
}

// Chance returns the chance of what a run showed, given whether the effect is there.
func (n Noise) Chance(shown, there bool) float64 {
	switch {
	case there && shown:
		return 1 - n.Missed
	case there:
		return n.Missed
	case shown:
		return n.Spurious
	}
	return 1 - n.Spurious
}

// LogChance is the logarithm of [Noise.Chance] for many runs, of which some showed
// the effect and some did not.
func (n Noise) LogChance(shown, unshown int, there bool) float64 {
	return float64(shown)*math.Log(n.Chance(true, there)) + float64(unshown)*math.Log(n.Chance(false, there))
}

// A Belief is a distribution over kinds of noise. Nobody states how flaky a test
// is, so each conclusion is weighed under all kinds, and the runs decide between them.
type Belief []Noise

// Rare stands for "never". It is not 0, so that no run is impossible.
const Rare = 1e-4

// Flaky returns the belief about a command that has not been run yet. A failure
// that shows only sometimes is far commoner than one that shows with no cause.
func Flaky() Belief {
	return Belief{
		{Missed: Rare, Spurious: Rare, Weight: 0.38},

		{Missed: 0.15, Spurious: Rare, Weight: 0.1},
		{Missed: 0.5, Spurious: Rare, Weight: 0.2},
		{Missed: 0.75, Spurious: Rare, Weight: 0.04},
		{Missed: 0.9, Spurious: Rare, Weight: 0.01},

		{Missed: 0.015, Spurious: 0.015, Weight: 0.04},
		{Missed: 0.35, Spurious: 0.015, Weight: 0.03},
		{Missed: 0.05, Spurious: 0.05, Weight: 0.13},
		{Missed: 0.15, Spurious: 0.15, Weight: 0.02},
		{Missed: 0.5, Spurious: 0.05, Weight: 0.02},

		{Missed: Rare, Spurious: 0.12, Weight: 0.02},
		{Missed: Rare, Spurious: 0.3, Weight: 0.01},
	}
}

// missed returns the expected chance that an effect does not show.
func (b Belief) missed() (chance float64) {
	for _, n := range b {
		chance += n.Weight * n.Missed
	}
	return chance
}

// Inverted returns the belief about the opposite effect.
func (b Belief) Inverted() Belief {
	inverted := make(Belief, len(b))
	for i, n := range b {
		inverted[i] = Noise{Missed: n.Spurious, Spurious: n.Missed, Weight: n.Weight}
	}
	return inverted
}

// Given returns the belief after some evidence, by Bayes' rule.
func (b Belief) Given(logLikelihood func(Noise) float64) Belief {
	logs, largest := make([]float64, len(b)), math.Inf(-1)
	for i, n := range b {
		logs[i] = math.Log(n.Weight) + logLikelihood(n)
		largest = max(largest, logs[i])
	}
	after, total := make(Belief, len(b)), 0.0
	for i, n := range b {
		n.Weight = math.Exp(logs[i] - largest)
		after[i], total = n, total+n.Weight
	}
	for i := range after {
		after[i].Weight /= total
	}
	return after
}

package culprit

import (
	"math"
	"slices"
)

// A Noise is one way in which a test may be flaky, and how likely that way is.
type Noise struct {
	// missed is the chance that an effect which is there does not show in a run, and
	// spurious the chance that one shows which is not there.
	missed, spurious rate
	Weight           float64
}

// A rate is a chance p, with the logarithms of p and 1 − p.
type rate struct{ p, log, logNot float64 }

// Rare stands for "never". It is not 0, so that no run is impossible.
const Rare = 1e-4

// NewNoise returns the noise that misses an effect, and shows one that is not there,
// with the given chances.
func NewNoise(missed, spurious, weight float64) Noise {
	of := func(p float64) rate { return rate{p, math.Log(p), math.Log1p(-p)} }
	return Noise{of(missed), of(spurious), weight}
}

// chances returns the chance of what one run showed if the effect is there, and if it is not.
func (n Noise) chances(shown bool) (there, absent float64) {
	if shown {
		return 1 - n.missed.p, n.spurious.p
	}
	return n.missed.p, 1 - n.spurious.p
}

// LogChance returns the logarithm of the chance that some runs show the effect and
// some do not, given whether it is there.
func (n Noise) LogChance(shown, unshown int, there bool) float64 {
	if there {
		return float64(shown)*n.missed.logNot + float64(unshown)*n.missed.log
	}
	return float64(shown)*n.spurious.log + float64(unshown)*n.spurious.logNot
}

// A Belief is a distribution over kinds of noise. Nobody states how flaky a test
// is, so each conclusion is weighed under all kinds, and the runs decide between them.
type Belief []Noise

// Flaky returns the belief about a command that has not been run yet. A failure
// that shows only sometimes is far commoner than one that shows with no cause.
//
// The weights matter little: halving one costs one bit of evidence, once. The kinds
// need only be near enough for the runs of any command to fit one.
func Flaky() Belief {
	return Belief{
		NewNoise(Rare, Rare, 0.4),
		NewNoise(0.15, Rare, 0.1),
		NewNoise(0.5, Rare, 0.2),
		NewNoise(0.7, Rare, 0.04),
		NewNoise(0.88, Rare, 0.02),
		NewNoise(0.05, 0.05, 0.15),
		NewNoise(0.4, 0.03, 0.05),
		NewNoise(0.05, 0.13, 0.03),
		NewNoise(Rare, 0.27, 0.002),
		NewNoise(Rare, 0.42, 0.0005),
	}
}

// inverted returns the belief about the opposite effect.
func (b Belief) inverted() Belief {
	inverted := make(Belief, len(b))
	for i, n := range b {
		inverted[i] = Noise{missed: n.spurious, spurious: n.missed, Weight: n.Weight}
	}
	return inverted
}

// mixed returns b with a share of another belief about the same kinds.
func (b Belief) mixed(other Belief, share float64) Belief {
	mixed := slices.Clone(b)
	for i, n := range other {
		mixed[i].Weight = (1-share)*b[i].Weight + share*n.Weight
	}
	return mixed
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

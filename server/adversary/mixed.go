package adversary

import (
	"math/bits"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

// A blend is the adversary "mixed", made for contests. It answers three tricks.
//
// Reading a fault: each fault has a secret label, by a fair coin, and waits for
// a point of that label. So a silence is no hint of the value.
//
// Using the faults up with junk: the chance of a fault is what is left divided
// by what a lesson should cost plus what it has cost, so emptying the budget
// costs several lessons. One round between two EQs gets at most half of it. And
// on assignments the last third is kept for the boundary, which a learner
// reaches only by learning.
//
// Tuning to one pattern: the weights are drawn afresh for each lesson.
type blend struct {
	Scene
	labels uint64 // bit j, cyclically, is the label of fault j

	horizon  float64 // about the cost of learning the target
	pace     float64 // how quickly the budget goes, as "random" and "first" would
	poison   float64 // how much quicker at a sensitive point, once a round
	boundary float64 // the chance of a fault on the boundary
	reserve  int     // faults kept for the boundary
}

// blur widens the boundary by this many needless ones, so that a fault there
// does not mark a term.
const blur = 2

func mixed(_ *spec.Spec, scene Scene) Adversary {
	r := concepts.Rand(scene.Seed, "mixed")
	b := blend{Scene: scene, labels: r.Uint64(), horizon: 3 * float64(scene.Target.Shape().Size), pace: 3 + 3*r.Float64(), poison: 1}
	if _, ok := scene.Rules.Domain.(concepts.Assignments); ok {
		b.poison, b.boundary, b.reserve = 1+2*r.Float64(), 0.15+0.15*r.Float64(), (scene.Faults+1)/3
	}
	return b
}

func (b blend) Strikes(q Query) bool {
	spent := q.Past.Faults()
	if q.Value != (bits.RotateLeft64(b.labels, -spent)&1 == 1) {
		return false
	}
	if b.Rules.Equivalence && 2*q.Past.RoundFaults >= b.Faults {
		return false
	}
	chance := b.pace * float64(b.Faults-b.reserve-spent) / (b.horizon + float64(q.Past.Cost.Membership))
	switch {
	case q.Coin < chance:
		return true
	case q.Coin < chance*b.poison && q.Past.RoundFaults == 0 && sensitive(b.Target, q):
		return true
	}
	return q.Coin < b.boundary && nearBoundary(b.Target, q, blur)
}

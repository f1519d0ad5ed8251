package adversary

import (
	"math/bits"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

// A blend is the adversary "mixed", made for contests. It answers four tricks.
//
// Reading a fault: each fault has a secret label, by a fair coin, and waits for
// a point of that label. So a silence is no hint of the value.
//
// Using the faults up with junk: the chance of a fault is what is left divided
// by what a lesson should cost plus what it has cost, so emptying the budget
// costs several lessons. And the last third is kept for the core: points that a
// learner can hardly do without, so that a fault there is not wasted even if junk
// draws it.
//
// Putting EQs off: no limit is set on a round between two of them.
//
// Tuning to one pattern: the weights are drawn afresh for each lesson.
type blend struct {
	Scene
	labels uint64 // bit j, cyclically, is the label of fault j
	// trueOutputs is the secret half of a machine's outputs that has the label 1.
	trueOutputs map[concepts.Answer]bool

	horizon float64 // about the cost of learning the target
	pace    float64 // how quickly the budget goes, as "random" and "first" would
	poison  float64 // how much quicker at a sensitive point, once a round

	inCore  func(Query) bool
	core    float64 // the chance of a fault in the core
	reserve int     // faults kept for the core
}

// blur widens the boundary by this many needless ones, so that a fault there
// does not mark a term.
const blur = 2

func mixed(_ *spec.Spec, scene Scene) Adversary {
	r := concepts.Rand(scene.Seed, "mixed")
	b := blend{
		Scene: scene, labels: r.Uint64(),
		horizon: 3 * float64(scene.Target.Shape().Size), pace: 3 + 3*r.Float64(), poison: 1,
		core: 0.15 + 0.15*r.Float64(), reserve: (scene.Faults + 1) / 3,
	}
	switch d := scene.Rules.Domain.(type) {
	case concepts.Assignments:
		b.poison, b.inCore = 1+2*r.Float64(), func(q Query) bool { return nearBoundary(scene.Target, q, blur) }
	case concepts.Words:
		minimal := concepts.Automaton(scene.Target, len(d.Letters)).Minimal()
		b.inCore = transitions(minimal)
		if d.Kind != concepts.Acceptor {
			b.trueOutputs = half(minimal.Outputs(), r)
		}
	default:
		b.inCore = func(q Query) bool { return !concepts.Locate(q.Point).Data }
	}
	return b
}

// half returns a random half of the outputs.
func half(outputs []concepts.Answer, r *rand.Rand) map[concepts.Answer]bool {
	chosen := map[concepts.Answer]bool{}
	for _, i := range r.Perm(len(outputs))[:len(outputs)/2] {
		chosen[outputs[i]] = true
	}
	return chosen
}

// transitions returns the test for a shortest word to some state, and one letter more.
func transitions(minimal *concepts.Machine) func(Query) bool {
	depth := make([]int, minimal.Len())
	for q := range depth { // its states are numbered breadth first
		for _, to := range minimal.State(q).Next {
			if to > 0 && depth[to] == 0 {
				depth[to] = depth[q] + 1
			}
		}
	}
	return func(q Query) bool {
		access := q.Point[:max(0, len(q.Point)-1)]
		return len(access) == depth[minimal.Run(0, access)]
	}
}

func (b blend) Strikes(q Query) bool {
	spent := q.Past.Faults()
	label := q.Value || b.trueOutputs[q.Answer]
	if label != (bits.RotateLeft64(b.labels, -spent)&1 == 1) {
		return false
	}
	chance := b.pace * float64(b.Faults-b.reserve-spent) / (b.horizon + float64(q.Past.Cost.Membership))
	switch {
	case q.Coin < chance:
		return true
	case q.Coin < chance*b.poison && q.Past.RoundFaults == 0 && sensitive(b.Target, q):
		return true
	}
	return q.Coin < b.core && b.inCore(q)
}

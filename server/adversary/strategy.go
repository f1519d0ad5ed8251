package adversary

import (
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/spec"
)

// plain sends what the search found.
type plain equiv.Style

func style(s equiv.Style) func(*spec.Spec, Scene) Strategy {
	return func(*spec.Spec, Scene) Strategy { return plain(s) }
}

func (p plain) Style() equiv.Style            { return equiv.Style(p) }
func (plain) Choose(d Dispute) concepts.Point { return d.Found }

// fromBelow says what counterexamples with the fewest ones give away.
func fromBelow(_ *spec.Spec, scene Scene) string {
	if _, ok := scene.Rules.Domain.(concepts.Assignments); ok {
		return "they hand over the target's terms"
	}
	return ""
}

// fromAbove says what those with the most ones give away, whatever class is announced.
func fromAbove(_ *spec.Spec, scene Scene) string {
	if _, ok := scene.Target.(*concepts.CNF); ok {
		return "they hand over the target's clauses"
	}
	if concepts.Monotone(scene.Target) {
		return "each false one rules out so many terms that EQs alone find the target"
	}
	return ""
}

// blind exploits past blind spots, as the adversary of Simon's model may. It
// returns the lowest one that the hypothesis gets wrong, which settles that
// point and little else. Failing that it returns an assignment just above one,
// from which a descent runs into it again, and failing that a maximal point.
type blind struct{ assignments bool }

// The latest blind spots that are looked at, and of those the latest whose
// neighbours are. They bound the work of an EQ in a long lesson.
const blindSpots, blindNeighbourhoods = 1024, 16

func newBlind(_ *spec.Spec, scene Scene) Strategy {
	_, ok := scene.Rules.Domain.(concepts.Assignments)
	return blind{ok}
}

func (blind) Style() equiv.Style { return equiv.Maximal }

func (b blind) Choose(d Dispute) concepts.Point {
	latest := func(n int) []concepts.Point { return d.Past.Unanswered[max(0, len(d.Past.Unanswered)-n):] }
	wrong := slices.DeleteFunc(slices.Clone(latest(blindSpots)), func(p concepts.Point) bool { return !d.Differs(p) })
	if len(wrong) > 0 {
		return slices.MinFunc(wrong, func(p, q concepts.Point) int { return b.height(p) - b.height(q) })
	}
	for _, p := range slices.Backward(latest(blindNeighbourhoods)) {
		for v := 0; b.assignments && v < len(p); v++ {
			if !p.Bit(v) && d.Differs(p.Flip(v)) {
				return p.Flip(v)
			}
		}
	}
	return d.Found
}

func (b blind) height(p concepts.Point) int {
	if b.assignments {
		return strings.Count(string(p), "1")
	}
	return len(p)
}

package adversary

import (
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

// Fixed returns the adversary that strikes exactly the given points.
func Fixed(points []concepts.Point) Adversary {
	listed := make(map[concepts.Point]bool, len(points))
	for _, p := range points {
		listed[p] = true
	}
	return Func(func(q Query) bool { return listed[q.Point] })
}

func first(*spec.Spec, Scene) Adversary { return Func(func(Query) bool { return true }) }

func rateOf(s *spec.Spec) float64 { return s.Float("rate", 0.02, 0, 1) }

func random(s *spec.Spec, _ Scene) Adversary {
	rate := rateOf(s)
	return Func(func(q Query) bool { return q.Coin < rate })
}

func soonSpent(s *spec.Spec, scene Scene) string {
	if scene.Faults > 0 && float64(scene.Faults) <= rateOf(s)*float64(scene.Rules.Budget)/2 {
		return "at this rate half the budget in junk queries uses up its faults"
	}
	return ""
}

// boundary strikes where a monotone learner has to be sure: at its terms.
func boundary(s *spec.Spec, scene Scene) Adversary {
	needAssignments(s, scene)
	lying := scene.Rules.Membership == concepts.MMQ
	return Func(func(q Query) bool { return (q.Value || lying) && nearBoundary(scene.Target, q, 0) })
}

// poison leads a learner out of the true points early in each descent.
func poison(s *spec.Spec, scene Scene) Adversary {
	needAssignments(s, scene)
	return Func(func(q Query) bool { return q.Past.RoundFaults == 0 && !q.Value && sensitive(scene.Target, q) })
}

func needAssignments(s *spec.Spec, scene Scene) {
	if _, ok := scene.Rules.Domain.(concepts.Assignments); !ok {
		s.Failf("works on assignments, not on %v: try random, first or mixed", scene.Rules.Domain)
	}
}

// nearBoundary reports whether the query is a true point that can spare at most
// slack of its ones, or is false and one step below such a point.
func nearBoundary(f concepts.Concept, q Query, slack int) bool {
	if q.Value {
		return tight(f, q.Point, slack)
	}
	for v := range len(q.Point) {
		if !q.Point.Bit(v) {
			if above := q.Point.Flip(v); f.Eval(above) && tight(f, above, slack) {
				return true
			}
		}
	}
	return false
}

func tight(f concepts.Concept, p concepts.Point, slack int) bool {
	for v := 0; v < len(p) && slack >= 0; v++ {
		if p.Bit(v) && f.Eval(p.Flip(v)) {
			slack--
		}
	}
	return slack >= 0
}

// sensitive reports whether one flip changes the value at the query.
func sensitive(f concepts.Concept, q Query) bool {
	for v := range len(q.Point) {
		if f.Eval(q.Point.Flip(v)) != q.Value {
			return true
		}
	}
	return false
}

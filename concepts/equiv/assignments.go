package equiv

import (
	"context"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
)

const (
	// samples is how many uniform points are tried before a search.
	samples = 64
	// manyTerms is the number of a target's terms from which they are probed
	// one by one, and few uniform points are worth the price.
	manyTerms, fewSamples = 512, 4
)

// assignments finds counterexamples among assignments. This file makes the
// choice, by asking only what h is worth at a point and whether it is wrong
// anywhere in a cube. The prover answers the second question.
type assignments struct{ *prover }

func newAssignments(d concepts.Assignments, target concepts.Concept, s *scope) *assignments {
	return &assignments{newProver(d.N(), target, s)}
}

func (a *assignments) equal(ctx context.Context, h concepts.Concept) (bool, error) {
	a.begin(ctx, h)
	equal := !a.wrong(false) && !a.wrong(true)
	return equal && a.err == nil, a.err
}

func (a *assignments) find(ctx context.Context, h concepts.Concept, style Style, random *rand.Rand) (concepts.Point, bool, error) {
	a.begin(ctx, h)
	p, found := a.choose(random)
	if found && style != Random && a.working() {
		p = a.walker(p).climb(style == Maximal, random)
	}
	if a.err != nil {
		return "", false, a.err
	}
	return p, found, nil
}

// choose returns a random point of the difference. If the difference is dense
// the point is uniform in it. Otherwise a coin says whether to look first where
// the target is true or where it is false.
func (a *assignments) choose(random *rand.Rand) (concepts.Point, bool) {
	for i := 0; i < samples && a.working(); i++ {
		if i == fewSamples && max(len(a.terms(false)), len(a.terms(true))) >= manyTerms {
			break
		}
		if p := uniform(a.n, random); a.target.Eval(p) != a.h.Eval(p) && a.scope.has(p) {
			return p, true
		}
	}
	first := random.IntN(2) == 0
	for _, value := range []bool{first, !first} {
		if p, ok := a.probe(value, random); ok {
			return a.walker(p).wander(random), true
		}
		if a.wrong(value) {
			return a.nearest(value, uniform(a.n, random), random.Perm(a.n)), true
		}
	}
	return "", false
}

func uniform(n int, random *rand.Rand) concepts.Point {
	b := make([]byte, n)
	var bits uint64
	for v := range b {
		if v%64 == 0 {
			bits = random.Uint64()
		}
		b[v], bits = '0'+byte(bits&1), bits>>1
	}
	return concepts.Point(b)
}

// probe tries one point in each of [manyTerms] terms where the target has the value,
// in a seeded order. For a monotone target these are minimal points. A learner that
// finds N of them one by one is thus served by a probe all but N/manyTerms times.
func (a *assignments) probe(value bool, random *rand.Rand) (concepts.Point, bool) {
	terms := a.terms(value)
	n := len(terms)
	if n < manyTerms {
		return "", false
	}
	base := concepts.Point(newCube(a.n).fill(!value))
	if !a.target.monotone {
		base = uniform(a.n, random)
	}
	i, stride := random.IntN(n), random.IntN(n)
	for gcd(stride, n) != 1 {
		stride++
	}
	for tries := 0; tries < manyTerms && a.working(); tries, i = tries+1, (i+stride)%n {
		if p := terms[i].Force(base); a.h.Eval(p) != value && a.scope.has(p) {
			return p, true
		}
	}
	return "", false
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// nearest returns, of the points where the target has the value and h has not,
// the one that agrees best with goal, earlier variables of order mattering more
// than all later ones. There must be such a point.
//
// Invariant: the walker is at one that meets the demand, which is settled for the
// variables so far. The result is unique, so whichever points the prover offers
// on the way leave no trace in it.
func (a *assignments) nearest(value bool, goal concepts.Point, order []int) concepts.Point {
	demand := a.forced(value)
	p, found := a.witness(value, demand, goal)
	if !found {
		return "" // the context has ended
	}
	w := a.walker(p)
	for i := 0; i < a.n && a.working(); i++ {
		v := order[i]
		if demand[v] != free {
			continue
		}
		demand[v] = goal[v]
		if w.at[v] == goal[v] || w.step(v, false) {
			continue
		}
		if p, ok := a.witness(value, demand, goal); ok {
			w.at = p
		} else {
			demand[v] = w.at[v]
		}
	}
	return w.at
}

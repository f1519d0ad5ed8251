package experiment

import (
	"fmt"
	"math"

	"github.com/fallible/fallible/learners/regions"
)

// The claims of Bisht, Bshouty and Khoury, over Angluin's learner. Their O(·) is
// replaced by the constants that the proofs give.

// The parameter that a panel does not vary is held at one of these.
const usualN, usualFaults = 16, 4

// A family is the monotone targets with so many terms of 4 variables.
type family struct{ terms float64 }

func (f family) target(n any) string { return fmt.Sprintf("mdnf:n=%v,terms=%v,width=4", n, f.terms) }

// honest returns the most membership and equivalence queries that the base
// learner asks of an honest teacher.
func (f family) honest(n float64) (m, e float64) { return f.terms * n, f.terms + 1 }

// A wrapped is a method, with a bound in n and ℓ on every run.
type wrapped struct {
	method, theorem string
	bound           func(n, faults float64) float64
}

// panels returns the cost against ℓ and against n, at the values ls and ns. The
// boundary adversary finds one point a term to omit, and about two to lie on, so
// a larger ℓ would not be spent.
func (f family) panels(oracle, fault, ls, ns string, methods ...wrapped) []Panel {
	var byFaults, byN []line
	for _, w := range methods {
		byFaults = append(byFaults, line{w.method, &Bound{w.theorem, EveryRunAtMost, func(x float64) float64 { return w.bound(usualN, x) }}})
		byN = append(byN, line{w.method, &Bound{w.theorem, EveryRunAtMost, func(x float64) float64 { return w.bound(x, usualFaults) }}})
	}
	teacher := func(faults any) string { return fmt.Sprintf("%s:%s=%v,adversary=boundary", oracle, fault, faults) }
	return []Panel{
		panel(fmt.Sprintf("%v terms on %d variables", f.terms, usualN), f.target(usualN), teacher("{"+fault+"}"), fault, ls, byFaults...),
		panel(fmt.Sprintf("%v terms, %d %s", f.terms, usualFaults, fault), f.target("{n}"), teacher(usualFaults), "n", ns, byN...),
	}
}

func theorem10() Experiment {
	f := family{16}
	// The region's learner asks m1 and e1 queries, with at most s terms.
	bound := func(n, s, m1, e1 float64) float64 {
		m, e := f.honest(n)
		return (e1+1)*s*m + m1 + (e1+1)*(s*e+1)
	}
	points := func(n, faults float64) float64 { return bound(n, n*faults, 0, faults) }
	panels := f.panels("lmq", "omissions", "1 2 4 8 16", "8 16 32 64", wrapped{"angluin+region:class=points", "Theorem 10", points})
	for _, k := range []int{1, 2} {
		tree := func(n float64) float64 {
			s := regions.Leaves(int(n), k)
			return bound(n, s, 1+s*math.Ceil(math.Log2(n)), s)
		}
		panels = append(panels, panel(fmt.Sprintf("%v terms, answered in a region of F%d", f.terms, k),
			f.target("{n}"), fmt.Sprintf("lmq:region=cnf:n={n},clauses=%d,width=3", k), "n", "8 16 32 64",
			line{fmt.Sprintf("angluin+region:class=F,k=%d", k), &Bound{"Theorem 10", EveryRunAtMost, tree}}))
	}
	return Experiment{
		Name: "theorem-10", Summary: "Bisht–Bshouty–Khoury: learning the region in which the teacher answers",
		Seeds: 20, Budget: 1_000_000, Panels: panels,
	}
}

func theorem15() Experiment {
	f := family{16}
	bound := func(n, faults float64) float64 {
		m, e := f.honest(n)
		return (n*faults + 2) * (m + e)
	}
	return Experiment{
		Name: "theorem-15", Summary: "Bisht–Bshouty–Khoury: isolating omissions costs O(nℓ) honest runs",
		Seeds: 20, Budget: 1_000_000,
		Panels: f.panels("lmq", "omissions", "1 2 4 8 16", "8 16 32 64", wrapped{"angluin+isolate", "Theorem 15", bound}),
	}
}

func theorem17() Experiment {
	f := family{4}
	known := func(n, faults float64) float64 {
		m, e := f.honest(n)
		return (2*n*faults + 1) * (m + e)
	}
	// Stage k allows what Claim 23 does for t = ℓ = 2ᵏ, and the first stage with
	// 2ᵏ ≥ max(t, ℓ) succeeds.
	doubling := func(n, faults float64) (sum float64) {
		m, e := f.honest(n)
		for guess := 1.0; guess < 2*max(m+e, faults); guess *= 2 {
			sum += (2*n*guess + 1) * (guess + 2)
		}
		return sum
	}
	return Experiment{
		Name: "theorem-17", Summary: "Bisht–Bshouty–Khoury: splitting on lies, with t known and by doubling",
		Seeds: 20, Budget: 1_000_000,
		Panels: f.panels("mmq", "lies", "1 2 4 8", "8 12 16 20",
			wrapped{"angluin+split", "Claim 23, t known", known}, wrapped{"angluin+split:schedule=paper", "Theorem 17", doubling}),
	}
}

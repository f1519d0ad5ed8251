package experiment

import (
	"fmt"
	"math"

	"github.com/fallible/fallible/learners/regions"
)

// The claims of Bisht, Bshouty and Khoury, over Angluin's learner. Their O(·) is
// replaced by the constants that the proofs give.

// The targets have so many terms of 3 variables. The parameter that a panel does
// not vary is held at usualN or usualFaults.
const bbkTerms, usualN, usualFaults = 4, 16, 4

// angluin returns the most membership and equivalence queries that the base
// learner asks of an honest teacher.
func angluin(n float64) (m, e float64) { return bbkTerms * n, bbkTerms + 1 }

// A bbkLine is a method with a bound in n and ℓ on every run.
type bbkLine struct {
	method, theorem string
	bound           func(n, faults float64) float64
}

// againstFaultsAndN returns the two panels that each theorem gets.
func againstFaultsAndN(oracle, fault, ns string, lines ...bbkLine) []Panel {
	var byFaults, byN []line
	for _, l := range lines {
		byFaults = append(byFaults, line{l.method, &Bound{l.theorem, EveryRunAtMost, func(x float64) float64 { return l.bound(usualN, x) }}})
		byN = append(byN, line{l.method, &Bound{l.theorem, EveryRunAtMost, func(x float64) float64 { return l.bound(x, usualFaults) }}})
	}
	teacher := func(faults any) string { return fmt.Sprintf("%s:%s=%v,adversary=boundary", oracle, fault, faults) }
	return []Panel{
		panel(fmt.Sprintf("Against %s, at n = %d", fault, usualN), bbkTarget(usualN), teacher("{"+fault+"}"), fault, "1 2 4 8 16", byFaults...),
		panel(fmt.Sprintf("Against n, with %d %s", usualFaults, fault), bbkTarget("{n}"), teacher(usualFaults), "n", ns, byN...),
	}
}

func bbkTarget(n any) string { return fmt.Sprintf("mdnf:n=%v,terms=%d,width=3", n, bbkTerms) }

func theorem10() Experiment {
	// The region's learner asks m1 and e1 queries, with at most s terms.
	bound := func(n, s, m1, e1 float64) float64 {
		m, e := angluin(n)
		return (e1+1)*s*m + m1 + (e1+1)*(s*e+1)
	}
	points := func(n, faults float64) float64 { return bound(n, n*faults, 0, faults) }
	clauses := func(k int) line {
		return line{fmt.Sprintf("angluin+region:class=F,k=%d", k), &Bound{"Theorem 10", EveryRunAtMost, func(n float64) float64 {
			s := regions.Leaves(int(n), k)
			return bound(n, s, 1+s*math.Ceil(math.Log2(n)), s)
		}}}
	}
	panels := againstFaultsAndN("lmq", "omissions", "8 16 32 64", bbkLine{"angluin+region:class=points", "Theorem 10", points})
	for k := 1; k <= 2; k++ {
		region := fmt.Sprintf("lmq:region=cnf:n={n},clauses=%d,width=3", k)
		panels = append(panels, panel(fmt.Sprintf("Against n, in a region of the class F%d", k), bbkTarget("{n}"), region, "n", "8 16 32 64", clauses(k)))
	}
	return Experiment{
		Name: "theorem-10", Summary: "Bisht–Bshouty–Khoury: learning the region in which the teacher answers",
		Seeds: 20, Budget: 1_000_000, Panels: panels,
	}
}

func theorem15() Experiment {
	bound := func(n, faults float64) float64 {
		m, e := angluin(n)
		return (n*faults + 2) * (m + e)
	}
	return Experiment{
		Name: "theorem-15", Summary: "Bisht–Bshouty–Khoury: isolating omissions costs O(nℓ) honest runs",
		Seeds: 20, Budget: 1_000_000,
		Panels: againstFaultsAndN("lmq", "omissions", "8 16 32 64", bbkLine{"angluin+isolate", "Theorem 15", bound}),
	}
}

func theorem17() Experiment {
	known := func(n, faults float64) float64 {
		m, e := angluin(n)
		return (2*n*faults + 1) * (m + e)
	}
	// Stage k allows what Claim 23 does for t = ℓ = 2ᵏ, and the first stage with
	// 2ᵏ ≥ max(t, ℓ) succeeds.
	doubling := func(n, faults float64) (sum float64) {
		m, e := angluin(n)
		for guess := 1.0; guess < 2*max(m+e, faults); guess *= 2 {
			sum += (2*n*guess + 1) * (guess + 2)
		}
		return sum
	}
	return Experiment{
		Name: "theorem-17", Summary: "Bisht–Bshouty–Khoury: splitting on lies, with t known and by doubling",
		Seeds: 20, Budget: 1_000_000,
		Panels: againstFaultsAndN("mmq", "lies", "8 12 16 20 24",
			bbkLine{"angluin+split", "Claim 23, t known", known}, bbkLine{"angluin+split:schedule=paper", "Theorem 17", doubling}),
	}
}

package experiment

import (
	"fmt"
	"math"

	"github.com/fallible/fallible/server/challenge"
)

// The claims of Simon. All but Lemma 3 bound a mean, not each run.

func theorem1() Experiment {
	// A base learner with m membership and l equivalence queries.
	blowUp := func(p, m float64) float64 { return math.Pow(1+p, m) }
	const p, n, terms = 0.5, 8, 2
	guesses := &Bound{"Theorem 1, (1+p)^m (l+1)", MeanAtMost, func(m float64) float64 { return blowUp(p, m) * (1 + 1) }}
	queries := &Bound{"Theorem 1, (1+p)^m (m+l+1)", MeanAtMost, func(p float64) float64 {
		const m, l = n * terms, terms + 1
		return blowUp(p, m) * (m + l + 1)
	}}
	return Experiment{
		Name: "theorem-1", Summary: "Simon: exhaustive search multiplies the cost by (1+p)^m",
		Seeds: 300, Budget: 1_000_000,
		Panels: []Panel{
			panel("ADDRESSING with m address bits, at p = 0.5", "addressing:n={m}", fmt.Sprint("imq:p=", p), "m", "2 4 6 8 10 12",
				line{"addressing+exhaustive", guesses}).counting(Equivalence),
			panel("Two monotone terms on 8 variables, m = 16", fmt.Sprintf("mdnf:n=%d,terms=%d,width=3", n, terms), "imq:p={p}", "p", "0 0.1 0.2 0.3 0.4 0.5",
				line{"angluin+exhaustive", queries}),
		},
	}
}

// lemma2 counts equivalence queries alone, since the proof gives the address
// points away. Its spread is wider than its mean, hence the many seeds.
func lemma2() Experiment {
	const n, p = 10, 0.5
	bound := func(at func(float64) float64) line {
		return line{"addressing+none", &Bound{"Lemma 2, (1+p)^n / 2", MeanAtLeast, at}}
	}
	return Experiment{
		Name: "lemma-2", Summary: "Simon: no learner of ADDRESSING escapes the blow-up",
		Seeds: 2000, Budget: 1_000_000,
		Panels: []Panel{
			panel("Against n, at p = 0.5", "addressing:n={n}", fmt.Sprint("imq:p=", p), "n", "2 4 6 8 10 12",
				bound(func(n float64) float64 { return math.Pow(1+p, n) / 2 })).counting(Equivalence),
			panel("Against p, at n = 10", fmt.Sprint("addressing:n=", n), "imq:p={p}", "p", "0.1 0.2 0.3 0.4 0.5 0.6 0.7",
				bound(func(p float64) float64 { return math.Pow(1+p, n) / 2 })).counting(Equivalence),
		},
	}
}

// lemma5 takes k = 1: there are q = n² columns, and one answer in n is missing.
func lemma5() Experiment {
	at := func(oracle func(n float64) string) func(string) Setting {
		return func(value string) Setting {
			n := number(value)
			target := fmt.Sprintf("parity-addressing:n=%v,columns=%v", n, n*n)
			return Setting{Challenge: challenge.Challenge{Target: target, Oracle: oracle(n), Counterexample: "maximal"}, Learner: "parity-addressing", Wrapper: "none"}
		}
	}
	collapse := func(n float64) float64 {
		lost := 1 - math.Pow(1-1/n, n*n) // the chance of losing an address bit
		return math.Pow(1+lost, n) * n * n / 2
	}
	return Experiment{
		Name: "lemma-5", Summary: "Simon: PARITY-ADDRESSING collapses when one answer in n is missing",
		Seeds: 50, Budget: 1_000_000,
		Panels: []Panel{{
			Title: "PARITY-ADDRESSING with n address bits in n² columns", Parameter: "n", Values: []string{"2", "3", "4", "5", "6", "7", "8"},
			Series: []Series{
				{Name: "every answer", At: at(func(float64) string { return "mq" }), Bound: &Bound{"Lemma 3, nq + q", EveryRunAtMost, func(n float64) float64 { return (n + 1) * n * n }}},
				{Name: "p = 1/n", At: at(func(n float64) string { return fmt.Sprint("imq:p=", 1/n) }), Bound: &Bound{"Lemma 5", MeanAtLeast, collapse}},
			},
		}},
	}
}

func theorem2() Experiment {
	const n, m = 32, 8
	bound := &Bound{"Theorem 2", MeanAtMost, func(p float64) float64 {
		if 1-p-p*p <= 0 {
			return math.NaN()
		}
		return (2*m*n+(1-p)*m)/(1-p-p*p) + 1 // the theorem leaves out the final yes
	}}
	p := panel("8 monotone terms on 32 variables", fmt.Sprintf("mdnf:n=%d,terms=%d,width=5", n, m), "imq:p={p}",
		"p", "0 0.1 0.2 0.3 0.4 0.5 0.55 0.6 0.65 0.7 0.8 0.9", line{"simon+none", bound})
	p.Threshold = (math.Sqrt(5) - 1) / 2
	return Experiment{
		Name: "theorem-2", Summary: "Simon: monotone DNF stays at O(mn) queries up to p = 0.618",
		Seeds: 20, Budget: 20_000, Panels: []Panel{p},
	}
}

package addressing_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/learners/exhaustive"
	"github.com/fallible/fallible/server/challenge"
)

// faceSimon plays against the adversary of Simon's lower bounds, who draws the
// target at random and returns a hypothesis's own data point. It returns the
// mean of the equivalence queries, and the most of each kind.
func faceSimon(t *testing.T, learn learners.Func, target string, p float64, seeds int) (mean float64, most concepts.Cost) {
	c := challenge.Challenge{Target: target, Oracle: fmt.Sprint("imq:p=", p), Counterexample: "maximal"}
	for seed := range uint64(seeds) {
		steps, err := suite.Play(t.Context(), direct.Open(t, c, seed), learn, 0)
		if err != nil {
			t.Fatalf("%+v, seed %d: %v", c, seed, err)
		}
		mean += float64(steps.Equivalence) / float64(seeds)
		most = concepts.Cost{Membership: max(most.Membership, steps.Membership), Equivalence: max(most.Equivalence, steps.Equivalence)}
	}
	return mean, most
}

// With the yes, guessing in any order that ignores the target costs half a query
// more than the bound. Exhaustive search is such an order.
func TestLemma2(t *testing.T) {
	const n = 5
	for name, learn := range map[string]learners.Func{"alone": addressing.Learner.Learn, "exhaustive": exhaustive.Wrapper.Wrap(addressing.Learner)} {
		for _, p := range []float64{0.2, 0.5} {
			bound := math.Pow(1+p, n) / 2
			if mean, _ := faceSimon(t, learn, fmt.Sprint("addressing:n=", n), p, 2000); mean < bound || mean > 1.1*(bound+0.5) {
				t.Errorf("%s at p=%v: the mean is %.2f, want at least %.2f and near %.2f", name, p, mean, bound, bound+0.5)
			}
		}
	}
}

// Lemma 3's q−1 guesses are q with the yes. Lemma 4 says that some target needs them all.
func TestLemmas3And4(t *testing.T) {
	const n, q = 4, 6
	_, most := faceSimon(t, addressing.Parity.Learn, fmt.Sprintf("parity-addressing:n=%d,columns=%d", n, q), 0, 100)
	if want := (concepts.Cost{Membership: n * q, Equivalence: q}); most != want {
		t.Errorf("the worst case is %+v, want %+v", most, want)
	}
}

func TestLemma5(t *testing.T) {
	const n, q = 3, 3 * 3
	lost := 1 - math.Pow(1-1.0/n, q) // the chance of losing an address bit
	bound := math.Pow(1+lost, n) * q / 2
	if mean, _ := faceSimon(t, addressing.Parity.Learn, fmt.Sprintf("parity-addressing:n=%d,columns=%d", n, q), 1.0/n, 600); mean < bound {
		t.Errorf("the mean is %.1f, want at least %.1f", mean, bound)
	}
}

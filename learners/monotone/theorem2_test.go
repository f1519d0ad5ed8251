package monotone_test

import (
	"fmt"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// Simon's Theorem 2 bounds a mean, whatever the counterexamples. Its proof bounds
// the membership queries by themselves too, at half as much.
func TestTheorem2(t *testing.T) {
	const n, m, seeds = 16, 5, 20
	for _, strategy := range adversary.Builtin().Strategies {
		for _, p := range []float64{0, 0.1, 0.3, 0.5, 0.6} {
			c := challenge.Challenge{Target: fmt.Sprintf("mdnf:n=%d,terms=%d,width=3", n, m), Oracle: fmt.Sprint("imq:p=", p), Counterexample: strategy.Name}
			membership, total := 0.0, 0.0
			for seed := range uint64(seeds) {
				steps, err := suite.Play(t.Context(), direct.Open(t, c, seed), monotone.Simon.Learn, 0)
				if err != nil {
					t.Fatalf("%+v, seed %d: %v", c, seed, err)
				}
				membership += float64(steps.Membership) / seeds
				total += float64(steps.Total(1)-1) / seeds // the theorem leaves out the final yes
			}
			if q := 1 - p - p*p; membership > m*n/q || total > (2*m*n+(1-p)*m)/q {
				t.Errorf("%+v: means %.0f and %.0f, want at most %.0f and %.0f", c, membership, total, m*n/q, (2*m*n+(1-p)*m)/q)
			}
		}
	}
}

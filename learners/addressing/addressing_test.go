package addressing_test

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// Each counterexample settles an entry or a data point, even if every answer is
// missing or false.
func TestEveryFault(t *testing.T) {
	const entries, dataPoints = 3 * 2, 8 * 2
	for _, oracle := range []string{"mq", "imq:p=0.5", "imq:p=1", "lmq:omissions=3,rate=0.5", "mmq:lies=2,rate=0.5", "mmq:lies=6,adversary=first"} {
		for _, strategy := range adversary.Builtin().Strategies {
			for seed := range uint64(20) {
				c := challenge.Challenge{Target: "parity-addressing:n=3,columns=2", Oracle: oracle, Counterexample: strategy.Name}
				steps, err := suite.Play(t.Context(), direct.Open(t, c, seed), addressing.Parity.Learn, seed)
				if err != nil || steps.Equivalence > entries+dataPoints+1 {
					t.Fatalf("%+v, seed %d: %+v, %v", c, seed, steps, err)
				}
			}
		}
	}
}

// Against a teacher who only ever returns the guessed data point, one lie leaves
// n+1 candidates. They must come before the 2ⁿ others.
func TestNearerAddressesComeFirst(t *testing.T) {
	const n = 32
	for seed := range uint64(20) {
		c := challenge.Challenge{Target: "addressing:n=32", Oracle: "mmq:lies=1,rate=0.2", Counterexample: "maximal"}
		if steps, err := suite.Play(t.Context(), direct.Open(t, c, seed), addressing.Learner.Learn, seed); err != nil || steps.Equivalence > 4*n {
			t.Errorf("seed %d: %+v, %v", seed, steps, err)
		}
	}
}

package elimination_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/elimination"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// A conjunction of n variables takes at most n+2 guesses.
func ExampleLearner() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "dnf:n=20,terms=1,width=4", Oracle: "none"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: elimination.Learner.Learn}, 0)
	fmt.Println(r.Hypothesis.(*concepts.CNF).Excluded().Len(), "literals are left:", r.Cost.Equivalence <= 22)
	// Output: 4 literals are left: true
}

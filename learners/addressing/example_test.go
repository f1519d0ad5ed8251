package addressing_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// The address points spell out the one true data point.
func ExampleLearner() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "addressing:n=20"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: addressing.Learner.Learn}, 0)
	fmt.Println(r.Solved, r.Cost.Membership, r.Cost.Equivalence)
	// Output: true 20 1
}

// The matrix gives the address, and only the column is left to guess.
func ExampleParity() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "parity-addressing:n=10,columns=4"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: addressing.Parity.Learn}, 0)
	fmt.Println(r.Solved, r.Cost.Membership, r.Cost.Equivalence <= 4)
	// Output: true 40 true
}

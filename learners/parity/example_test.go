package parity_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// The one equivalence query is the teacher checking the conclusion.
func ExampleLearner() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "parity:n=100"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: parity.Learner.Learn}, 0)
	fmt.Println(r.Solved, r.Cost.Membership, r.Cost.Equivalence)
	// Output: true 101 1
}

// Lies are nothing to a learner that asks no membership query.
func ExampleGauss() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "parity:n=100", Oracle: "mmq:lies=50"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: parity.Gauss.Learn}, 0)
	fmt.Println(r.Solved, r.Cost.Membership, r.Cost.Equivalence <= 102)
	// Output: true 0 true
}

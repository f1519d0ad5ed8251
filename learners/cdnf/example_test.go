package cdnf_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// A multiplexer is neither monotone nor affine, but has a short DNF and a short CNF.
func ExampleLearner() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "s&a | !s&b"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: cdnf.Learner.Learn}, 0)
	for _, p := range []concepts.Point{"100", "101", "010", "011"} { // a, b and s
		fmt.Print(concepts.AnswerOf(r.Hypothesis.Eval(p)))
	}
	// Output: 0110
}

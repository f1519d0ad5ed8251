package cdnf_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/cmd/fallible/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/server/challenge"
)

// A multiplexer is neither monotone nor affine, but has a short DNF and a short CNF.
func ExampleLearner() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "s&a | !s&b"}, challenge.Env{})
	r, _ := play.Embedded(context.Background(), recipe, 1, catalog.Method{Learn: cdnf.Learner.Learn}, 0)
	for _, p := range []concepts.Point{"100", "101", "010", "011"} { // a, b and s
		fmt.Print(concepts.AnswerOf(r.Hypothesis.Eval(p)))
	}
	// Output: 0110
}

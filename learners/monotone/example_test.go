package monotone_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// Each counterexample yields one term, so three take four equivalence queries.
func ExampleAngluin() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "e | a&b | b&c&d"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: monotone.Angluin.Learn}, 0)
	fmt.Println(format.Line(r.Rules.Domain, r.Hypothesis), "after", r.Cost.Equivalence, "guesses")
	// Output: e | a&b | b&c&d after 4 guesses
}

// Half the answers are missing, and the result is exact all the same.
func ExampleSimon() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "e | a&b | b&c&d", Oracle: "imq:p=0.5"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: monotone.Simon.Learn}, 0)
	terms, _ := plain.Form(context.Background(), r.Rules.Domain, r.Hypothesis)
	fmt.Println(format.Line(r.Rules.Domain, terms))
	// Output: e | a&b | b&c&d
}

// Four terms among 1,000 variables cost less than one walk of [monotone.Angluin].
func ExampleGroup() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "mdnf:n=1000,terms=4,width=3", Oracle: "mmq:lies=2,adversary=first"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: monotone.Group.Learn}, 0)
	fmt.Println(r.Solved, r.Cost.Total(1) < 200)
	// Output: true true
}

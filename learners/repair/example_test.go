package repair_test

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/repair"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// Angluin's learner expects the truth. Repaired, it survives three lies at its terms.
func ExampleWrapper() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "e | a&b | b&c&d", Oracle: "mmq:lies=3,adversary=boundary"}, challenge.Env{})
	conn, stop := daemon.Embedded(1, recipe)
	defer stop()
	r, _ := play.Open(context.Background(), conn, catalog.Method{Learn: repair.Wrapper.Wrap(monotone.Angluin)}, 0)
	terms, _ := plain.Form(context.Background(), r.Rules.Domain, r.Hypothesis)
	fmt.Println(format.Line(r.Rules.Domain, terms))
	// Output: e | a&b | b&c&d
}

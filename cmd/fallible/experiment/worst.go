package experiment

import (
	"context"
	"math"
	"slices"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/fallible/worst"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/server/adversary"
)

// Worst is an adversary that only experiments know. Each of its lessons is the
// dearest that a search finds for the method, as by 'fallible worst'. It takes the
// setting tries=.
const Worst = "worst"

// withWorst lets a challenge name [Worst]. The search places the faults, so the
// entry itself spends none.
func withWorst(c adversary.Catalog) adversary.Catalog {
	if c.Strategies == nil {
		c = adversary.Builtin()
	}
	c.Adversaries = append(slices.Clip(c.Adversaries), adversary.Entry[adversary.Adversary]{
		Name: Worst,
		New: func(s *spec.Spec, scene adversary.Scene) adversary.Adversary {
			tries(s, scene.Faults)
			return adversary.Fixed(nil)
		},
	})
	return c
}

func tries(s *spec.Spec, faults int) int {
	return s.Int("tries", worst.DefaultTries(faults), 1, math.MaxInt32)
}

func (p planned) search(ctx context.Context, s *spec.Spec, seed uint64) (play.Report, error) {
	// One job, since the experiment's other lessons fill the processors.
	found, err := worst.Search{Recipe: p.recipe, Seed: seed, Method: p.method, Tries: tries(s, p.recipe.Faults()), Jobs: 1}.Run(ctx)
	return found.Worst.Report, err
}

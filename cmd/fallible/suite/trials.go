package suite

import (
	"fmt"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/challenge"
)

// A trial is one lesson, which can be opened again and again.
type trial struct {
	recipe *challenge.Recipe
	seed   uint64
}

func (tr trial) open(tb testing.TB) *direct.Lesson {
	return direct.New(tb, tr.recipe.Draw(tr.seed), tr.recipe.Adversaries)
}

func (tr trial) String() string {
	c := tr.recipe.Challenge
	return fmt.Sprintf("target %q, oracle %q, %s counterexamples, seed %d (%s)", c.Target, c.Oracle, c.Counterexample, tr.seed, show.Teacher(tr.recipe.Rules))
}

// teachers returns each oracle with each adversary, and their variations.
func (s Suite) teachers() []challenge.Challenge {
	var all []challenge.Challenge
	for _, oracle := range []string{
		"mq", "none", "imq:p=0.2",
		"lmq:omissions=2,adversary=first",
		"mmq:lies=2,adversary=first", "mmq:lies=2,silence=0.2,adversary=first",
		"lmq:region=x1&x3 | !x4", "lmq:region=dfa:states=2,letters=2",
	} {
		all = append(all,
			challenge.Challenge{Oracle: oracle},
			challenge.Challenge{Oracle: oracle, FalseCounterexamples: 2},
			challenge.Challenge{Oracle: oracle, FalseCounterexamples: 1, HideBounds: true},
			challenge.Challenge{Oracle: oracle, NoEquivalence: true},
			challenge.Challenge{Oracle: oracle, Proper: true})
	}
	for _, a := range s.Adversaries.Adversaries {
		name := a.Name
		if name == "random" {
			name += ",rate=0.2" // the default would seldom strike in so few queries
		}
		all = append(all,
			challenge.Challenge{Oracle: "lmq:omissions=3,adversary=" + name},
			challenge.Challenge{Oracle: "mmq:lies=3,adversary=" + name})
	}
	return all
}

// trials crosses the targets with the teachers that suit them. The strategies for
// counterexamples take turns, so that any run of seeds tries each.
func (s Suite) trials(t *testing.T) []trial {
	var all []trial
	env := challenge.Env{Adversaries: s.Adversaries}
	used := map[string]bool{}
	for i, target := range s.Targets {
		if _, err := challenge.Compile(challenge.Challenge{Target: target}, env); err != nil {
			t.Fatal(err)
		}
		for j, c := range s.teachers() {
			for seed := range s.Seeds {
				strategies := s.Adversaries.Strategies
				c.Target, c.Counterexample = target, strategies[(i+j+seed)%len(strategies)].Name
				// An adversary may refuse a domain, but not all of them.
				if recipe, err := challenge.Compile(c, env); err == nil {
					all, used[c.Oracle] = append(all, trial{recipe, uint64(len(all))}), true
				}
			}
		}
	}
	for _, a := range s.Adversaries.Adversaries {
		if a.Name != "random" && !used["lmq:omissions=3,adversary="+a.Name] && !used["mmq:lies=3,adversary="+a.Name] {
			t.Errorf("the adversary %s, with its default settings, suits none of the targets", a.Name)
		}
	}
	return all
}

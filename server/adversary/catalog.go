package adversary

import (
	"fmt"
	"strings"

	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/spec"
)

// An Entry offers an [Adversary] or a [Strategy] by name.
type Entry[T any] struct {
	Name, Summary string
	// New makes one for a lesson. It reads its settings from s, and reports there
	// if they or the scene do not suit it.
	New func(s *spec.Spec, scene Scene) T
}

// A Catalog lists what a challenge may name. To add to it, append to [Builtin].
type Catalog struct {
	Adversaries []Entry[Adversary]
	Strategies  []Entry[Strategy]
}

// Builtin returns the adversaries and strategies of this package. The adversary
// "fixed" is not among them, since its points are part of a lesson's setup.
func Builtin() Catalog {
	return Catalog{
		Adversaries: []Entry[Adversary]{
			{"first", "the first distinct points asked", first},
			{"random", "each new point with probability rate= (default 0.02)", random},
			{"boundary", "minimal true assignments; for lies, also the false ones just below", boundary},
			{"poison", "once between two EQs, the first false assignment that one flip makes true", poison},
			{"mixed", "a secret blend, paced, on points of both labels", mixed},
		},
		Strategies: []Entry[Strategy]{
			{"random", "seeded, spread over the difference", style(equiv.Random)},
			{"minimal", "fewest ones, shortest word, or an address point", style(equiv.Minimal)},
			{"maximal", "most ones, a long word, or the hypothesis's own data point", style(equiv.Maximal)},
			{"blind", "a point that went unanswered, or one just above it", newBlind},
		},
	}
}

// Adversary returns the adversary that text names, such as "random:rate=0.1".
func (c Catalog) Adversary(text string, scene Scene) (Adversary, error) {
	return build(c.Adversaries, "adversary", text, scene)
}

// Strategy returns the counterexample strategy that text names.
func (c Catalog) Strategy(text string, scene Scene) (Strategy, error) {
	return build(c.Strategies, "counterexample strategy", text, scene)
}

func build[T any](entries []Entry[T], kind, text string, scene Scene) (made T, err error) {
	s := spec.Parse(text)
	var names []string
	for _, e := range entries {
		if e.Name == s.Name {
			made = e.New(s, scene)
			return made, s.Err()
		}
		names = append(names, e.Name)
	}
	return made, fmt.Errorf("there is no %s %q: choose from %s", kind, s.Name, strings.Join(names, ", "))
}

package adversary

import (
	"fmt"
	"slices"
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
	// Unfit, if set, says how a learner could earn points from it without learning,
	// or returns "" if none could in such a scene. A contest grades no challenge that has it.
	Unfit func(s *spec.Spec, scene Scene) string
	// Transcript asks for [Past.Transcript]. A lesson then holds all its points and
	// hypotheses in memory.
	Transcript bool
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
			{Name: "first", Summary: "the first distinct points asked", New: first, Unfit: always("a few junk queries use up its faults")},
			{Name: "random", Summary: "each new point with probability rate= (default 0.02)", New: random, Unfit: soonSpent},
			{Name: "boundary", Summary: "minimal true assignments; for lies, also the false ones just below", New: boundary, Unfit: always("its faults mark the target's terms")},
			{Name: "poison", Summary: "once between two EQs, the first false assignment that one flip makes true", New: poison, Unfit: always("a fault gives the value away")},
			{Name: "mixed", Summary: "a secret blend, paced, on points of both labels", New: mixed},
		},
		Strategies: []Entry[Strategy]{
			{Name: "random", Summary: "seeded, spread over the difference", New: style(equiv.Random)},
			{Name: "minimal", Summary: "fewest ones, shortest word, or an address point", New: style(equiv.Minimal), Unfit: fromBelow},
			{Name: "maximal", Summary: "most ones, a long word, or the hypothesis's own data point", New: style(equiv.Maximal), Unfit: fromAbove},
			{Name: "blind", Summary: "a point that went unanswered, or one just above it", New: newBlind, Unfit: fromAbove},
		},
	}
}

func always(why string) func(*spec.Spec, Scene) string {
	return func(*spec.Spec, Scene) string { return why }
}

// Unfit says why the entry that text names is unfit for grading, or returns "".
func Unfit[T any](entries []Entry[T], text string, scene Scene) string {
	s := spec.Parse(text)
	for _, e := range entries {
		if e.Name == s.Name && e.Unfit != nil {
			return e.Unfit(s, scene)
		}
	}
	return ""
}

// WantsTranscript reports whether the entry that text names asks for [Past.Transcript].
func WantsTranscript[T any](entries []Entry[T], text string) bool {
	name := spec.Parse(text).Name
	return slices.ContainsFunc(entries, func(e Entry[T]) bool { return e.Name == name && e.Transcript })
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

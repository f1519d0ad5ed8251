package automata_test

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// The target is the prefixes of one word, so nearly all transitions go to a sink.
// An early lie puts a false state beside the sink, and must leave no toll behind.
func TestARetractedLieCostsNothingLater(t *testing.T) {
	const length, letters = 40, 12
	states := make([]concepts.State, length+1)
	for q := range states {
		states[q].Accepting = q < length
		for a := range letters {
			states[q].Next = append(states[q].Next, length)
			if q < length && a == letters-1-q%3 {
				states[q].Next[a] = int32(q + 1)
			}
		}
	}
	target, _ := concepts.NewDFA(states)
	cost := func(lies ...concepts.Point) int {
		setup := direct.Open(t, challenge.Challenge{Target: "dfa:letters=12", Oracle: "mmq:lies=2", Counterexample: "minimal"}, 0).Setup()
		setup.Target, setup.Rules.Size, setup.Adversary, setup.Fixed = target, 0, "", lies
		lesson := direct.New(t, setup, adversary.Builtin())
		if _, err := automata.Hunch.Learn(t.Context(), lesson, lesson.Rules, 0); err != nil || len(lesson.Told().Lies) != len(lies) {
			t.Fatalf("told %q of %q: %v", lesson.Told().Lies, lies, err)
		}
		return lesson.Cost().Total(1)
	}
	if few, early := cost("\x02"), cost("\x00", "\x01\x05"); early > few+4*letters {
		t.Errorf("cost %d, against %d with a harmless lie", early, few)
	}
}

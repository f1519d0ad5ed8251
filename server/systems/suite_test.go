package systems

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
)

// The findings say that no other machine with few enough states passes the suite. The
// hardest to tell apart are copies with more states, and a transition or two changed.
func TestTheSuiteIsComplete(t *testing.T) {
	domain := concepts.Words{Letters: []string{"a", "b"}, Kind: concepts.Mealy}
	output := rapid.SampledFrom([]concepts.Answer{concepts.Output("x"), concepts.Output("x"), concepts.Output("y")})
	rapid.Check(t, func(t *rapid.T) {
		machine := func(states []concepts.State) *concepts.Machine {
			m, err := concepts.NewMachine(concepts.Mealy, states)
			if err != nil {
				t.Fatal(err)
			}
			return m
		}
		states := make([]concepts.State, rapid.IntRange(1, 6).Draw(t, "states"))
		for q := range states {
			states[q].Next = rapid.SliceOfN(rapid.Int32Range(0, int32(len(states)-1)), 2, 2).Draw(t, "next")
			states[q].Outputs = rapid.SliceOfN(output, 2, 2).Draw(t, "outputs")
		}
		h, extra := newHypothesis(machine(states).Minimal()), rapid.IntRange(0, 2).Draw(t, "extra")
		suite := slices.Collect(h.suite(extra))

		for range 50 {
			mutant := make([]concepts.State, h.Len()+extra)
			for q := range mutant {
				original := h.State(min(q, h.Len()-1))
				mutant[q] = concepts.State{Next: slices.Clone(original.Next), Outputs: slices.Clone(original.Outputs)}
			}
			state, letter := rapid.IntRange(0, len(mutant)-1), rapid.IntRange(0, 1)
			for range 1 + extra {
				mutant[state.Draw(t, "from")].Next[letter.Draw(t, "letter")] = int32(state.Draw(t, "to"))
			}
			mutant[len(mutant)-1].Outputs[letter.Draw(t, "letter")] = output.Draw(t, "output")
			m := machine(mutant)
			same, err := equiv.Equal(t.Context(), domain, h.Machine, m)
			fails := slices.ContainsFunc(suite, func(w concepts.Point) bool { return !slices.Equal(h.Trace(w), m.Trace(w)) })
			if err != nil || same == fails {
				t.Fatalf("equal: %v, fails the suite: %v, error: %v", same, fails, err)
			}
		}
	})
}

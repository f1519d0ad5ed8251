package automata

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A census lists all automata, the smaller first (Gold 1967). It comes to the
// target in the end whatever is silent, though soon only if that is tiny.
type census []concepts.State

// next moves on to the next automaton, as an odometer would.
func (c *census) next(letters int) {
	for q := range *c {
		s := &(*c)[q]
		if s.Accepting = !s.Accepting; s.Accepting {
			return
		}
		for a := range s.Next {
			if s.Next[a] = (s.Next[a] + 1) % int32(len(*c)); s.Next[a] > 0 {
				return
			}
		}
	}
	*c = append(*c, concepts.State{Next: make([]int32, letters)})
}

// search tries the next few automata, and reports whether it has stopped at one
// that gives the examples their labels in m.
func (c *census) search(m *machine, examples []word) bool {
	const few = 64
	for range few {
		c.next(m.letters)
		if trial := (machine{memory: m.memory, states: *c}); !slices.ContainsFunc(examples, trial.wrong) {
			return true
		}
	}
	return false
}

// automaton returns a copy of the current one.
func (c *census) automaton() (*concepts.DFA, error) {
	states := slices.Clone(*c)
	for q := range states {
		states[q].Next = slices.Clone(states[q].Next)
	}
	return concepts.NewDFA(states)
}

package automata

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

// except returns the machine, but with their known labels on the given words.
// The start state moves to the end. In its place grows a tree of copies, one for
// each prefix of the words.
func (m *machine) except(words []word) (*concepts.DFA, error) {
	if len(words) == 0 {
		return m.hypothesis()
	}
	var states []concepts.State
	add := func(s concepts.State) int32 {
		states = append(states, concepts.State{Accepting: s.Accepting, Next: slices.Clone(s.Next)})
		return int32(len(states) - 1)
	}
	moved := int32(len(m.states))
	for _, s := range m.states {
		q := add(s)
		next := states[q].Next
		for a := range next {
			if next[a] == 0 {
				next[a] = moved
			}
		}
	}
	add(states[0])
	for _, w := range words {
		var q int32
		for _, a := range []byte(w) {
			if next := states[q].Next; next[a] <= moved {
				next[a] = add(states[next[a]])
			}
			q = states[q].Next[a]
		}
		states[q].Accepting = m.labels[w]
	}
	return concepts.NewDFA(states)
}

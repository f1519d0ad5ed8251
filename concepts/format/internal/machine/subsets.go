package machine

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

const (
	// maxSubsets bounds the states that determinising makes, unless the file has
	// over half as many itself. Twenty states can ask for a million.
	maxSubsets = 1 << 16
	// maxSteps bounds the edges followed meanwhile, and so the time and the memory
	// where subsets are few but large. No deterministic file takes half as many.
	maxSteps = 4 * source.MaxSize
)

// An nfa is a [Machine] with its states and letters numbered.
type nfa struct {
	letters int
	starts  []int32
	states  []nfaState

	steps   int
	reached []bool // all false between calls of closure
}

type nfaState struct {
	accepting bool
	moves     []move
	empty     []int32 // where its empty moves lead
}

type move struct{ letter, to int32 }

func (m *Machine) numbered(letters []string) *nfa {
	n := &nfa{letters: len(letters)}
	places := map[string]int32{}
	for a, letter := range letters {
		places[letter] = int32(a)
	}
	numbers := map[string]int32{}
	number := func(state string) int32 {
		q, seen := numbers[state]
		if !seen {
			q = int32(len(n.states))
			numbers[state] = q
			n.states = append(n.states, nfaState{accepting: m.Accepting[state]})
		}
		return q
	}
	for _, state := range m.Starts {
		n.starts = append(n.starts, number(state))
	}
	for _, e := range m.Edges {
		from, to := number(e.From), number(e.To)
		if s := &n.states[from]; e.Letter == "" {
			s.empty = append(s.empty, to)
		} else {
			s.moves = append(s.moves, move{places[e.Letter], to})
		}
	}
	n.reached = make([]bool, len(n.states))
	return n
}

// closure returns, in order, the given states and all that empty moves lead to.
func (n *nfa) closure(states []int32) (set []int32) {
	reach := func(states []int32) {
		n.steps += len(states)
		for _, q := range states {
			if !n.reached[q] {
				n.reached[q] = true
				set = append(set, q)
			}
		}
	}
	reach(states)
	for done := 0; done < len(set); { // the set grows meanwhile
		reach(n.states[set[done]].empty)
		done++
	}
	for _, q := range set {
		n.reached[q] = false
	}
	slices.Sort(set)
	return set
}

// determinise is Rabin and Scott's subset construction: a state of the result is
// the set of states in which n can be after some word. The empty set is the sink
// that completes it. With p -a-> p and p -a-> q, the sets are {p} and {p, q}.
func (n *nfa) determinise() (*concepts.DFA, error) {
	var sets [][]int32
	numbers := map[string]int32{}
	var key []byte
	number := func(set []int32) int32 {
		key = key[:0]
		for _, q := range set {
			key = binary.AppendUvarint(key, uint64(q))
		}
		k, seen := numbers[string(key)]
		if !seen {
			k = int32(len(sets))
			numbers[string(key)] = k
			sets = append(sets, set)
		}
		return k
	}
	number(n.closure(n.starts))
	var states []concepts.State
	heads := make([][]int32, n.letters)
	for len(states) < len(sets) {
		state := concepts.State{Next: make([]int32, n.letters)}
		for _, q := range sets[len(states)] {
			state.Accepting = state.Accepting || n.states[q].accepting
			for _, m := range n.states[q].moves {
				heads[m.letter] = append(heads[m.letter], m.to)
			}
		}
		for a := range heads {
			state.Next[a] = number(n.closure(heads[a]))
			heads[a] = heads[a][:0]
			if err := n.within(len(sets)); err != nil {
				return nil, err
			}
		}
		states = append(states, state)
	}
	return concepts.NewDFA(states)
}

func (n *nfa) within(subsets int) error {
	switch most := max(maxSubsets, 2*len(n.states)); {
	case subsets*(1+n.letters) > source.MaxSize:
		return fmt.Errorf("the complete automaton has more than %d states and transitions", source.MaxSize)
	case subsets > most:
		return fmt.Errorf("making the automaton deterministic takes more than %d states", most)
	case n.steps > maxSteps:
		return fmt.Errorf("making the automaton deterministic takes more than %d steps", maxSteps)
	}
	return nil
}

package concepts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A State is one state of a [DFA].
type State struct {
	Accepting bool
	// Next has the successor under each letter. Once the state is part of a DFA
	// the slice is shared and must not change.
	Next []int32
}

func (s State) equal(t State) bool { return s.Accepting == t.Accepting && slices.Equal(s.Next, t.Next) }

func (s State) digest(q int) Digest {
	if s.Accepting {
		return digest('F', q, s.Next)
	}
	return digest('f', q, s.Next)
}

// A DFA is a complete deterministic automaton that starts in state 0.
type DFA struct {
	states []*State // shared with the automata that this one was revised from
	sum    Digest
}

// NewDFA returns the automaton with the given states.
func NewDFA(states []State) (*DFA, error) {
	if len(states) == 0 {
		return nil, errors.New("an automaton needs a state to start in")
	}
	d := &DFA{states: make([]*State, len(states))}
	for q, s := range states {
		if err := d.set(q, s, len(states[0].Next)); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *DFA) set(q int, s State, letters int) error {
	if len(s.Next) != letters {
		return fmt.Errorf("state %d has %d transitions, want %d", q, len(s.Next), letters)
	}
	for a, to := range s.Next {
		if to < 0 || int(to) >= len(d.states) {
			return fmt.Errorf("state %d goes to state %d on letter %d, want 0 to %d", q, to, a, len(d.states)-1)
		}
	}
	if old := d.states[q]; old != nil {
		d.sum = d.sum.minus(old.digest(q))
	}
	d.states[q], d.sum = &s, d.sum.plus(s.digest(q))
	return nil
}

// With returns d with the given states replaced or added. New states must be
// numbered on from [DFA.Len] without a gap.
func (d *DFA) With(states map[int]State) (*DFA, error) {
	e := &DFA{append(make([]*State, 0, d.Len()+1), d.states...), d.sum}
	order := slices.Sorted(maps.Keys(states))
	for _, q := range order {
		if q < 0 || q > e.Len() {
			return nil, fmt.Errorf("state %d is set, but the next new state is %d", q, e.Len())
		} else if q == e.Len() {
			e.states = append(e.states, nil)
		}
	}
	for _, q := range order {
		if err := e.set(q, states[q], d.Letters()); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// Except returns the automaton that differs from d at the given words alone. The
// start state moves to the end. In its place grows a tree of copies, one for each
// prefix of the words.
func (d *DFA) Except(words ...Point) *DFA {
	if len(words) == 0 {
		return d
	}
	var states []State
	add := func(s State) int32 {
		states = append(states, State{s.Accepting, slices.Clone(s.Next)})
		return int32(len(states) - 1)
	}
	moved := int32(d.Len())
	for _, s := range d.states {
		q := add(*s)
		for a, to := range s.Next {
			if to == 0 {
				states[q].Next[a] = moved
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
		states[q].Accepting = !d.Eval(w)
	}
	e, _ := NewDFA(states) // every transition is in range
	return e
}

// Changes returns the states that are new or different since old.
func (d *DFA) Changes(old *DFA) map[int]State {
	changes := map[int]State{}
	for q, s := range d.states {
		if q >= old.Len() || s != old.states[q] && !s.equal(*old.states[q]) {
			changes[q] = *s
		}
	}
	return changes
}

// Len returns the number of states.
func (d *DFA) Len() int { return len(d.states) }

// Letters returns the size of the alphabet.
func (d *DFA) Letters() int { return len(d.states[0].Next) }

// State returns state q.
func (d *DFA) State(q int) State { return *d.states[q] }

// Run returns the state to which the word w leads from state q.
func (d *DFA) Run(q int, w Point) int {
	for i := range len(w) {
		q = int(d.states[q].Next[w[i]])
	}
	return q
}

// Eval implements [Concept].
func (d *DFA) Eval(w Point) bool { return d.states[d.Run(0, w)].Accepting }

// Shape implements [Concept].
func (d *DFA) Shape() Shape {
	return Shape{Size: d.Len() * (1 + d.Letters()), Digest: d.sum, needs: needs{letters: d.Letters(), kinds: onWords}}
}

func (*DFA) monotone() bool { return false }

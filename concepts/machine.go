package concepts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A Kind says what a [Machine] answers with.
type Kind uint8

// The kinds of machine. Each is a function from a word to one [Answer].
const (
	Acceptor Kind = iota // a DFA: whether the state reached accepts
	Moore                // the output of the state reached
	Mealy                // the output of the last transition, or [Blank] if there was none
)

func (k Kind) String() string { return [...]string{"DFA", "Moore machine", "Mealy machine"}[k] }

// Class returns the class of all machines of this kind.
func (k Kind) Class() Class { return [...]Class{ClassDFA, ClassMoore, ClassMealy}[k] }

// State returns a state of this kind of machine. It takes one output for each
// letter if that is [Mealy], and otherwise just the state's own. It keeps the slices.
func (k Kind) State(next []int32, outputs ...Answer) State {
	switch k {
	case Mealy:
		return State{Next: next, Outputs: outputs}
	case Moore:
		return State{Next: next, Output: outputs[0]}
	}
	return State{Next: next, Accepting: outputs[0] == True}
}

// A State is one state of a [Machine]. Once it is part of one, its slices are
// shared and must not change.
type State struct {
	// Accepting is for a DFA.
	Accepting bool
	// Next has the successor under each letter.
	Next []int32
	// Output is for a Moore machine.
	Output Answer
	// Outputs is for a Mealy machine, and has one for each letter.
	Outputs []Answer
}

func (s *State) equal(t *State) bool {
	return s.Accepting == t.Accepting && s.Output == t.Output && slices.Equal(s.Next, t.Next) && slices.Equal(s.Outputs, t.Outputs)
}

// leadingTo returns a state with the outputs of s, and other successors.
func (s *State) leadingTo(next []int32) State {
	t := *s
	t.Next = next
	return t
}

// appendOutputs appends bytes that are the same for two states of one machine
// just if their outputs are.
func (s *State) appendOutputs(b []byte) []byte {
	if s.Accepting {
		return append(b, 'F')
	}
	b = append(b, 'f')
	if s.Output != "" {
		b = s.Output.appendTo(b)
	}
	for _, output := range s.Outputs {
		b = output.appendTo(b)
	}
	return b
}

// check says why s is no state of a machine of that kind and size, if it is not.
func (s *State) check(kind Kind, states, letters int) error {
	if len(s.Next) != letters {
		return fmt.Errorf("has %d transitions, want %d", len(s.Next), letters)
	}
	for a, to := range s.Next {
		if to < 0 || int(to) >= states {
			return fmt.Errorf("goes to state %d on letter %d, want 0 to %d", to, a, states-1)
		}
	}
	switch {
	case s.Accepting && kind != Acceptor:
		return fmt.Errorf("is accepting, which means nothing in a %v", kind)
	case s.Output != "" && kind != Moore:
		return fmt.Errorf("has an output of its own, which it cannot in a %v", kind)
	case len(s.Outputs) > 0 && kind != Mealy:
		return fmt.Errorf("has outputs on its transitions, which it cannot in a %v", kind)
	case kind == Moore && !s.Output.IsOutput():
		return errors.New("has no output")
	case kind == Mealy && (len(s.Outputs) != letters || slices.ContainsFunc(s.Outputs, func(a Answer) bool { return !a.IsOutput() })):
		return fmt.Errorf("does not have one output for each of the %d letters", letters)
	}
	return nil
}

// A Machine is a complete deterministic automaton that starts in state 0.
type Machine struct {
	kind   Kind
	states []*State // shared with the machines that this one was revised from
	sum    Digest
}

// A DFA is a [Machine] of the kind [Acceptor]: a Moore machine whose outputs are
// [False] and [True].
type DFA = Machine

// NewDFA returns the DFA with the given states.
func NewDFA(states []State) (*DFA, error) { return NewMachine(Acceptor, states) }

// NewMachine returns the machine with the given states.
func NewMachine(kind Kind, states []State) (*Machine, error) {
	if len(states) == 0 {
		return nil, errors.New("an automaton needs a state to start in")
	}
	m := &Machine{kind: kind, states: make([]*State, len(states))}
	for q, s := range states {
		if err := m.set(q, s, len(states[0].Next)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// sound is [NewMachine] for states that are well formed by construction.
func sound(kind Kind, states []State) *Machine {
	m, err := NewMachine(kind, states)
	if err != nil {
		panic(err)
	}
	return m
}

func (m *Machine) set(q int, s State, letters int) error {
	if err := s.check(m.kind, len(m.states), letters); err != nil {
		return fmt.Errorf("state %d %w", q, err)
	}
	if m.states[q] != nil {
		m.sum = m.sum.minus(m.digest(q))
	}
	m.states[q] = &s
	m.sum = m.sum.plus(m.digest(q))
	return nil
}

func (m *Machine) digest(q int) Digest {
	s := m.states[q]
	return hash(appendNumbers(s.appendOutputs(make([]byte, 0, 1024)), q, s.Next))
}

// With returns m with the given states replaced or added. New states must be
// numbered on from [Machine.Len] without a gap.
func (m *Machine) With(states map[int]State) (*Machine, error) {
	e := &Machine{m.kind, append(make([]*State, 0, m.Len()+1), m.states...), m.sum}
	order := slices.Sorted(maps.Keys(states))
	for _, q := range order {
		if q < 0 || q > e.Len() {
			return nil, fmt.Errorf("state %d is set, but the next new state is %d", q, e.Len())
		} else if q == e.Len() {
			e.states = append(e.states, nil)
		}
	}
	for _, q := range order {
		if err := e.set(q, states[q], m.Letters()); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// Except returns the DFA that differs from the DFA m at the given words alone. The
// start state moves to the end. In its place grows a tree of copies, one for each
// prefix of the words.
func (m *Machine) Except(words ...Point) *Machine {
	if len(words) == 0 {
		return m
	}
	var states []State
	add := func(s State) int32 {
		states = append(states, State{Accepting: s.Accepting, Next: slices.Clone(s.Next)})
		return int32(len(states) - 1)
	}
	moved := int32(m.Len())
	for _, s := range m.states {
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
		states[q].Accepting = !m.Eval(w)
	}
	return sound(Acceptor, states)
}

// Changes returns the states that are new or different since old.
func (m *Machine) Changes(old *Machine) map[int]State {
	changes := map[int]State{}
	for q, s := range m.states {
		if q >= old.Len() || s != old.states[q] && !s.equal(old.states[q]) {
			changes[q] = *s
		}
	}
	return changes
}

// Kind returns the kind of machine that m is.
func (m *Machine) Kind() Kind { return m.kind }

// Len returns the number of states.
func (m *Machine) Len() int { return len(m.states) }

// Letters returns the size of the alphabet.
func (m *Machine) Letters() int { return len(m.states[0].Next) }

// State returns state q.
func (m *Machine) State(q int) State { return *m.states[q] }

// Output returns the answer to the empty word from state q.
func (m *Machine) Output(q int) Answer {
	switch m.kind {
	case Mealy:
		return Blank
	case Moore:
		return m.states[q].Output
	}
	return AnswerOf(m.states[q].Accepting)
}

// Step returns the state to which letter a leads from state q, and the answer
// to that letter.
func (m *Machine) Step(q, a int) (next int, output Answer) {
	s := m.states[q]
	next = int(s.Next[a])
	if m.kind == Mealy {
		return next, s.Outputs[a]
	}
	return next, m.Output(next)
}

// Run returns the state to which the word w leads from state q.
func (m *Machine) Run(q int, w Point) int {
	for i := range len(w) {
		q = int(m.states[q].Next[w[i]])
	}
	return q
}

// Answer implements [Concept].
func (m *Machine) Answer(w Point) Answer {
	if w == "" {
		return m.Output(0)
	}
	last := len(w) - 1
	_, output := m.Step(m.Run(0, w[:last]), int(w[last]))
	return output
}

// Eval implements [Concept].
func (m *Machine) Eval(w Point) bool { return m.states[m.Run(0, w)].Accepting }

// A Trace has the answers at the prefixes of a word w: element i is that at w[:i].
type Trace []Answer

// Last returns the answer at w itself.
func (t Trace) Last() Answer { return t[len(t)-1] }

// Trace returns the answers at all the prefixes of w, in one run.
func (m *Machine) Trace(w Point) Trace {
	trace := make(Trace, len(w)+1)
	trace[0] = m.Output(0)
	q := 0
	for i := range len(w) {
		q, trace[i+1] = m.Step(q, int(w[i]))
	}
	return trace
}

// Outputs returns, sorted, the distinct answers that m has on its states or transitions.
func (m *Machine) Outputs() []Answer {
	outputs := map[Answer]bool{}
	for q, s := range m.states {
		if m.kind != Mealy {
			outputs[m.Output(q)] = true
		}
		for _, output := range s.Outputs {
			outputs[output] = true
		}
	}
	return slices.Sorted(maps.Keys(outputs))
}

// Shape implements [Concept].
func (m *Machine) Shape() Shape {
	return Shape{Size: m.Len() * (1 + m.Letters()), Digest: m.sum, needs: needs{letters: m.Letters(), kinds: onWords << m.kind}}
}

func (*Machine) monotone() bool { return false }

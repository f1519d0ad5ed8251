package concepts

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"unique"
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
	states paged[*state]
	sum    Digest
}

// A state is a [State] with what is worked out from it once.
type state struct {
	outputs unique.Handle[string] // all of them, to be compared in one step
	State
	digest Digest
}

func (s *state) equal(t *state) bool { return s.outputs == t.outputs && slices.Equal(s.Next, t.Next) }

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
	return (&Machine{kind: kind}).with(slices.All(states), len(states), len(states[0].Next))
}

// sound is [NewMachine] for states that are well formed by construction.
func sound(kind Kind, states []State) *Machine {
	m, err := NewMachine(kind, states)
	if err != nil {
		panic(err)
	}
	return m
}

// With returns m with the given states replaced or added. New states must be
// numbered on from [Machine.Len] without a gap.
func (m *Machine) With(states map[int]State) (*Machine, error) {
	order, size := slices.Sorted(maps.Keys(states)), m.Len()
	for _, q := range order {
		if q < 0 || q > size {
			return nil, fmt.Errorf("state %d is set, but the next new state is %d", q, size)
		}
		size = max(size, q+1)
	}
	inOrder := func(yield func(int, State) bool) {
		for i := 0; i < len(order) && yield(order[i], states[order[i]]); {
			i++
		}
	}
	return m.with(inOrder, size, m.Letters())
}

// with takes the states in order, and the size that they give the machine.
func (m *Machine) with(states iter.Seq2[int, State], size, letters int) (*Machine, error) {
	e := *m
	set := e.states.revise()
	for q, s := range states {
		if err := s.check(m.kind, size, letters); err != nil {
			return nil, fmt.Errorf("state %d %w", q, err)
		}
		if q < m.Len() {
			e.sum = e.sum.minus(m.states.at(q).digest)
		}
		outputs := s.appendOutputs(make([]byte, 0, 1024))
		set(q, &state{unique.Make(string(outputs)), s, hash(appendNumbers(outputs, q, s.Next))})
		e.sum = e.sum.plus(e.states.at(q).digest)
	}
	return &e, nil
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
	for _, s := range m.states.all {
		q := add(s.State)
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
	for q := range m.states.differences(&old.states) {
		if s := m.states.at(q); q >= old.Len() || !s.equal(old.states.at(q)) {
			changes[q] = s.State
		}
	}
	return changes
}

// Kind returns the kind of machine that m is.
func (m *Machine) Kind() Kind { return m.kind }

// Len returns the number of states.
func (m *Machine) Len() int { return m.states.len }

// Letters returns the size of the alphabet.
func (m *Machine) Letters() int { return len(m.states.at(0).Next) }

// State returns state q.
func (m *Machine) State(q int) State { return m.states.at(q).State }

// Next returns the successors of state q, by letter. Only read them.
func (m *Machine) Next(q int) []int32 { return m.states.at(q).Next }

// SameOutputs reports whether state q has the outputs that state r has in another
// machine of the same kind: its own, or those on its transitions.
func (m *Machine) SameOutputs(q int, other *Machine, r int) bool {
	return m.states.at(q).outputs == other.states.at(r).outputs
}

// Output returns the answer to the empty word from state q.
func (m *Machine) Output(q int) Answer {
	switch m.kind {
	case Mealy:
		return Blank
	case Moore:
		return m.states.at(q).Output
	}
	return AnswerOf(m.states.at(q).Accepting)
}

// Step returns the state to which letter a leads from state q, and the answer
// to that letter.
func (m *Machine) Step(q, a int) (next int, output Answer) {
	s := m.states.at(q)
	next = int(s.Next[a])
	if m.kind == Mealy {
		return next, s.Outputs[a]
	}
	return next, m.Output(next)
}

// Run returns the state to which the word w leads from state q.
func (m *Machine) Run(q int, w Point) int {
	for i := range len(w) {
		q = int(m.states.at(q).Next[w[i]])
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
func (m *Machine) Eval(w Point) bool { return m.states.at(m.Run(0, w)).Accepting }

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
	for q, s := range m.states.all {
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

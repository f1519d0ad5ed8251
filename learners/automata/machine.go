package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// A machine is the hypothesis under construction. Its states are the basis of
// L#: their access words are closed under prefixes, and each leads to its own
// state. Their outputs are read from the observation tree.
type machine struct {
	*observations
	states []*state

	// presumed has an output for a state or transition whose own word is silent.
	// One that it lacks gets the output plain.
	presumed map[*node]output
	plain    output

	guessed *concepts.Machine // the last hypothesis, which the next one amends
	changed map[*state]bool   // since then
}

type state struct {
	number      int
	access      word
	node        *node
	parent      *transition  // the last of the access word; nil for the start
	transitions []transition // by letter
}

type transition struct {
	from, to *state
	letter   byte
	node     *node // of its word
}

// word returns the access word of t's source, followed by its letter.
func (t *transition) word() word { return t.from.access + concepts.Letter(int(t.letter)) }

// frontier reports whether t's word is no access word, so that its target is only a guess.
func (t *transition) frontier() bool { return t.to.parent != t }

// newMachine returns the machine of one state.
func newMachine(ctx context.Context, o *observations) (*machine, error) {
	m := &machine{observations: o, presumed: map[*node]output{}, changed: map[*state]bool{}}
	m.plain = o.number(concepts.Blank)
	switch o.domain.Kind {
	case concepts.Acceptor:
		m.plain = o.number(concepts.False)
	case concepts.Mealy:
		o.root.output = m.plain
	}
	m.add(&state{node: o.root})
	return m, o.ask(ctx, "")
}

func (m *machine) start() *state { return m.states[0] }

// add takes in a new state, whose transitions go to the start for now.
func (m *machine) add(q *state) {
	q.number, q.transitions = len(m.states), make([]transition, len(m.domain.Letters))
	m.states, m.changed[q] = append(m.states, q), true
	for a := range q.transitions {
		q.transitions[a] = transition{from: q, to: m.start(), letter: byte(a), node: q.node.grow(byte(a))}
	}
}

// promote sends t to a new state, and returns that.
func (m *machine) promote(t *transition) *state {
	q := &state{access: t.word(), node: t.node, parent: t}
	m.add(q)
	m.point(t, q)
	return q
}

// point sends t to state q.
func (m *machine) point(t *transition, q *state) {
	if t.to != q {
		t.to, m.changed[t.from] = q, true
	}
}

// cell returns the output after a suffix from the word of n, as far as it tells
// states apart. The empty suffix tells none in a Mealy machine, where the output
// at n belongs to the transition that came.
func (m *machine) cell(n *node, suffix word) output {
	if suffix == "" && m.domain.Kind == concepts.Mealy {
		return m.plain
	}
	return n.after(suffix).output
}

// source returns the node from which the machine reads the output of a step,
// and the state that this output is stored with.
func (m *machine) source(t *transition) (*node, *state) {
	if m.domain.Kind == concepts.Mealy {
		return t.node, t.from
	}
	return t.to.node, t.to
}

// sourceAt is [machine.source] for the last step of w.
func (m *machine) sourceAt(w word) (*node, *state) {
	if w == "" {
		return m.root, m.start()
	}
	q := m.start()
	for _, a := range []byte(w[:len(w)-1]) {
		q = q.transitions[a].to
	}
	return m.source(&q.transitions[w[len(w)-1]])
}

// outputOf returns the machine's output for a source.
func (m *machine) outputOf(source *node) output {
	if source.known() {
		return source.output
	}
	if presumed, ok := m.presumed[source]; ok {
		return presumed
	}
	return m.plain
}

// hypothesis returns the machine as it is now.
func (m *machine) hypothesis() (_ *concepts.Machine, err error) {
	if m.guessed == nil {
		states := make([]concepts.State, len(m.states))
		for i, q := range m.states {
			states[i] = m.export(q)
		}
		m.guessed, err = concepts.NewMachine(m.domain.Kind, states)
	} else {
		changes := map[int]concepts.State{}
		for q := range m.changed {
			changes[q.number] = m.export(q)
		}
		m.guessed, err = m.guessed.With(changes)
	}
	clear(m.changed)
	return m.guessed, err
}

func (m *machine) export(q *state) concepts.State {
	next := make([]int32, len(q.transitions))
	for a, t := range q.transitions {
		next[a] = int32(t.to.number)
	}
	if m.domain.Kind != concepts.Mealy {
		return m.domain.Kind.State(next, m.answers[m.outputOf(q.node)])
	}
	outputs := make([]concepts.Answer, len(next))
	for a, t := range q.transitions {
		outputs[a] = m.answers[m.outputOf(t.node)]
	}
	return concepts.Mealy.State(next, outputs...)
}

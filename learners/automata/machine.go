package automata

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A transition is a state of a [machine] and a letter.
type transition struct{ from, letter int }

// nowhere is the parent of a state to which no transition leads by its access word.
var nowhere = transition{from: -1}

// A machine is the hypothesis under construction. Access words are closed under
// prefixes, each leads to its own state, and a state accepts just if its access
// word is in the target.
type machine struct {
	memory
	letters int
	access  []word
	parents []transition // by state, the last of its access word
	states  []concepts.State

	blames, probes int // counterexamples traced, and the queries that this took
	traced         int // their letters

	guessed *concepts.DFA // the last hypothesis, which the next one amends
	changed map[int]bool  // states, since then; only these own their Next
}

// start returns the machine of one state.
func start(ctx context.Context, o learners.Oracle, rules concepts.Rules, tolerates learners.Faults) (*machine, error) {
	m := &machine{memory: memory{oracle: o, labels: map[word]bool{}}, letters: letters(rules), changed: map[int]bool{}}
	if learners.FaultsOf(rules)&tolerates&gaps != 0 {
		m.silent = map[word]bool{}
	}
	_, err := m.label(ctx, "")
	m.add("", nowhere)
	return m, err
}

// add returns a new state for a word whose label is known. Its transitions go
// to state 0 for now.
func (m *machine) add(access word, parent transition) int {
	q := len(m.states)
	m.access, m.parents = append(m.access, access), append(m.parents, parent)
	m.states = append(m.states, concepts.State{Accepting: m.labels[access], Next: make([]int32, m.letters)})
	m.changed[q] = true
	return q
}

// promote sends t to a new state, and returns that.
func (m *machine) promote(t transition) int {
	q := m.add(m.word(t), t)
	m.point(t, q)
	return q
}

// point sends t to state q.
func (m *machine) point(t transition, q int) {
	if m.target(t) != q {
		m.own(t.from).Next[t.letter] = int32(q)
	}
}

// own returns state q, ready to be changed.
func (m *machine) own(q int) *concepts.State {
	if !m.changed[q] {
		m.states[q].Next, m.changed[q] = slices.Clone(m.states[q].Next), true
	}
	return &m.states[q]
}

func (m *machine) target(t transition) int { return int(m.states[t.from].Next[t.letter]) }

// word returns the access word of t's state, followed by its letter.
func (m *machine) word(t transition) word { return m.access[t.from] + concepts.Letter(t.letter) }

// accepts returns the machine's value on w.
func (m *machine) accepts(w word) bool { return m.states[m.run(0, w)].Accepting }

// run returns the state to which w leads from q.
func (m *machine) run(q int, w word) int {
	for i := range len(w) {
		q = int(m.states[q].Next[w[i]])
	}
	return q
}

// wrong reports whether the machine contradicts the known label of w.
func (m *machine) wrong(w word) bool { return m.accepts(w) != m.labels[w] }

// denies reports whether the counterexample w contradicts the label that w has.
func (m *machine) denies(w word) bool {
	label, known := m.labels[w]
	return known && label == m.accepts(w)
}

// hypothesis returns the machine as it is now.
func (m *machine) hypothesis() (_ *concepts.DFA, err error) {
	if m.guessed == nil {
		m.guessed, err = concepts.NewDFA(m.states)
	} else {
		changes := map[int]concepts.State{}
		for q := range m.changed {
			changes[q] = m.states[q]
		}
		m.guessed, err = m.guessed.With(changes)
	}
	clear(m.changed)
	return m.guessed, err
}

// guess asks whether the machine is right.
func (m *machine) guess(ctx context.Context) (h concepts.Concept, counterexample word, equal bool, err error) {
	if h, err = m.hypothesis(); err != nil {
		return nil, "", false, err
	}
	if counterexample, equal, err = m.oracle.Guess(ctx, h); err != nil {
		return nil, "", false, err
	}
	return h, counterexample, equal, nil
}

// leaving returns the transitions of state first and of all later ones.
func (m *machine) leaving(first int) []transition {
	var all []transition
	for q := first; q < len(m.states); q++ {
		for a := range m.letters {
			all = append(all, transition{q, a})
		}
	}
	return all
}

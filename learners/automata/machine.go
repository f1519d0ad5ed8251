package automata

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A transition is a state of a [machine] and a letter.
type transition struct{ from, letter int }

// A machine is the hypothesis under construction. Access words are closed under
// prefixes, each leads to its own state, and a state accepts just if its access
// word is in the target.
type machine struct {
	memory
	letters int
	access  []word
	states  []concepts.State

	guessed *concepts.DFA          // the last hypothesis, which the next one amends
	changed map[int]concepts.State // since then; only these own their Next
}

// start returns the machine of one state.
func start(ctx context.Context, o learners.Oracle, rules concepts.Rules) (*machine, error) {
	m := &machine{memory: memory{o, map[word]bool{}}, letters: letters(rules), changed: map[int]concepts.State{}}
	_, err := m.label(ctx, "")
	m.add("")
	return m, err
}

// add returns a new state for a word whose label is known. Its transitions go
// to state 0 for now.
func (m *machine) add(access word) int {
	q := len(m.states)
	m.access = append(m.access, access)
	m.states = append(m.states, concepts.State{Accepting: m.labels[access], Next: make([]int32, m.letters)})
	m.changed[q] = m.states[q]
	return q
}

// promote sends t to a new state, and returns that.
func (m *machine) promote(t transition) int {
	q := m.add(m.word(t))
	m.point(t, q)
	return q
}

// point sends t to state q.
func (m *machine) point(t transition, q int) {
	if m.target(t) == q {
		return
	}
	s := &m.states[t.from]
	if _, owned := m.changed[t.from]; !owned {
		s.Next = slices.Clone(s.Next)
		m.changed[t.from] = *s
	}
	s.Next[t.letter] = int32(q)
}

func (m *machine) target(t transition) int { return int(m.states[t.from].Next[t.letter]) }

// word returns the access word of t's state, followed by its letter.
func (m *machine) word(t transition) word { return m.access[t.from] + concepts.Letter(t.letter) }

// run returns the state to which w leads from q.
func (m *machine) run(q int, w word) int {
	for i := range len(w) {
		q = int(m.states[q].Next[w[i]])
	}
	return q
}

// accepts returns the machine's value on w, read from state q.
func (m *machine) accepts(q int, w word) bool { return m.states[m.run(q, w)].Accepting }

// wrong reports whether the machine contradicts the known label of w.
func (m *machine) wrong(w word) bool { return m.accepts(0, w) != m.labels[w] }

// guess asks whether the machine is right, and if not notes the counterexample.
func (m *machine) guess(ctx context.Context) (h concepts.Concept, counterexample word, equal bool, err error) {
	if m.guessed == nil {
		m.guessed, err = concepts.NewDFA(m.states)
	} else {
		m.guessed, err = m.guessed.With(m.changed)
	}
	if err != nil {
		return nil, "", false, err
	}
	m.changed = map[int]concepts.State{}
	if counterexample, equal, err = m.oracle.Guess(ctx, m.guessed); err != nil {
		return nil, "", false, err
	} else if equal {
		return m.guessed, "", true, nil
	}
	return nil, counterexample, false, m.note(counterexample, !m.accepts(0, counterexample))
}

// blame finds, in a word that the machine gets wrong, a transition and a suffix
// that tells it from its target (Rivest and Schapire 1993).
//
// Replace the first i letters of w by the access word of the state that they
// reach. At i = 0 the label is that of w, and at the end it is the machine's, so
// it changes somewhere between. Bisection finds such a place in log m queries.
func (m *machine) blame(ctx context.Context, w word) (transition, word, error) {
	low, high := 0, len(w)
	for high-low > 1 {
		i := (low + high) / 2
		label, err := m.label(ctx, m.access[m.run(0, w[:i])]+w[i:])
		if err != nil {
			return transition{}, "", err
		}
		if label == m.labels[w] {
			low = i
		} else {
			high = i
		}
	}
	return transition{m.run(0, w[:low]), int(w[low])}, w[high:], nil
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

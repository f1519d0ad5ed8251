// Package machine turns the states and edges of a drawing into an automaton.
package machine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
	"github.com/fallible/fallible/concepts/formula"
)

// An Edge is a transition on one letter. Only a Mealy machine's has an Output.
type Edge struct {
	From, To       string
	Letter, Output string
	Line           int
}

// A Machine is an automaton as a file gives it. Where an edge is missing, the
// word is rejected.
type Machine struct {
	Start     string
	Accepting map[string]bool
	Edges     []Edge
}

// DFA returns the minimal automaton of the words that end in an accepting state.
func (m Machine) DFA() (concepts.Domain, concepts.Concept, error) {
	return m.language(m.Accepting[m.Start], func(e *Edge) bool { return m.Accepting[e.To] })
}

// Mealy returns the minimal automaton of the words whose last output is the given one.
func (m Machine) Mealy(output string) (concepts.Domain, concepts.Concept, error) {
	outputs := m.distinct(func(e Edge) string { return e.Output })
	if output == "" {
		return nil, nil, fmt.Errorf("this is a Mealy machine: set output to one of %s", source.List(outputs))
	} else if !slices.Contains(outputs, output) {
		return nil, nil, fmt.Errorf("no edge has the output %.40q: set output to one of %s", output, source.List(outputs))
	}
	return m.language(false, func(e *Edge) bool { return e.Output == output })
}

// Letters returns the alphabet, in order.
func (m Machine) Letters() []string { return m.distinct(func(e Edge) string { return e.Letter }) }

func (m Machine) distinct(field func(Edge) string) []string {
	set := map[string]bool{}
	for _, e := range m.Edges {
		set[field(e)] = true
	}
	return slices.SortedFunc(maps.Keys(set), formula.CompareNames)
}

// RefuseCompounds returns an error for the first letter that splits into several
// others of the alphabet: its author may well have meant those.
func (m Machine) RefuseCompounds(split func(letter string) []string, advice string) error {
	letters := m.Letters()
	foreign := func(part string) bool {
		_, found := slices.BinarySearchFunc(letters, part, formula.CompareNames)
		return !found
	}
	for _, e := range m.Edges {
		if parts := split(e.Letter); len(parts) > 1 && !slices.ContainsFunc(parts, foreign) {
			return source.Errorf(e.Line, "%.40q could be one letter, or the letters %s: %s", e.Letter, source.List(parts), advice)
		}
	}
	return nil
}

type move struct{ from, letter string }

func (m Machine) moves() (map[move]*Edge, error) {
	moves := make(map[move]*Edge, len(m.Edges))
	for i, e := range m.Edges {
		if err := source.CheckName(e.Letter); err != nil {
			return nil, source.Errorf(e.Line, "%w", err)
		}
		if old := moves[move{e.From, e.Letter}]; old != nil && (old.To != e.To || old.Output != e.Output) {
			return nil, source.Errorf(e.Line, "state %.40q has another edge for %.40q on line %d, so the automaton is not deterministic", e.From, e.Letter, old.Line)
		}
		moves[move{e.From, e.Letter}] = &m.Edges[i]
	}
	return moves, nil
}

// language builds the automaton that judges a word by its last edge. Its states
// pair a state of m with that verdict.
func (m Machine) language(empty bool, accepts func(last *Edge) bool) (concepts.Domain, concepts.Concept, error) {
	letters := m.Letters()
	if len(letters) == 0 {
		return nil, nil, errors.New("there is no transition, and so no alphabet")
	} else if len(letters) > concepts.MaxLetters {
		return nil, nil, fmt.Errorf("there are %d letters, want at most %d", len(letters), concepts.MaxLetters)
	}
	moves, err := m.moves()
	if err != nil {
		return nil, nil, err
	}
	type pair struct {
		state          string
		accepting, off bool // off: an edge was missing
	}
	pairs := []pair{{state: m.Start, accepting: empty}}
	numbers := map[pair]int32{pairs[0]: 0}
	var states []concepts.State
	for q := 0; q < len(pairs); q++ {
		if len(pairs)*(1+len(letters)) > source.MaxSize {
			return nil, nil, fmt.Errorf("the complete automaton has more than %d states and transitions", source.MaxSize)
		}
		next := make([]int32, len(letters))
		for a, letter := range letters {
			to := pair{off: true}
			if e := moves[move{pairs[q].state, letter}]; e != nil && !pairs[q].off {
				to = pair{state: e.To, accepting: accepts(e)}
			}
			if _, seen := numbers[to]; !seen {
				numbers[to], pairs = int32(len(pairs)), append(pairs, to)
			}
			next[a] = numbers[to]
		}
		states = append(states, concepts.State{Accepting: pairs[q].accepting, Next: next})
	}
	d, err := concepts.NewDFA(states)
	if err != nil {
		return nil, nil, err
	}
	return concepts.Words{Letters: letters}, d.Minimal(), nil
}

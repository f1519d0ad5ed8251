// Package machine turns the states and edges of a drawing into an automaton.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
	"github.com/fallible/fallible/concepts/formula"
)

// An Edge is a transition on one letter, or an empty move if Letter is "". Only a
// Mealy machine's has an Output.
type Edge struct {
	From, To       string
	Letter, Output string
	Line           int
}

// A Machine is an automaton as a file gives it. It need be neither complete nor
// deterministic.
type Machine struct {
	Starts    []string
	Accepting map[string]bool
	// Outputs has the output of each state of a Moore machine.
	Outputs map[string]string
	Edges   []Edge
}

// Add adds an edge, within the limits on a file.
func (m *Machine) Add(e Edge) error {
	if len(m.Edges) == source.MaxSize {
		return source.Errorf(e.Line, "there are more than %d transitions", source.MaxSize)
	}
	if err := cmp.Or(source.CheckName(e.Letter), source.CheckName(e.Output)); err != nil {
		return source.Errorf(e.Line, "%w", err)
	}
	m.Edges = append(m.Edges, e)
	return nil
}

// DFA returns the minimal automaton of the words that can end in an accepting state.
func (m *Machine) DFA() (concepts.Domain, concepts.Concept, error) {
	letters, err := m.Letters()
	if err != nil {
		return nil, nil, err
	}
	d, err := m.numbered(letters).determinise()
	if err != nil {
		return nil, nil, err
	}
	return concepts.Words{Letters: letters}, d.Minimal(), nil
}

// Letters returns the alphabet, in order.
func (m *Machine) Letters() ([]string, error) {
	letters := m.distinct(func(e Edge) string { return e.Letter })
	if len(letters) == 0 {
		return nil, errors.New("no transition reads a letter, and so there is no alphabet")
	} else if len(letters) > concepts.MaxLetters {
		return nil, fmt.Errorf("there are %d letters, want at most %d", len(letters), concepts.MaxLetters)
	}
	return letters, nil
}

// distinct returns the values of a field, in order and without the empty one.
func (m *Machine) distinct(field func(Edge) string) []string {
	set := map[string]bool{}
	for _, e := range m.Edges {
		set[field(e)] = true
	}
	delete(set, "")
	return slices.SortedFunc(maps.Keys(set), formula.CompareNames)
}

// Deterministic says why some word has more than one run, if one has. A machine
// with outputs cannot be determinised.
func (m *Machine) Deterministic() error {
	if len(m.Starts) > 1 {
		return fmt.Errorf("start arrows enter both %.40q and %.40q, so the machine is not deterministic", m.Starts[0], m.Starts[1])
	}
	for _, e := range m.Edges {
		if e.Letter == "" {
			return source.Errorf(e.Line, "the edge reads the empty word, so the machine is not deterministic")
		}
	}
	if e, other := m.choice(func(string) bool { return true }); e != nil {
		return source.Errorf(e.Line, "state %.40q has another edge for %.40q on line %d, so the machine is not deterministic", e.From, e.Letter, other.Line)
	}
	return nil
}

// choice returns two different edges that leave one state on one of some letters.
func (m *Machine) choice(among func(letter string) bool) (later, earlier *Edge) {
	type move struct{ from, letter string }
	moves := map[move]*Edge{}
	for i, e := range m.Edges {
		if !among(e.Letter) {
			continue
		}
		if old := moves[move{e.From, e.Letter}]; old != nil && (old.To != e.To || old.Output != e.Output) {
			return &m.Edges[i], old
		}
		moves[move{e.From, e.Letter}] = &m.Edges[i]
	}
	return nil, nil
}

// emptyWord matches its signs, those that look like them, and their names in TeX, JSON,
// FAdo and OpenFst.
var emptyWord = regexp.MustCompile(`^([εϵɛƐℇ∈𝜀𝜖λΛ𝜆]|\\u03[bB][5bB]|[$<]?[\\@]?(?i:eps|(var)?epsilon|lambda)[$>]?)$`)

// MeansEmpty reports whether a label is a way to write the empty word.
func MeansEmpty(label string) bool { return emptyWord.MatchString(label) }

var standIn = regexp.MustCompile(`^([eE$&#_~^!є€]|None|null|empty)$`)

// RefuseStandIns returns an error if a state has a choice of edges for a sign that
// people type in place of ε. That is how an empty move is used.
func (m *Machine) RefuseStandIns(advice string) error {
	if e, _ := m.choice(standIn.MatchString); e != nil {
		return source.Errorf(e.Line, "state %.40q has several edges for %q, which could be a letter or the empty word: %s", e.From, e.Letter, advice)
	}
	return nil
}

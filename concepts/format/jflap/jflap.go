// Package jflap reads finite automata as JFLAP saves them, up to version 7.
package jflap

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// Read returns the automaton as a minimal [*concepts.DFA].
func Read(text, output string) (concepts.Domain, concepts.Concept, error) {
	root, err := source.XML(text)
	if err != nil {
		return nil, nil, err
	}
	if kind := field(root, "type"); root.Tag != "structure" || kind != "fa" {
		return nil, nil, source.Errorf(root.Line, `the document is a <%.40s> of type %.40q, want a <structure> of type "fa"`, root.Tag, kind)
	}
	if _, err := source.Output(output, 1); err != nil {
		return nil, nil, err
	}
	elements := slices.Concat(root.Children, root.Child("automaton").Children) // old versions have no <automaton>
	m, err := states(elements)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range elements {
		if e.Tag == "transition" {
			if err := addTransition(&m, e); err != nil {
				return nil, nil, err
			}
		}
	}
	characters := func(letter string) []string { return strings.Split(letter, "") }
	if err := m.RefuseCompounds(characters, "read one letter at a time"); err != nil {
		return nil, nil, err
	}
	return m.DFA()
}

func field(e *source.Element, tag string) string { return strings.TrimSpace(e.Child(tag).Text()) }

// states returns a machine with every state as a key of Accepting.
func states(elements []*source.Element) (machine.Machine, error) {
	m := machine.Machine{Accepting: map[string]bool{}}
	for _, e := range elements {
		if e.Tag != "state" {
			continue
		}
		id := e.Attribute("id")
		if _, taken := m.Accepting[id]; taken || id == "" {
			return m, source.Errorf(e.Line, "the state needs an id of its own, but has %.40q", id)
		}
		m.Accepting[id] = e.Child("final").Line > 0
		if e.Child("initial").Line == 0 {
			continue
		}
		if m.Start != "" {
			return m, source.Errorf(e.Line, "states %.40q and %.40q are both initial, so the automaton is not deterministic", m.Start, id)
		}
		m.Start = id
	}
	if m.Start == "" {
		return m, errors.New("no state is marked as initial")
	}
	return m, nil
}

var letterRange = regexp.MustCompile(`^\[.-.\]$`)

func addTransition(m *machine.Machine, e *source.Element) error {
	edge := machine.Edge{From: field(e, "from"), To: field(e, "to"), Line: e.Line}
	for _, id := range []string{edge.From, edge.To} {
		if _, defined := m.Accepting[id]; !defined {
			return source.Errorf(e.Line, "no state has the id %.40q", id)
		}
	}
	read := e.Child("read").Text()
	letters := []string{read}
	if read != "," && read != " " {
		letters = strings.Split(read, ",")
	}
	for _, edge.Letter = range letters {
		if read != " " {
			edge.Letter = strings.TrimSpace(edge.Letter)
		}
		if edge.Letter == "" {
			return source.Errorf(e.Line, "the transition reads the empty word, so the automaton is not deterministic")
		} else if letterRange.MatchString(edge.Letter) {
			return source.Errorf(e.Line, "%q could be one letter or a range: list the letters with commas", edge.Letter)
		} else if len(m.Edges) == source.MaxSize {
			return source.Errorf(e.Line, "there are more than %d transitions", source.MaxSize)
		}
		m.Edges = append(m.Edges, edge)
	}
	return nil
}

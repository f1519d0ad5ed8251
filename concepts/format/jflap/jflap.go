// Package jflap reads finite automata as JFLAP saves them, up to version 7.
package jflap

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// Read returns the minimal [*concepts.DFA] of the automaton's language.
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
	if err := m.RefuseStandIns("leave an empty move's label blank"); err != nil {
		return nil, nil, err
	}
	if !slices.Contains(slices.Collect(maps.Values(m.Accepting)), true) {
		return nil, nil, errors.New("no state is marked as final: mark one or, if no word is to be accepted, add a final state that nothing leads to")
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
		if len(m.Starts) > 0 {
			return m, source.Errorf(e.Line, "states %.40q and %.40q are both initial, but JFLAP has only one", m.Starts[0], id)
		}
		m.Starts = []string{id}
	}
	if len(m.Starts) == 0 {
		return m, errors.New("no state is marked as initial")
	}
	return m, nil
}

func addTransition(m *machine.Machine, e *source.Element) error {
	from, to := field(e, "from"), field(e, "to")
	for _, id := range []string{from, to} {
		if _, defined := m.Accepting[id]; !defined {
			return source.Errorf(e.Line, "no state has the id %.40q", id)
		}
	}
	words, err := reads(e.Child("read").Text())
	if err != nil {
		return source.Errorf(e.Line, "%w", err)
	}
	for _, word := range words {
		// A word is a path, through states whose names no XML file can hold.
		for at := from; ; {
			_, size := utf8.DecodeRuneInString(word)
			edge := machine.Edge{From: at, To: to, Letter: word[:size], Line: e.Line}
			if size < len(word) {
				edge.To = "\x00" + strconv.Itoa(len(m.Edges))
			}
			if err := m.Add(edge); err != nil {
				return err
			}
			if edge.To == to {
				break
			}
			at, word = edge.To, word[size:]
		}
	}
	return nil
}

var (
	letterRange = regexp.MustCompile(`^\[(.)-(.)\]$`)
	// pattern matches what JFLAP reads sign for sign, though its author hardly
	// means that: a+b, a|b, 0/1, a b, a-z, a*, [ab] or 0...9.
	pattern = regexp.MustCompile(`[\pL\pN](\s*[-+|/;]\s*|\s+)[\pL\pN]|[\pL\pN)]\*|\[.+\]|\.\.|…|Σ`)
)

// reads returns the words on any of which a transition is taken. To JFLAP a label
// is a string of characters or a range. The commas are OpenFLAP's, and students'.
func reads(label string) (words []string, err error) {
	if label == "," || label == " " {
		return []string{label}, nil
	}
	items := strings.Split(label, ",")
	for _, item := range items {
		item = strings.TrimSpace(item)
		switch ends := letterRange.FindStringSubmatch(item); {
		case item == "" && len(items) > 1:
			return nil, fmt.Errorf("the list %.40q has a gap: write λ for the empty word, and give a comma a transition of its own", label)
		case machine.MeansEmpty(item):
			words = append(words, "")
		case ends != nil:
			first, last := []rune(ends[1])[0], []rune(ends[2])[0]
			if last < first || len(words)+int(last-first) >= concepts.MaxLetters {
				return nil, fmt.Errorf("%.40q must range over 1 to %d letters", label, concepts.MaxLetters)
			}
			for letter := first; letter <= last; letter++ {
				words = append(words, string(letter))
			}
		case pattern.MatchString(item):
			return nil, fmt.Errorf("%.40q could be a string or a pattern: list its letters with commas, or read one at a time", item)
		default:
			words = append(words, item)
		}
	}
	return words, nil
}

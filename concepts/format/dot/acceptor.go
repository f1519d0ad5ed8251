package dot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// acceptor reads each label as the letters on which its edge is taken.
func (d *drawing) acceptor() (*machine.Machine, error) {
	m := d.machine()
	if d.literal() {
		for _, e := range d.transitions {
			if err := m.Add(e.reading(verbatim(e.label), "")); err != nil {
				return nil, err
			}
		}
		return m, nil
	}
	if err := d.refuseOtherLogics(); err != nil {
		return nil, err
	}
	known := alphabet{}
	var labels []edge // the first edge with each label
	letters := map[string][]string{}
	for _, e := range d.transitions {
		text := shown(e.label)
		if _, seen := letters[text]; seen {
			continue
		}
		items, ok := commaList(text)
		if !ok {
			return nil, doubtful(e.line, text, "is a list with a gap or an open bracket")
		}
		for _, item := range items {
			known[item] = true
		}
		letters[text], labels = items, append(labels, e)
	}
	meaning := newMeaning(known)
	for _, e := range labels {
		var err error
		text := shown(e.label)
		if letters[text], err = meaning.letters(e.line, letters[text]); err != nil {
			return nil, err
		}
	}
	for _, e := range d.transitions {
		for _, letter := range letters[shown(e.label)] {
			if err := m.Add(e.reading(letter, "")); err != nil {
				return nil, err
			}
		}
	}
	if err := refuseWildcards(m, meaning); err != nil {
		return nil, err
	}
	return m, m.RefuseStandIns("write ε for that or, " + ifLiteral)
}

// reading returns the transition that e makes on one letter.
func (e edge) reading(letter, output string) machine.Edge {
	return machine.Edge{From: e.from.name, To: e.to.name, Letter: letter, Output: output, Line: e.line}
}

func doubtful(line int, text, why string) error {
	return source.Errorf(line, "%.40q %s: draw an edge for each letter or, %s", text, why, ifLiteral)
}

var (
	numerals = regexp.MustCompile(`^\d+$`)
	// infinite matches the captions in which Spot gives an acceptance condition.
	infinite = regexp.MustCompile(`\[.*(Büchi|Buchi|Rabin|Streett|parity m).*\]|\b(Inf|Fin)\(`)
)

// refuseOtherLogics recognises the drawings of tools whose labels are conditions
// on several variables, even where they look like letters.
func (d *drawing) refuseOtherLogics() error {
	if infinite.MatchString(shown(d.label)) {
		return source.Errorf(d.label.line, "the caption %v is that of an automaton on infinite words, which is not supported", d.label)
	}
	for _, e := range d.transitions {
		if d.name == "MONA_DFA" && !numerals.MatchString(shown(e.label)) {
			return doubtful(e.line, shown(e.label), "is a condition in a drawing of MONA's")
		}
	}
	return nil
}

var probability = regexp.MustCompile(`(^|[:(\s])[01]?\.\d+\)?$`)

// notLetters are the labels that other kinds of machine, and shorthands, are known by.
var notLetters = []struct {
	*regexp.Regexp
	why string
}{
	{regexp.MustCompile(`[\pL\pN)]\s*(&&?|∧|∨|\|\|)\s*[\pL\pN(!~¬]|^([~¬^]\s*|not )[\pL(]|\S\s*[<>!=]=\s*\S|\w\s+[<>≤≥≠]\s+\w`), "looks like a condition"},
	{regexp.MustCompile(`\S\s*(->|→|;)\s*\S`), "looks like the move of a machine with a stack, a tape or outputs"},
	{regexp.MustCompile(`\S[:\s]\s*\(?0?\.\d+\)?$`), "seems to have a probability"},
	{regexp.MustCompile(`^(\S|\\u\w{4})\s?[-–]\s?(\S|\\u\w{4})$|^\[(\^.+|.*\w-\w.*)\]$|\.\.|…|^\\[dws]$`), "looks like a range"},
	{regexp.MustCompile(`^[\[{]['"].*,|^\[.*, .*\]$|^\S( or |，)\S`), "looks like a list"},
	{regexp.MustCompile(`^(Σ|∑|DEF$|(?i:(any|else|others?|otherwise)$))|^\(?\w\)?\*$|\)\*`), "seems to stand for several letters"},
	{regexp.MustCompile(`^(τ|tau)$`), "could be a letter or a silent step"},
}

var (
	negation = regexp.MustCompile(`^!\s*[\pL("]`)
	class    = regexp.MustCompile(`^\[[\pL\pN]{2,}\]$`)
	greek    = regexp.MustCompile(`^[α-δ]$`)
)

// A meaning says what the items of one drawing's labels stand for.
type meaning struct {
	alphabet
	channels bool // some item is ?x, so that !x is a message and no negation
	greek    bool // some item is α to δ, so that ε and λ may be letters
	numerals int
}

func newMeaning(known alphabet) meaning {
	m := meaning{alphabet: known}
	for item := range known {
		m.channels = m.channels || len(item) > 1 && item[0] == '?'
		m.greek = m.greek || greek.MatchString(item)
		if numerals.MatchString(item) {
			m.numerals++
		}
	}
	return m
}

// letters returns the letters that the items of a label stand for, with "" for the
// empty word.
func (m meaning) letters(line int, items []string) (letters []string, err error) {
	for _, item := range items {
		parts, _ := split(item, "|\n")
		if character(item) {
			parts = []string{item}
		}
		for _, part := range parts {
			if why := m.doubt(part); why != "" {
				return nil, doubtful(line, item, why)
			}
			if machine.MeansEmpty(part) {
				part = ""
			}
			letters = append(letters, part)
		}
		if len(parts) > 1 && !m.covers(parts) {
			return nil, doubtful(line, item, "could be one letter or several")
		}
	}
	return letters, nil
}

// doubt says why text may not be one letter, if it may not.
func (m meaning) doubt(text string) string {
	for _, kind := range notLetters {
		if kind.MatchString(text) {
			return kind.why
		}
	}
	separators := " /"
	if strings.HasPrefix(text, "{") {
		separators = "{, }"
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	summands := strings.Split(strings.ReplaceAll(text, " ", ""), "+")
	switch {
	case negation.MatchString(text) && !m.channels:
		return "looks like a condition"
	case machine.MeansEmpty(text) && m.greek:
		return "could be a letter or the empty word"
	case class.MatchString(text) && strings.ContainsFunc(text[1:len(text)-1], func(r rune) bool { return m.alphabet[string(r)] }):
		return "looks like a choice of letters"
	case m.bracketed(text):
		return "could be one letter or a choice of letters"
	case m.covers(words) && !strings.ContainsAny(text, "(["):
		return fmt.Sprintf("could be one letter, or the letters %s", source.List(words))
	case alphabet(nil).covers(summands): // FIN+ACK is a letter, even beside FIN and ACK
		return fmt.Sprintf("could be one letter, or the letters %s", source.List(summands))
	}
	return ""
}

// bracketed reports whether text is such as (a, b) or (a|b), with a part that also stands on
// its own. Where none does, it is a tuple: one letter of a machine with several tracks.
func (m meaning) bracketed(text string) bool {
	inner, opens := strings.CutPrefix(text, "(")
	inner, closes := strings.CutSuffix(inner, ")")
	parts, _ := split(inner, ",|+")
	return opens && closes && len(parts) > 1 && slices.ContainsFunc(parts, func(part string) bool { return m.alphabet[part] })
}

// refuseWildcards returns an error for a sign that often means any letter, if it is
// used as that would be: on a loop, and never beside another edge.
func refuseWildcards(m *machine.Machine, labels meaning) error {
	wildcards := []string{"*", ".", "?", "_", "-", "X", "⊤", "true", "True", "TRUE"}
	if labels.numerals == 1 {
		wildcards = append(wildcards, "1") // Spot's true
	}
	degree := map[string]int{}
	for _, e := range m.Edges {
		degree[e.From]++
	}
	for _, sign := range wildcards {
		if !labels.alphabet[sign] || len(labels.alphabet) == 1 {
			continue
		}
		loop := slices.IndexFunc(m.Edges, func(e machine.Edge) bool { return e.Letter == sign && e.From == e.To })
		beside := slices.ContainsFunc(m.Edges, func(e machine.Edge) bool { return e.Letter == sign && degree[e.From] > 1 })
		if loop >= 0 && !beside {
			return doubtful(m.Edges[loop].Line, sign, "could be a letter or stand for any")
		}
	}
	return nil
}

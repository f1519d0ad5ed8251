package dot

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/fallible/fallible/concepts"
)

// Encode draws c as a complete automaton, with an edge for each state and letter.
func Encode(d concepts.Words, c concepts.Concept) []byte {
	dfa := concepts.Automaton(c, len(d.Letters))
	text := fmt.Appendf(nil, "digraph {\n  class=%q;\n  rankdir=LR;\n  __start0 [label=\"\", shape=none];\n", literalClass)
	for q := range dfa.Len() {
		shape := "circle"
		if dfa.State(q).Accepting {
			shape = "doublecircle"
		}
		text = fmt.Appendf(text, "  s%d [label=s%[1]d, shape=%s];\n", q, shape) // AALpy finds a state by its label
	}
	text = append(text, "  __start0 -> s0;\n"...)
	labels := make([]string, len(d.Letters))
	for a, letter := range d.Letters {
		labels[a] = label(letter)
	}
	for q := range dfa.Len() {
		for a, to := range dfa.State(q).Next {
			text = fmt.Appendf(text, "  s%d -> s%d [label=%s];\n", q, to, labels[a])
		}
	}
	return append(text, "}\n"...)
}

// label quotes a letter. DOT has no way to quote a lone backslash before a
// quotation mark or a line's end, so such a letter is written in HTML.
func label(letter string) string {
	text := `"` + strings.ReplaceAll(letter, `"`, `\"`) + `"`
	s := scanner{rest: text}
	if s.quoted() == letter && s.rest == "" && !strings.Contains(letter, "\r") {
		return text
	}
	entities := []byte{'<'}
	for _, r := range letter {
		if unicode.IsSpace(r) || strings.ContainsRune(`<>&"\`, r) {
			entities = fmt.Appendf(entities, "&#%d;", r)
		} else {
			entities = append(entities, string(r)...)
		}
	}
	return string(entities) + ">"
}

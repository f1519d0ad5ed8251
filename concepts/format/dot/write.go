package dot

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/fallible/fallible/concepts"
)

// Encode draws c as a complete machine, with an edge for each state and letter.
func Encode(d concepts.Words, c concepts.Concept) []byte {
	m := concepts.Automaton(c, len(d.Letters))
	text := fmt.Appendf(nil, "digraph {\n  class=%q;\n  rankdir=LR;\n  __start0 [label=\"\", shape=none];\n", d.Kind.Class())
	for q := range m.Len() {
		name, shape := "s"+strconv.Itoa(q), "circle" // AALpy finds a state by its label
		if m.State(q).Accepting {
			shape = "doublecircle"
		} else if d.Kind == concepts.Moore {
			name, shape = twoLabels(name, "|", m.Output(q).String()), "box"
		}
		text = fmt.Appendf(text, "  s%d [label=%s, shape=%s];\n", q, name, shape)
	}
	text = append(text, "  __start0 -> s0;\n"...)
	labels := make([]string, len(d.Letters))
	for a, letter := range d.Letters {
		labels[a] = label(letter)
	}
	for q := range m.Len() {
		for a, letter := range d.Letters {
			to, output := m.Step(q, a)
			if d.Kind == concepts.Mealy {
				labels[a] = twoLabels(letter, "/", output.String())
			}
			text = fmt.Appendf(text, "  s%d -> s%d [label=%s];\n", q, to, labels[a])
		}
	}
	return append(text, "}\n"...)
}

// label quotes a letter, or failing that writes it in HTML.
func label(letter string) string {
	if text, ok := quote(letter); ok {
		return text
	}
	return "<" + entities(letter) + ">"
}

// twoLabels is the inverse of [halves].
func twoLabels(first, separator, second string) string {
	if text, ok := quote(first + separator + second); ok && !strings.Contains(first, separator) {
		return text
	}
	return "<" + entities(first) + "<br />" + entities(second) + ">"
}

// quote fails on a lone backslash before a quotation mark or a line's end, which
// DOT has no way to quote.
func quote(name string) (text string, ok bool) {
	text = `"` + strings.ReplaceAll(name, `"`, `\"`) + `"`
	s := scanner{rest: text}
	return text, s.quoted() == name && s.rest == "" && !strings.Contains(name, "\r")
}

func entities(name string) string {
	var text []byte
	for _, r := range name {
		if unicode.IsSpace(r) || strings.ContainsRune(`<>&"\`, r) {
			text = fmt.Appendf(text, "&#%d;", r)
		} else {
			text = append(text, string(r)...)
		}
	}
	return string(text)
}

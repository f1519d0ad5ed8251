// Package dot reads automata and Mealy machines in Graphviz's DOT, and writes automata.
package dot

import (
	"errors"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// literalClass is the class of a graph whose every label is exactly one letter,
// whatever else it may look like.
const literalClass = "dfa"

// Read returns a minimal [*concepts.DFA]. For a Mealy machine, its language is
// the words whose last output is the given one.
func Read(text, output string) (concepts.Domain, concepts.Concept, error) {
	g, err := parse(text)
	if err != nil {
		return nil, nil, err
	}
	start, edges, err := g.transitions()
	if err != nil {
		return nil, nil, err
	}
	m := machine.Machine{Start: start.name, Accepting: map[string]bool{}}
	for _, e := range append(slices.Clip(edges), edge{to: start}) {
		if e.to.accepting() {
			m.Accepting[e.to.name] = true
		}
	}
	if _, err := source.Output(output, 1); !g.literal() && len(edges) > 0 {
		paired := !slices.ContainsFunc(edges, func(e edge) bool { return !isMealy(e.label) })
		if paired && (output != "" || len(m.Accepting) == 0) || err != nil {
			return mealy(m, edges, output)
		}
	} else if err != nil {
		return nil, nil, err
	}
	for _, e := range edges {
		m.Edges = append(m.Edges, machine.Edge{From: e.from.name, To: e.to.name, Letter: plain(e.label), Line: e.line})
	}
	if !g.literal() {
		if err := refuseDoubtful(m, start); err != nil {
			return nil, nil, err
		}
	}
	return m.DFA()
}

func (g *graph) literal() bool { return g.class.text == literalClass }

func (g *graph) labelled(e edge) bool {
	return strings.TrimSpace(plain(e.label)) != "" || g.literal() && plain(e.label) != ""
}

func (a *attributes) invisible() bool { return strings.Contains(a.style.text, "invis") }

func (n *node) accepting() bool { return n.shape.text == "doublecircle" || n.peripheries.text == "2" }

// dummy reports whether n is named or drawn as the tail of the start arrow is.
func (n *node) dummy() bool {
	return strings.HasPrefix(n.name, "__start") || n.name == "null" || n.name == "fake" ||
		n.invisible() || slices.Contains([]string{"none", "point", "plain", "plaintext"}, n.shape.text)
}

// transitions parts the start arrow from the other edges. It leaves a node that
// nothing enters, and that is a dummy or gives it no label.
func (g *graph) transitions() (start *node, edges []edge, err error) {
	drawn := slices.DeleteFunc(g.edges, func(e edge) bool { return e.invisible() && !g.labelled(e) })
	entered := map[*node]bool{}
	for _, e := range drawn {
		entered[e.to] = true
	}
	labels := map[[2]*node]string{}
	for _, e := range drawn {
		if g.strict {
			if label, seen := labels[[2]*node{e.from, e.to}]; seen && label != e.label.text {
				return nil, nil, source.Errorf(e.line, "a strict graph merges this edge with an earlier one: remove the word strict")
			}
			labels[[2]*node{e.from, e.to}] = e.label.text
		}
		switch starts := !entered[e.from] && (e.from.dummy() || !g.labelled(e)); {
		case starts && start != nil && start != e.to:
			return nil, nil, source.Errorf(e.line, "start arrows enter both %.40q and %.40q, so the automaton is not deterministic", start.name, e.to.name)
		case starts:
			start = e.to
		case !g.labelled(e):
			return nil, nil, source.Errorf(e.line, "the edge from %.40q to %.40q has no label", e.from.name, e.to.name)
		default:
			edges = append(edges, e)
		}
	}
	if start == nil {
		return nil, nil, errors.New(`there is no start state: add an edge such as "__start0 -> s0"`)
	}
	return start, edges, nil
}

var (
	tag       = regexp.MustCompile(`<[^>]*>`)
	lineBreak = regexp.MustCompile(`(?i)<br\b[^>]*>`)
	listSign  = regexp.MustCompile(`\s*(,|\||\n|\\[nlr])\s*`)
)

// plain returns the text of a label, without any HTML.
func plain(label token) string {
	if label.kind == markup {
		return unmark(lineBreak.ReplaceAllString(label.text, "\n"))
	}
	return label.text
}

func unmark(text string) string {
	return html.UnescapeString(strings.TrimSpace(tag.ReplaceAllString(text, "")))
}

// refuseDoubtful returns an error if the drawing may mean something else than a
// DFA with one letter in each label.
func refuseDoubtful(m machine.Machine, start *node) error {
	if len(m.Accepting) == 0 && strings.HasSuffix(start.shape.text, "record") {
		return source.Errorf(start.shape.line, "no state is a doublecircle, and Moore machines are not supported")
	}
	const advice = `if each label is one letter, add class="` + literalClass + `" to the graph`
	spellings := map[string]string{}
	for _, e := range m.Edges {
		trimmed := strings.TrimSpace(e.Letter)
		if slices.Contains([]string{"ε", "ϵ", "ɛ", "λ", "&epsilon;", "&lambda;", "&#949;"}, trimmed) {
			return source.Errorf(e.Line, "%q looks like the empty word, which a DFA cannot read; %s", e.Letter, advice)
		} else if other, seen := spellings[trimmed]; seen && other != e.Letter {
			return source.Errorf(e.Line, "%.40q and %.40q could be one letter or two; %s", other, e.Letter, advice)
		}
		spellings[trimmed] = e.Letter
	}
	return m.RefuseCompounds(splitList, "draw an edge for each letter or, "+advice)
}

// splitList returns the items of a label that may be a list.
func splitList(label string) []string {
	if !strings.ContainsAny(label, ",|\n\\") {
		return nil
	}
	return listSign.Split(label, -1)
}

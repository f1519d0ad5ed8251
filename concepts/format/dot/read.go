// Package dot reads and writes automata, Mealy machines and Moore machines in Graphviz's DOT.
//
// DOT describes pictures, and each tool has its own way to draw an automaton. A
// file is read in three steps: parse.go gives the graph as Graphviz sees it,
// drawing.go finds its start and its transitions, and acceptor.go, mealy.go or
// moore.go says what their labels mean. What could mean two things is refused.
package dot

import (
	"errors"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// literalClass is the class of a graph that is an acceptor and whose every label is
// exactly one letter, whatever else it may look like. The classes "mealy" and "moore"
// say the same of those machines: an edge has one input, and all text is as it stands.
const literalClass = "dfa"

// ifLiteral ends a refusal that the class would settle.
const ifLiteral = `if each label is one letter, add class="` + literalClass + `" to the graph`

// Read returns a minimal [*concepts.Machine]. If an output is given, a Mealy or Moore
// machine becomes the DFA of the words whose last output that is.
func Read(text, output string) (concepts.Domain, concepts.Concept, error) {
	g, err := parse(text)
	if err != nil {
		return nil, nil, err
	}
	if g.class.text == diagramClass {
		return nil, nil, errors.New("this is a drawing of a decision diagram: to read a function back, write it as .aig or .txt")
	}
	d, err := g.drawing()
	if err != nil {
		return nil, nil, err
	}
	accepts := slices.ContainsFunc(d.states, (*node).accepting)
	switch {
	case d.is(concepts.Acceptor):
	case d.is(concepts.Mealy):
		return d.readMealy(output)
	case d.is(concepts.Moore):
		return d.readMoore(output)
	case d.isMealy() && accepts && output == "":
		return nil, nil, errors.New(`every label is input/output, yet some states accept: for a Mealy machine, add class="mealy" to the graph or set output; ` + ifLiteral)
	case d.isMealy() && d.speaking() == len(d.states) && output == "":
		return nil, nil, errors.New(`both the edges and the states seem to have outputs: add class="mealy" or class="moore" to the graph`)
	case d.isMealy():
		return d.readMealy(output)
	case !accepts && d.speaking() > 0:
		return d.readMoore(output)
	case !accepts:
		return nil, nil, d.whyNoAcceptor()
	}
	if _, err := source.Output(output, 1); err != nil {
		return nil, nil, err
	}
	m, err := d.acceptor()
	if err != nil {
		return nil, nil, err
	}
	return m.DFA()
}

func (g *graph) literal() bool {
	return g.is(concepts.Acceptor) || g.is(concepts.Mealy) || g.is(concepts.Moore)
}

// is reports whether the graph's class says that it is that kind of machine.
func (g *graph) is(kind concepts.Kind) bool { return g.class.text == string(kind.Class()) }

// whyNoAcceptor explains the refusal of a graph in which no state accepts. Hardly
// anyone draws the empty language, so it is most likely something else.
func (d *drawing) whyNoAcceptor() error {
	for _, e := range d.transitions {
		if probability.MatchString(shown(e.label)) {
			return source.Errorf(e.line, "no state accepts, and %v has a probability: Markov models are not supported", e.label)
		} else if !paired(e.label) && paired(d.transitions[0].label) {
			return source.Errorf(e.line, "no state accepts, and the label %v is not input/output, as in a Mealy machine", e.label)
		}
	}
	return errors.New(`no state accepts: give those that do shape=doublecircle or, if the language is empty, add class="` + literalClass + `" to the graph`)
}

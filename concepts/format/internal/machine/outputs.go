package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// WithOutputs returns the minimal Mealy or Moore machine or, if an output is
// given, the minimal DFA of the words whose last output that is.
func (m *Machine) WithOutputs(kind concepts.Kind, output string) (concepts.Domain, concepts.Concept, error) {
	if err := m.Deterministic(); err != nil {
		return nil, nil, err
	}
	switch {
	case output == "":
		return m.whole(kind)
	case kind == concepts.Moore:
		return m.statesThatSay(output)
	}
	return m.edgesThatSay(output)
}

// whole numbers the states as it reaches them. A missing edge is refused: a DFA
// rejects there, but nothing says what a machine would put out.
func (m *Machine) whole(kind concepts.Kind) (concepts.Domain, concepts.Concept, error) {
	letters, err := m.Letters()
	if err != nil {
		return nil, nil, err
	}
	leaving := map[string][]*Edge{}
	for i, e := range m.Edges {
		leaving[e.From] = append(leaving[e.From], &m.Edges[i])
	}
	edges := map[string]*Edge{} // of one state, by letter
	names, number := []string{m.Starts[0]}, map[string]int32{m.Starts[0]: 0}
	var states []concepts.State
	for q := 0; q < len(names); q++ {
		next, outputs := make([]int32, len(letters)), make([]concepts.Answer, len(letters))
		clear(edges)
		for _, e := range leaving[names[q]] {
			edges[e.Letter] = e
		}
		for a, letter := range letters {
			e, ok := edges[letter]
			if !ok {
				return nil, nil, fmt.Errorf("state %.40q has no edge for %.40q, and a %v needs one: draw it, or set output to learn the words that end in one output", names[q], letter, kind)
			}
			if _, seen := number[e.To]; !seen {
				number[e.To] = int32(len(names))
				names = append(names, e.To)
			}
			next[a], outputs[a] = number[e.To], concepts.Output(e.Output)
		}
		if kind == concepts.Moore {
			outputs = []concepts.Answer{concepts.Output(m.Outputs[names[q]])}
		}
		states = append(states, kind.State(next, outputs...))
	}
	whole, err := concepts.NewMachine(kind, states)
	if err != nil {
		return nil, nil, err
	}
	return concepts.Words{Letters: letters, Kind: kind}, whole.Minimal(), nil
}

func (m *Machine) statesThatSay(output string) (concepts.Domain, concepts.Concept, error) {
	if outputs := slices.Compact(slices.Sorted(maps.Values(m.Outputs))); !slices.Contains(outputs, output) {
		return nil, nil, fmt.Errorf("no state has the output %.40q: set output to one of %s", output, source.List(outputs))
	}
	language := Machine{Starts: m.Starts, Accepting: map[string]bool{}, Edges: m.Edges}
	for state, said := range m.Outputs {
		language.Accepting[state] = said == output
	}
	return language.DFA()
}

func (m *Machine) edgesThatSay(output string) (concepts.Domain, concepts.Concept, error) {
	if outputs := m.distinct(func(e Edge) string { return e.Output }); !slices.Contains(outputs, output) {
		return nil, nil, fmt.Errorf("no edge has the output %.40q: set output to one of %s", output, source.List(outputs))
	}
	// Each edge with that output may also end the word, in a state of its own.
	const said = "\x00said"
	language := Machine{Starts: m.Starts, Accepting: map[string]bool{said: true}, Edges: slices.Clip(m.Edges)}
	for _, e := range m.Edges {
		if e.Output == output {
			language.Edges = append(language.Edges, Edge{From: e.From, To: said, Letter: e.Letter})
		}
	}
	return language.DFA()
}

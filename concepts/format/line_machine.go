package format

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
)

// A table is a machine in JSON. An element of Outputs is what one state has.
type table[T any] struct {
	Next      [][]int32 `json:"next"`
	Accepting []int     `json:"accepting,omitzero"`
	Outputs   []T       `json:"outputs,omitzero"`
}

func machineLine(m *concepts.Machine) string {
	var t table[any]
	if m.Kind() == concepts.Acceptor {
		t.Accepting = []int{}
	}
	for q := range m.Len() {
		s := m.State(q)
		t.Next = append(t.Next, s.Next)
		switch {
		case m.Kind() == concepts.Mealy:
			texts := make([]string, len(s.Outputs))
			for a, output := range s.Outputs {
				texts[a] = output.String()
			}
			t.Outputs = append(t.Outputs, texts)
		case m.Kind() == concepts.Moore:
			t.Outputs = append(t.Outputs, s.Output.String())
		case s.Accepting:
			t.Accepting = append(t.Accepting, q)
		}
	}
	text, _ := json.Marshal(t) // numbers and strings cannot fail
	return string(text)
}

func parseMachine(d concepts.Words, text string) (concepts.Concept, error) {
	var states []concepts.State
	var err error
	switch {
	case d.Kind == concepts.Mealy:
		const want = `a Mealy machine such as {"next":[[1,0],[0,1]],"outputs":[["x","y"],["y","y"]]}`
		states, err = parseTable(d, text, want, func(s *concepts.State, texts []string) {
			for _, text := range texts {
				s.Outputs = append(s.Outputs, concepts.Output(text))
			}
		})
	case d.Kind == concepts.Moore:
		const want = `a Moore machine such as {"next":[[1,0],[0,1]],"outputs":["off","on"]}`
		states, err = parseTable(d, text, want, func(s *concepts.State, text string) { s.Output = concepts.Output(text) })
	case text == "0" || text == "1":
		return concepts.Const(text == "1"), nil
	default:
		const want = `0, 1 or an automaton such as {"next":[[1,0],[0,1]],"accepting":[1]}`
		states, err = parseTable[any](d, text, want, nil)
	}
	if err != nil {
		return nil, err
	}
	return concept(concepts.NewMachine(d.Kind, states))
}

// parseTable returns the states of a table. It hands each one's outputs to put.
func parseTable[T any](d concepts.Words, text, want string, put func(*concepts.State, T)) ([]concepts.State, error) {
	var t table[T]
	err := json.Unmarshal([]byte(text), &t)
	acceptor := d.Kind == concepts.Acceptor
	if err == nil && (t.Next == nil || acceptor && t.Accepting == nil || !acceptor && t.Outputs == nil) {
		err = errors.New("a key is missing")
	}
	if err != nil {
		return nil, fmt.Errorf("want %s: %w", want, err)
	}
	if !acceptor && len(t.Outputs) != len(t.Next) {
		return nil, fmt.Errorf("there are %d states, and outputs for %d", len(t.Next), len(t.Outputs))
	}
	states := make([]concepts.State, len(t.Next))
	for q, next := range t.Next {
		if len(next) != len(d.Letters) {
			return nil, fmt.Errorf("state %d has %d successors, want one for each of the %d letters", q, len(next), len(d.Letters))
		}
		states[q].Next = next
		if !acceptor {
			put(&states[q], t.Outputs[q])
		}
	}
	for _, q := range t.Accepting {
		if q < 0 || q >= len(states) {
			return nil, fmt.Errorf("state %d is accepting, but there are %d states, counted from 0", q, len(states))
		}
		states[q].Accepting = true
	}
	return states, nil
}

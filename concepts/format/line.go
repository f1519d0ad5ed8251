package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
	"github.com/fallible/fallible/concepts/formula"
)

// Line returns c on one line, which [ParseLine] reads back.
//
//   - Over assignments it is a formula: x1&x2 | !x3.
//   - Over words it is 0, 1 or an automaton that starts in state 0, with each
//     state's successors in the alphabet's order: {"next":[[1,0],[0,1]],"accepting":[1]}.
//   - Over addresses it is the address bits, 011, or with several columns the rows
//     of the matrix and the column of the true data point, from 1: 01/11/00.2.
func Line(domain concepts.Domain, c concepts.Concept) string {
	switch d := domain.(type) {
	case concepts.Assignments:
		return formula.Format(d, c)
	case concepts.Words:
		return automatonLine(concepts.Automaton(c, len(d.Letters)))
	}
	return addressLine(domain.(concepts.Addresses), c.(*concepts.Address))
}

// ParseLine reads a concept over the domain, written as by [Line].
func ParseLine(domain concepts.Domain, text string) (concepts.Concept, error) {
	switch d := domain.(type) {
	case concepts.Assignments:
		return formula.ParseIn(d, text)
	case concepts.Words:
		return parseAutomaton(d, strings.TrimSpace(text))
	}
	return parseAddress(domain.(concepts.Addresses), strings.TrimSpace(text))
}

type automaton struct {
	Next      [][]int32 `json:"next"`
	Accepting []int     `json:"accepting"`
}

func automatonLine(d *concepts.DFA) string {
	a := automaton{Accepting: []int{}}
	for q := range d.Len() {
		if a.Next = append(a.Next, d.State(q).Next); d.State(q).Accepting {
			a.Accepting = append(a.Accepting, q)
		}
	}
	text, _ := json.Marshal(a) // numbers cannot fail
	return string(text)
}

func parseAutomaton(d concepts.Words, text string) (concepts.Concept, error) {
	if text == "0" || text == "1" {
		return concepts.Const(text == "1"), nil
	}
	var a automaton
	err := json.Unmarshal([]byte(text), &a)
	if err == nil && (a.Next == nil || a.Accepting == nil) {
		err = errors.New("a key is missing")
	}
	if err != nil {
		return nil, fmt.Errorf(`want 0, 1 or an automaton such as {"next":[[1,0],[0,1]],"accepting":[1]}: %w`, err)
	}
	states := make([]concepts.State, len(a.Next))
	for q, next := range a.Next {
		if states[q].Next = next; len(next) != len(d.Letters) {
			return nil, fmt.Errorf("state %d has %d successors, want one for each of the %d letters", q, len(next), len(d.Letters))
		}
	}
	for _, q := range a.Accepting {
		if q < 0 || q >= len(states) {
			return nil, fmt.Errorf("state %d is accepting, but there are %d states, counted from 0", q, len(states))
		}
		states[q].Accepting = true
	}
	return concept(concepts.NewDFA(states))
}

// concept keeps a nil pointer from becoming a Concept that is not nil.
func concept(c concepts.Concept, err error) (concepts.Concept, error) {
	if err != nil {
		return nil, err
	}
	return c, nil
}

func addressLine(d concepts.Addresses, a *concepts.Address) string {
	if d.Columns == 1 {
		return a.Matrix()
	}
	rows := make([]string, d.Bits)
	for i := range rows {
		rows[i] = a.Matrix()[i*d.Columns:][:d.Columns]
	}
	return strings.Join(rows, "/") + "." + strconv.Itoa(a.Column()+1)
}

func parseAddress(d concepts.Addresses, text string) (concepts.Concept, error) {
	matrix, written, dotted := strings.Cut(text, ".")
	if !dotted && d.Columns == 1 {
		written = "1"
	}
	column, err := source.Number("the column after the dot", written, 1, d.Columns)
	if err != nil {
		return nil, err
	}
	rows := strings.Split(matrix, "/")
	for i, row := range rows {
		if len(rows) > 1 && len(row) != d.Columns {
			return nil, fmt.Errorf("row %d has %d bits, want %d", i+1, len(row), d.Columns)
		}
	}
	return concept(concepts.NewAddress(d, strings.Join(rows, ""), column-1))
}

package format

import (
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
//     In place of "accepting", a Moore machine has "outputs":["off","on"] by state, and
//     a Mealy machine "outputs":[["x","y"],["y","y"]] by state and letter.
//   - Over addresses it is the address bits, 011, or with several columns the rows
//     of the matrix and the column of the true data point, from 1: 01/11/00.2.
func Line(domain concepts.Domain, c concepts.Concept) string {
	switch d := domain.(type) {
	case concepts.Assignments:
		return formula.Format(d, c)
	case concepts.Words:
		return machineLine(concepts.Automaton(c, len(d.Letters)))
	case concepts.Addresses:
		return addressLine(d, c.(*concepts.Address))
	}
	panic("format: no domain")
}

// ParseLine reads a concept over the domain, written as by [Line].
func ParseLine(domain concepts.Domain, text string) (concepts.Concept, error) {
	switch d := domain.(type) {
	case concepts.Assignments:
		return formula.ParseIn(d, text)
	case concepts.Words:
		return parseMachine(d, strings.TrimSpace(text))
	case concepts.Addresses:
		return parseAddress(d, strings.TrimSpace(text))
	}
	panic("format: no domain")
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

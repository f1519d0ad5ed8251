// Package pla reads and writes Espresso's PLA files.
package pla

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// maxOutputs bounds .o, so that a header cannot claim an endless row.
const maxOutputs = 1 << 16

// Read returns the ON-set of one output, with don't-cares as 0. That is a
// [*concepts.DNF] or, if the file lists only what is not ON, a [*concepts.CNF].
func Read(text, output string) (f source.Function, err error) {
	t := table{kind: "fd", escaped: strings.HasPrefix(text, "# "+source.Escaped)}
	for number, line := range source.Lines(text) {
		if signs, ok := strings.CutPrefix(line, phaseComment); ok && !t.ended {
			t.phase = phase{signs: strings.TrimSpace(signs), line: number}
		}
		line, _, _ = strings.Cut(line, "#")
		if err := t.read(number, line); err != nil {
			return f, source.Errorf(number, "%w", err)
		}
	}
	if err := t.complete(); err != nil {
		return f, err
	}
	k, err := source.Output(output, t.outputs.count, t.outputs.names...)
	if err != nil {
		return f, err
	}
	d := concepts.Variables(t.inputs.count)
	if t.inputs.names != nil {
		d = source.Variables(t.inputs.names)
	}
	c, err := t.function(k)
	return source.Function{Domain: d, Concept: c, Output: source.Chosen(k, t.outputs.count, t.outputs.names...)}, err
}

// A plane is the input or the output columns.
type plane struct {
	count int
	names []string
	line  int // of the names, or 0
}

// phaseComment starts the line on which Espresso says that it has minimised the
// complements of some outputs. The directive .phase only asks it to.
const phaseComment = "#.phase"

type phase struct {
	signs   string // for each output, 0 if the rows give its complement
	line    int
	genuine bool // it stands where Espresso puts it: before .p, and before any row
}

// A table is a PLA as far as it has been read.
type table struct {
	inputs, outputs plane
	kind            string
	escaped, ended  bool
	promised        int    // rows, by .p
	cells           []byte // row after row
	rowLine         int    // where the last row starts
	phase           phase
	naming          *plane // whose names the next line may continue
}

const cellSigns = "01-~234"

func separates(r rune) bool { return r == '|' || unicode.IsSpace(r) }

func notOfRow(r rune) bool { return !separates(r) && !strings.ContainsRune(cellSigns, r) }

func (t *table) width() int { return t.inputs.count + t.outputs.count }

func (t *table) read(number int, line string) error {
	switch p := t.naming; {
	case line == "":
		return nil
	case t.ended && (line[0] == '.' || !strings.ContainsFunc(line, notOfRow)):
		return errors.New("the table goes on after .e")
	case t.ended:
		return nil
	case line[0] == '.':
		return t.directive(number, strings.Fields(line))
	case t.width() == 0 && (strings.ContainsFunc(line, notOfRow) || !strings.ContainsAny(line, "01")):
		return nil // a title, which Espresso passes over too
	case p != nil && len(p.names) < p.count && strings.ContainsFunc(line, notOfRow):
		return t.name(strings.Fields(line))
	}
	return t.row(number, line)
}

func (t *table) directive(number int, words []string) (err error) {
	t.naming = nil
	key, value := words[0], strings.Join(words[1:], " ")
	switch {
	case key == ".i" && t.inputs.count == 0:
		t.inputs.count, err = source.Number(key, value, 1, concepts.MaxVariables)
	case key == ".o" && t.outputs.count == 0:
		t.outputs.count, err = source.Number(key, value, 1, maxOutputs)
	case key == ".ilb" && t.inputs.line == 0:
		t.naming, t.inputs.line = &t.inputs, number
		err = t.name(words[1:])
	case key == ".ob" && t.outputs.line == 0:
		t.naming, t.outputs.line = &t.outputs, number
		err = t.name(words[1:])
	case key == ".i", key == ".o", key == ".ilb", key == ".ob":
		err = fmt.Errorf("%s is given twice", key)
	case key == ".p":
		t.promised, err = source.Number(key, value, 0, source.MaxBytes)
		t.phase.genuine = len(t.cells) == 0
	case key == ".type":
		t.kind = value
		if !slices.Contains([]string{"f", "r", "fd", "fr", "dr", "fdr"}, value) {
			err = fmt.Errorf(".type is %.40q, want f, r, fd, fr, dr or fdr", value)
		}
	case key == ".e", key == ".end":
		t.ended = true
	case key == ".phase", key == ".pair", key == ".model": // these leave the function as it is
	default:
		err = fmt.Errorf("%.40q is not supported: only two-valued tables are", key)
	}
	return err
}

func (t *table) name(words []string) error {
	for _, word := range words {
		name, err := source.Name(word, t.escaped)
		if err != nil {
			return err
		}
		t.naming.names = append(t.naming.names, name)
	}
	return nil
}

// row reads a row or a piece of one. A row must end where a line does, or one of
// the wrong width would shift all the others.
func (t *table) row(number int, line string) error {
	if t.inputs.count == 0 || t.outputs.count == 0 {
		return fmt.Errorf("found %.40q, want .i and .o first", line)
	}
	column := len(t.cells) % t.width()
	if column == 0 {
		t.rowLine = number
	}
	for _, r := range line {
		switch {
		case separates(r):
			continue
		case column == t.width():
			return t.wrongWidth()
		case column < t.inputs.count && !strings.ContainsRune("01-24", r):
			return fmt.Errorf("input %d is %q, want 0, 1 or -", column+1, r)
		case notOfRow(r):
			return fmt.Errorf("output %d is %q, want 0, 1, - or ~", column-t.inputs.count, r)
		}
		t.cells = append(t.cells, "01-~-~1"[strings.IndexRune(cellSigns, r)])
		column++
	}
	return nil
}

func (t *table) wrongWidth() error {
	return fmt.Errorf("the row that starts on line %d does not have the %d+%d columns of .i and .o", t.rowLine, t.inputs.count, t.outputs.count)
}

func (t *table) complete() error {
	if t.inputs.count == 0 || t.outputs.count == 0 {
		return errors.New(".i or .o is missing")
	}
	for _, p := range []plane{t.inputs, t.outputs} {
		if p.line > 0 && len(p.names) != p.count {
			return source.Errorf(p.line, "there are %d names for %d columns", len(p.names), p.count)
		}
	}
	if len(t.cells)%t.width() != 0 {
		return t.wrongWidth()
	}
	if p := t.phase; strings.Contains(p.signs, "0") && (!p.genuine || len(p.signs) != t.outputs.count || strings.Trim(p.signs, "01") != "") {
		return source.Errorf(p.line, "%s could say that outputs are inverted, or be a comment: "+
			"put it before .p with a 0 or 1 for each output, or remove it", phaseComment)
	}
	if rows := len(t.cells) / t.width(); rows < t.promised && !t.ended {
		return source.Errorf(cmp.Or(t.rowLine, 1), "the file is cut short after %d of the %d rows of .p", rows, t.promised)
	}
	return nil
}

// rows returns the inputs of the rows that give an output one of the marks.
func (t *table) rows(output int, marks string) (cubes []cube) {
	for row := range slices.Chunk(t.cells, t.width()) {
		if strings.IndexByte(marks, row[t.inputs.count+output]) >= 0 {
			cubes = append(cubes, row[:t.inputs.count])
		}
	}
	return cubes
}

func (t *table) function(output int) (concepts.Concept, error) {
	// The type says which of the sets are listed: f for ON, d for don't care, r for OFF.
	on, off := "1", "0"
	listsOn, listsOff := strings.Contains(t.kind, "f"), strings.Contains(t.kind, "r")
	if len(t.cells)/t.width() > source.MaxSize {
		return nil, fmt.Errorf("there are more than %d rows", source.MaxSize)
	}
	if listsOn && listsOff {
		if err := refuseOverlap(t.rows(output, on), t.rows(output, off)); err != nil {
			return nil, err
		}
	}
	if strings.Contains(t.phase.signs, "0") && t.phase.signs[output] == '0' {
		on, off, listsOn = off, on, listsOff
	}
	marks := on
	if !listsOn {
		marks = off
		if strings.Contains(t.kind, "d") {
			marks += "-"
		}
	}
	var terms source.Terms
	var literals []concepts.Literal
	for _, row := range t.rows(output, marks) {
		literals = literals[:0]
		for v, cell := range row {
			if cell != '-' {
				literals = append(literals, concepts.Lit(v, cell == '1'))
			}
		}
		if err := terms.Add(literals); err != nil {
			return nil, err
		}
	}
	if listsOn {
		return terms.DNF(), nil
	}
	return concepts.Excluding(terms.DNF()), nil
}

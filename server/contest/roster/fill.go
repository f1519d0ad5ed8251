package roster

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"
)

// A Grade is what one person has earned.
type Grade struct {
	Member
	Value float64
	// Absent says that no work of the person's has been graded.
	Absent bool
}

// Fill writes grades, to two decimals, into one column of a course system's export,
// and changes no other byte. The notes name each person who is absent or finds no row,
// and each row that keeps what it had.
func Fill(data []byte, options Options, heading string, grades []Grade) (filled []byte, notes []string, err error) {
	t, err := readTable(data, options)
	if err != nil {
		return nil, nil, err
	}
	column, err := t.gradeColumn(heading)
	if err != nil {
		return nil, nil, err
	}
	entries, err := t.entries(new(Roster))
	if err = cmp.Or(err, t.identify(entries)); err != nil {
		return nil, nil, err
	}
	rowsOf := make([][]entry, len(grades))
	for _, e := range entries {
		if fits := bestFits(e.Member, grades); len(fits) == 1 {
			rowsOf[fits[0]] = append(rowsOf[fits[0]], e)
		} else {
			notes = append(notes, fmt.Sprintf("line %d is not filled: %s fits %s in the contest", e.Line, e.tag(), noneOrMany(len(fits), "one", "people")))
		}
	}
	cells, separator, matched := map[int]string{}, t.decimalSeparator(), false
	for i, rows := range rowsOf {
		g := grades[i]
		if len(rows) == 0 || slices.ContainsFunc(rows[1:], func(e entry) bool { return !duplicates(e.Member, rows[0].Member) }) {
			notes = append(notes, fmt.Sprintf("%s has earned %.2f, but fits %s", g.tag(), g.Value, noneOrMany(len(rows), "row", "rows")))
			continue
		}
		matched = true
		for _, e := range rows {
			// Canvas writes EX for one who is excused. A grade for no work here was given by hand.
			switch old := blank(e.cell(column)); {
			case strings.EqualFold(old, "EX"):
				notes = append(notes, fmt.Sprintf("line %d keeps %q: %s is excused, and has earned %.2f", e.Line, old, g.tag(), g.Value))
				continue
			case g.Absent && old != "":
				notes = append(notes, fmt.Sprintf("line %d keeps %q: %s has no attempt that counts", e.Line, old, g.tag()))
				continue
			case g.Absent:
				notes = append(notes, fmt.Sprintf("line %d gets 0: %s has no attempt that counts", e.Line, g.tag()))
			}
			cells[e.Line] = strings.Replace(fmt.Sprintf("%.2f", g.Value), ".", separator, 1)
		}
	}
	if !matched {
		return nil, nil, errors.New("no row fits anyone in the contest: the file and the roster need an id, an address or a name in common; " +
			"if their ids are of different kinds, --column id= compares the names")
	}
	code := encodingOf(data, options.Encoding)
	text, err := code.NewDecoder().Bytes(data)
	if err != nil {
		return nil, nil, err
	}
	filled, err = code.NewEncoder().Bytes([]byte(t.splice(string(text), column, cells)))
	return filled, notes, err
}

// tag tells a person from a namesake.
func (m Member) tag() string {
	if id := cmp.Or(m.ID, m.Email); id != "" && id != m.label() {
		return m.label() + " (" + id + ")"
	}
	return m.label()
}

func noneOrMany(n int, one, many string) string {
	if n == 0 {
		return "no " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// titles take an assignment's own name out of a heading, the most literal first:
// Canvas writes "Sheet 3 (48290)", and Moodle "Assignment: Sheet 3 (Real)".
var titles = []*regexp.Regexp{
	regexp.MustCompile(`^(.*)$`),
	regexp.MustCompile(`^(.*) \(\d+\)$`),
	regexp.MustCompile(`^(?:[^:]+: )?(.*) \(\pL+\)$`),
}

func (t table) gradeColumn(heading string) (int, error) {
	var fits []int
	for _, title := range titles {
		for i, cell := range t.header.cells {
			if m := title.FindStringSubmatch(fold(cell)); m != nil && m[1] == fold(heading) {
				fits = append(fits, i)
			}
		}
		if len(fits) > 0 {
			break
		}
	}
	if len(fits) != 1 {
		return 0, fmt.Errorf("%d columns are headed %q; the headings are %q", len(fits), heading, t.header.cells)
	} else if t.describesPerson(fits[0]) {
		return 0, fmt.Errorf("the column %q says who a row is about, and is not for grades", heading)
	}
	return fits[0], nil
}

func (t table) describesPerson(column int) bool {
	heading := bare(t.header.cells[column])
	return slices.Contains(t.ids, column) || slices.Contains(slices.Collect(maps.Values(t.columns)), column) || slices.Contains(headings["team"], heading)
}

// bestFits returns the grades of those who could be m and have the most ids in common
// with m. An address will do where the names are spelt differently and the ids are of
// different kinds, as in Moodle's grading worksheet.
func bestFits(m Member, grades []Grade) (fits []int) {
	most := 0
	for i, g := range grades {
		sameAddress := m.Email != "" && fold(m.Email) == fold(g.Email)
		if !sameAddress && !m.Is(g.Member) || strangers(m, g.Member) {
			continue
		}
		if common := shared(m, g.Member); common > most {
			fits, most = []int{i}, common
		} else if common == most {
			fits = append(fits, i)
		}
	}
	return fits
}

var fraction = regexp.MustCompile(`^\d+([.,])\d{1,2}$`)

// decimalSeparator returns that of the first fraction in the file, or a point. The
// sections or groups "1,2" are no fraction.
func (t table) decimalSeparator() string {
	for _, r := range t.body {
		for i := range r.cells {
			if m := fraction.FindStringSubmatch(r.cell(i)); m != nil && !t.describesPerson(i) {
				return m[1]
			}
		}
	}
	return "."
}

// encodingOf returns one that gives back the very bytes of a file which [decode] has read.
func encodingOf(data []byte, name string) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return utf.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return utf.UTF16(utf.BigEndian, utf.UseBOM)
	}
	named, _ := htmlindex.Get(cmp.Or(name, "utf-8"))
	return named
}

var loneReturn = regexp.MustCompile(`\r\n?`)

// splice replaces one column's cell in the records that start on the given lines.
func (t table) splice(text string, column int, cells map[int]string) string {
	// The reader knows no line that ends in a lone return. A newline in its place moves no offset.
	readable := loneReturn.ReplaceAllStringFunc(text, func(end string) string { return "\r\n"[2-len(end):] })
	lineStarts := []int{0, 0} // lines count from 1
	for line := range strings.Lines(readable) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	reader, delimiter := newReader(readable, t.delimiter, true), string(t.delimiter)
	offset := func(field int) int {
		line, place := reader.FieldPos(field)
		return lineStarts[line] + place - 1
	}
	var out strings.Builder
	copied := 0
	for record, err := reader.Read(); err == nil; record, err = reader.Read() {
		line, _ := reader.FieldPos(0)
		cell, ok := cells[line]
		if !ok {
			continue
		}
		if strings.Contains(cell, delimiter) {
			cell = `"` + cell + `"`
		}
		to := len(strings.TrimRight(readable[:reader.InputOffset()], "\r\n"))
		from := to
		if column >= len(record) { // the row stops short
			cell = strings.Repeat(delimiter, column-len(record)+1) + cell
		} else {
			from = min(offset(column), to)
		}
		if column+1 < len(record) {
			to = strings.LastIndex(readable[:offset(column+1)], delimiter)
		}
		out.WriteString(text[copied:from] + cell)
		copied = to
	}
	return out.String() + text[copied:]
}

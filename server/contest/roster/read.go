// Package roster reads class lists as spreadsheets and course systems export
// them, and sorts their people into teams.
package roster

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxBytes bounds a roster's file: a grade book of thousands fits.
	MaxBytes = 8 << 20
	// maxName bounds the characters of a cell that is used.
	maxName = 200
	// preamble is the most records that may stand above the header.
	preamble = 20
)

// A Member is a person.
type Member struct {
	ID    string `json:"id,omitempty"`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	// OtherIDs are the rest that the roster gives, such as a login or the course
	// system's own number. Another export may have only one of those.
	OtherIDs []string `json:"other_ids,omitempty"`
}

// IsZero reports whether m says nothing of anyone.
func (m Member) IsZero() bool { return m.ID+m.Name+m.Email == "" && len(m.OtherIDs) == 0 }

// A Row is a person, or a team with no named members.
type Row struct {
	Line int
	Member
	Team, Alias string
}

// A Roster is a class list.
type Roster struct {
	Rows []Row
	// Anonymous says that there is an alias column, so that real names stay off
	// the scoreboard even where it is blank.
	Anonymous bool
	// Columns says which column was taken for what, and Notes what was skipped.
	Columns string
	Notes   []string
}

// Options settle what a file leaves open.
type Options struct {
	// Encoding names that of a file with no byte-order mark. It is UTF-8 if empty.
	Encoding string
	// Columns gives the heading for a role: id, name, first, last, email, team,
	// alias, role or section. An empty heading says that there is no such column.
	// If section is given, each has its own teams.
	Columns map[string]string
	// Students, unless empty, are the only roles in a course that are enrolled.
	Students []string
	// Teams are cells that name a team, whatever they look like; "*" says that all
	// do. NoTeams are cells, or items of a list in one, that name none; in those a
	// star stands for any text.
	Teams, NoTeams []string
	// Namesakes says that rows with one name and nothing else are different people.
	Namesakes bool
}

// Read returns the roster in a CSV file. Its errors name the line and the cause.
func Read(data []byte, options Options) (Roster, error) {
	t, err := readTable(data, options)
	if err != nil {
		return Roster{}, err
	}
	return t.roster()
}

func readTable(data []byte, options Options) (table, error) {
	for role := range options.Columns {
		if !slices.Contains(roles, role) {
			return table{}, fmt.Errorf("a column cannot be %q, only one of %s", role, strings.Join(roles, ", "))
		}
	}
	text, err := decode(data, options.Encoding)
	if err != nil {
		return table{}, err
	}
	best := table{}
	for _, delimiter := range ",;\t|" {
		if t := split(text, delimiter, options.Columns); t.better(best) {
			best = t
		}
	}
	if !best.columns.has("id", "name", "first", "last", "email", "team", "alias") {
		return table{}, errors.New("no line is a header: one column must be headed name, id, email or team, " +
			"or be chosen as in --column name=HEADING")
	}
	if err := best.columns.check(best.header.cells, options.Columns); err != nil {
		return table{}, fmt.Errorf("line %d: %w", best.header.line, err)
	}
	best.Options = options
	return best, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decode(data []byte, name string) (string, error) {
	switch {
	case len(data) > MaxBytes:
		return "", fmt.Errorf("the file is larger than %d MiB", MaxBytes>>20)
	case strings.HasPrefix(string(data), "PK\x03\x04"), strings.HasPrefix(string(data), "\xd0\xcf\x11\xe0"):
		return "", errors.New("this is a spreadsheet's own file: save it as CSV")
	case name == "":
		name = "utf-8"
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", fmt.Errorf("unknown encoding %q: try utf-8, windows-1252 or macintosh", name)
	}
	decoded, _, err := transform.String(utf.BOMOverride(encoding.NewDecoder()), string(data))
	text := lineEnds.Replace(decoded)
	if bad := strings.IndexAny(text, "\ufffd\x00"); bad >= 0 {
		err = fmt.Errorf("line %d is not %s text: save the file as CSV UTF-8, or name its encoding "+
			"(Excel's plain CSV in western Europe and the Americas is --encoding windows-1252)",
			1+strings.Count(text[:bad], "\n"), name)
	}
	return text, err
}

type record struct {
	line  int
	cells []string // without the empty ones at the end
	// runaway marks a record of several lines whose quotation marks do not pair up.
	runaway bool
}

func (r record) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return unguard(clean(r.cells[i]))
}

// A table is the file as it reads with one delimiter.
type table struct {
	delimiter rune
	header    record
	columns   columns
	body      []record
	ids       []int // the columns that hold one, the main one first
	Options
}

func newReader(text string, delimiter rune, lazy bool) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = delimiter, -1, lazy, delimiter != '\t'
	return r
}

// records returns those that are not blank. A stray quotation mark is taken as
// text, as spreadsheets do.
func records(text string, delimiter rune) []record {
	var all []record
	for reader := newReader(text, delimiter, true); ; {
		from := reader.InputOffset()
		cells, err := reader.Read()
		if err != nil { // nothing but the end fails a lazy reader
			return all
		}
		for len(cells) > 0 && clean(cells[len(cells)-1]) == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) == 0 {
			continue
		}
		r := record{cells: cells}
		r.line, _ = reader.FieldPos(0)
		if raw := text[from:reader.InputOffset()]; strings.Contains(strings.TrimSpace(raw), "\n") {
			_, err := newReader(raw, delimiter, false).Read()
			r.runaway = err != nil
		}
		all = append(all, r)
	}
}

// split takes for the header the early record with the most known headings.
func split(text string, delimiter rune, chosen map[string]string) table {
	records := records(text, delimiter)
	var t table
	for i, r := range records[:min(len(records), preamble)] {
		if c := match(r.cells, chosen); len(c) > len(t.columns) {
			t = table{delimiter: delimiter, header: r, columns: c, body: records[i+1:], ids: c.ids(r.cells)}
		}
	}
	return t
}

// better prefers more known headings, then a wider header, then rows that fit it.
func (t table) better(u table) bool {
	merit := func(t table) []int {
		misfits := 0
		for _, r := range t.body {
			misfits += max(0, len(r.cells)-len(t.header.cells))
		}
		return []int{len(t.columns), len(t.header.cells), -misfits}
	}
	return slices.Compare(merit(t), merit(u)) > 0
}

// clean returns text on one line, with its accents composed and nothing invisible
// but the joiners that some scripts need.
func clean(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) || unicode.Is(unicode.Join_Control, r) {
			return r
		}
		return -1
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

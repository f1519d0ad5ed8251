// Package roster reads class lists as spreadsheets and course systems export
// them, and sorts their people into teams.
package roster

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
}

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
	// Columns gives the heading for a role: id, name, first, last, email, team or
	// alias. An empty heading says that there is no such column.
	Columns map[string]string
}

// Read returns the roster in a CSV file. Its errors name the line and the cause.
func Read(data []byte, options Options) (Roster, error) {
	for role := range options.Columns {
		if !slices.Contains(roles, role) {
			return Roster{}, fmt.Errorf("a column cannot be %q, only one of %s", role, strings.Join(roles, ", "))
		}
	}
	text, err := decode(data, options.Encoding)
	if err != nil {
		return Roster{}, err
	}
	best := table{}
	for _, delimiter := range ",;\t|" {
		if t := split(text, delimiter, options.Columns); t.better(best) {
			best = t
		}
	}
	if len(best.columns) == 0 {
		return Roster{}, errors.New("no line is a header: one column must be headed name, id, email or team, " +
			"or be chosen as in --column name=HEADING")
	}
	if err := best.columns.check(best.header.cells, options.Columns); err != nil {
		return Roster{}, fmt.Errorf("line %d: %w", best.header.line, err)
	}
	r, err := best.roster()
	if _, chosen := options.Columns["team"]; err == nil && !chosen {
		err = best.checkGroups(r.Rows)
	}
	return r, err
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

// A table is the file as it reads with one delimiter.
type table struct {
	header  record
	columns columns
	body    []record
}

// records returns those that are not blank. A stray quotation mark is taken as
// text, as spreadsheets do.
func records(text string, delimiter rune) []record {
	open := func(text string, lazy bool) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = delimiter, -1, lazy, delimiter != '\t'
		return r
	}
	var all []record
	for reader := open(text, true); ; {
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
			_, err := open(raw, false).Read()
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
			t = table{r, c, records[i+1:]}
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

var (
	// notPeople are rows that course systems and spreadsheets add.
	notPeople = []string{"pointspossible", "studenttest", "teststudent", "total", "totals", "grandtotal", "average"}
	// footer is a line that an export adds below the people.
	footer = regexp.MustCompile(`(?i)^(\d+ \pL+( \pL+)*\.?$|(exported|generated|printed|downloaded|created|last updated|updated|total|page|count)\b.*\d)`)
	// placeholders stand where a person has no team or alias.
	placeholders = []string{
		"na", "none", "null", "nan", "no", "tbd", "tba", "unassigned", "notassigned", "individual", "noteam", "nogroup",
		"notinateam", "notinagroup", "notinanygroup", "keine", "keinegruppe", "aucun", "aucungroupe",
	}
	// rounded is what a spreadsheet makes of a long id.
	rounded = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)
	// decimal is how a data frame saves whole numbers in a column that has a gap.
	decimal = regexp.MustCompile(`^(\d+)[.,]00?$`)
	// guarded is how an export keeps a spreadsheet from reading an id as a number.
	guarded = regexp.MustCompile(`^="(.*)"$`)
)

func (t table) roster() (Roster, error) {
	r := Roster{Anonymous: t.columns.has("alias"), Columns: t.columns.describe(t.header.cells)}
	for _, record := range t.body {
		row, err := t.row(record)
		switch {
		case err != nil:
			return Roster{}, fmt.Errorf("line %d: %w", record.line, err)
		case slices.Equal(record.cells, t.header.cells):
		case bare(row.ID+row.Name+row.Email)+row.Team+row.Alias == "", t.remark(record, row):
			r.Notes = append(r.Notes, fmt.Sprintf("line %d is skipped, as it names no one: %.60q",
				record.line, clean(strings.Join(record.cells, " "))))
		default:
			if row.Member != (Member{}) {
				if blank(row.Team) != row.Team {
					r.Notes = append(r.Notes, fmt.Sprintf("line %d: %q is taken for no team, so %s plays alone", row.Line, row.Team, row.label()))
				}
				row.Team, row.Alias = blank(row.Team), blank(row.Alias)
			}
			r.Rows = append(r.Rows, row)
		}
	}
	if len(r.Rows) == 0 {
		return Roster{}, fmt.Errorf("no one is listed below the header on line %d", t.header.line)
	}
	return r, nil
}

// remark recognises a total, or a comment that stands in the first column.
func (t table) remark(record record, row Row) bool {
	first := clean(record.cells[0])
	if len(record.cells) == 1 && (first != row.Team && footer.MatchString(first) || strings.HasPrefix(first, "# ") || strings.Contains(first, " ") && row.ID+row.Email != "") {
		return true
	}
	// A team may have any name, if it has a member or the roster lists no people.
	member := row.ID != "" || strings.ContainsFunc(row.Name+row.Email, unicode.IsLetter)
	named := (first == row.Team || first == row.Alias) && (member || !t.columns.has("id", "name", "first", "last", "email"))
	return slices.Contains(notPeople, bare(row.Name)) || !named && slices.Contains(notPeople, bare(first))
}

// blank returns text, unless it only says that there is none.
func blank(text string) string {
	if strings.Trim(text, "-–—?._/ ") == "" || slices.Contains(placeholders, bare(text)) {
		return ""
	}
	return text
}

func (t table) row(r record) (row Row, err error) {
	cell := func(role string) string {
		i, ok := t.columns[role]
		if !ok || i >= len(r.cells) {
			return ""
		}
		text := guarded.ReplaceAllString(clean(r.cells[i]), "$1")
		if utf8.RuneCountInString(text) > maxName {
			err = fmt.Errorf("the %s is longer than %d characters", role, maxName)
		}
		return text
	}
	whole := func(role string) string { return decimal.ReplaceAllString(cell(role), "$1") }
	row = Row{r.line, Member{whole("id"), cell("name"), cell("email")}, whole("team"), cell("alias")}
	switch first, last := cell("first"), cell("last"); {
	case row.Name == "", t.columns.has("first") && t.columns.has("last") && first+last != "":
		row.Name = clean(first + " " + last)
	case !t.columns.has("first") || !t.columns.has("last"):
		// Beside a first name, "Name" is the last name, and the other way round.
		row.Name = clean(absent(first, row.Name) + " " + row.Name + " " + absent(last, row.Name))
	}
	switch {
	case r.runaway:
		err = errors.New("a quotation mark is not closed, so that a cell runs into the rows below")
	case len(r.cells) > len(t.header.cells):
		err = fmt.Errorf("there are %d cells, but %d headings: put quotation marks round a cell that holds the delimiter",
			len(r.cells), len(t.header.cells))
	case rounded.MatchString(row.ID):
		err = fmt.Errorf("a spreadsheet has rounded the id to %s: format the column as text and export it again", row.ID)
	}
	return row, err
}

// absent returns part, unless it is in the name already.
func absent(part, name string) string {
	if strings.Contains(" "+strings.ReplaceAll(name, ",", " ")+" ", " "+part+" ") {
		return ""
	}
	return part
}

// checkGroups refuses to make one team of what may be a section of the class.
func (t table) checkGroups(rows []Row) error {
	i, ok := t.columns["team"]
	if !ok || !slices.Contains(groups, bare(t.header.cells[i])) {
		return nil
	}
	sizes := map[string]int{}
	for _, row := range rows {
		if sizes[row.Team]++; row.Team != "" && sizes[row.Team] > largestGroup {
			return fmt.Errorf("line %d: group %q has more than %d people: if groups are teams, add --column team=%q, and if not, --column team=",
				row.Line, row.Team, largestGroup, t.header.cells[i])
		}
	}
	return nil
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

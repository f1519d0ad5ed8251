package roster

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// notPeople are rows that course systems and spreadsheets add.
	notPeople = []string{"pointspossible", "studenttest", "teststudent", "total", "totals", "grandtotal", "average"}
	// footer is a line that an export adds below the people.
	footer = regexp.MustCompile(`(?i)^(\d{1,4} \pL+( \pL+)*\.?$|(exported|generated|printed|downloaded|created|last updated|updated|total|page|count)\b.*\d)`)
	// nothing is what stands in any kind of cell that has no value.
	nothing = []string{"", "na", "none", "null", "nan", "tbd", "tba", "unknown", "pending", "notset"}
	// rounded is what a spreadsheet makes of a long id.
	rounded = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)
	// decimal is how a data frame saves whole numbers in a column that has a gap.
	decimal = regexp.MustCompile(`^(\d+)[.,]00?$`)
	// quoted and ticked are how an export keeps a spreadsheet from reading text as a
	// number or a formula.
	quoted = regexp.MustCompile(`^="(.*)"$`)
	ticked = regexp.MustCompile(`(^|;)'([\s"]*[=+\-@＝＋－＠])`)
)

func unguard(text string) string {
	if !strings.ContainsAny(text, `"'`) {
		return text
	}
	return ticked.ReplaceAllString(quoted.ReplaceAllString(text, "$1"), "$1$2")
}

// An entry is a row with the record that it was read from.
type entry struct {
	Row
	record
}

func (t table) roster() (Roster, error) {
	r := Roster{Anonymous: t.columns.has("alias")}
	entries, err := t.entries(&r)
	if err != nil {
		return Roster{}, err
	}
	if len(entries) == 0 {
		return Roster{}, fmt.Errorf("no one is listed below the header on line %d", t.header.line)
	}
	if err := t.identify(entries); err != nil {
		return Roster{}, err
	}
	if t.isStandings() {
		restoreSolos(entries)
	} else if err := cmp.Or(t.group(entries, &r), t.refuseNamesakes(entries)); err != nil {
		return Roster{}, err
	}
	r.Columns = t.columns.describe(t.header.cells, t.Columns["section"] != "")
	for _, e := range entries {
		r.Rows = append(r.Rows, e.Row)
	}
	return r, nil
}

func (r *Roster) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// entries returns the rows that are students or teams, and notes each other one.
func (t table) entries(r *Roster) (entries []entry, err error) {
	wordyIDs := slices.Contains(t.ids, 0) && slices.ContainsFunc(t.body, func(r record) bool {
		return len(r.cells) > 1 && strings.Contains(r.cell(0), " ")
	})
	for i, record := range t.body {
		row, err := t.row(record)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", record.line, err)
		}
		text := clean(strings.Join(record.cells, " "))
		empty := bare(row.ID+row.Name+row.Email+strings.Join(row.OtherIDs, ""))+row.Team+row.Alias == ""
		// Under the header stand notes on the columns, and at the end their totals.
		margin := record.cell(0) == "" && (len(entries) == 0 || i == len(t.body)-1 && !strings.ContainsFunc(text, unicode.IsLetter))
		switch {
		case slices.Equal(record.cells, t.header.cells):
			continue
		case t.remark(record, row, wordyIDs), empty && (margin || bare(text) == ""):
			r.notef("line %d is skipped, as it names no one: %.60q", record.line, text)
			continue
		case empty:
			return nil, fmt.Errorf("line %d: %.60q has no name, id or address under a known heading: "+
				"name the column as in --column id=HEADING, or remove the row", record.line, text)
		}
		role, plays, err := t.role(record)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", record.line, err)
		} else if !plays {
			r.notef("line %d: %s is not enrolled, having the role %q", record.line, cmp.Or(row.label(), row.Team), role)
			continue
		}
		entries = append(entries, entry{row, record})
	}
	return entries, nil
}

// remark recognises a total, or a comment that stands in the first column. Words
// under the heading of an id are one, unless other rows' ids are wordy too.
func (t table) remark(record record, row Row, wordyIDs bool) bool {
	first := record.cell(0)
	if len(record.cells) == 1 {
		trailer := first != row.Team && footer.MatchString(first)
		sentence := strings.Contains(first, " ") && row.Name+row.Team+row.Alias == "" && !wordyIDs
		if trailer || sentence || strings.HasPrefix(first, "# ") {
			return true
		}
	}
	// A team may have any name, if it has a member or the roster lists no people.
	member := row.ID != "" || strings.ContainsFunc(row.Name+row.Email, unicode.IsLetter)
	named := (first == row.Team || first == row.Alias) && (member || !t.columns.has("id", "name", "first", "last", "email"))
	return slices.Contains(notPeople, bare(row.Name)) || !named && slices.Contains(notPeople, bare(first))
}

// blank returns text, unless it only says that there is none.
func blank(text string) string {
	if slices.Contains(nothing, bare(text)) && !strings.ContainsFunc(text, unicode.IsSymbol) {
		return ""
	}
	return text
}

func (t table) cell(r record, role string) string {
	if i, ok := t.columns[role]; ok {
		return r.cell(i)
	}
	return ""
}

// id returns the id in a column. Brightspace puts # before each, and others a tick.
func (r record) id(column int) string {
	return blank(decimal.ReplaceAllString(strings.TrimLeft(r.cell(column), "#'"), "$1"))
}

// member gives a person the ids in a record.
func (t table) member(m Member, r record) Member {
	m.ID, m.OtherIDs = "", nil
	for k, column := range t.ids {
		switch id := r.id(column); {
		case k == 0:
			m.ID = id
		case id != "" && id != m.ID && !slices.Contains(m.OtherIDs, id) && !rounded.MatchString(id):
			m.OtherIDs = append(m.OtherIDs, id)
		}
	}
	return m
}

func (t table) row(r record) (Row, error) {
	row := Row{
		Line: r.line, Member: t.member(Member{Name: t.cell(r, "name"), Email: blank(t.cell(r, "email"))}, r),
		Team: decimal.ReplaceAllString(t.cell(r, "team"), "$1"), Alias: t.cell(r, "alias"),
	}
	switch first, last := t.cell(r, "first"), t.cell(r, "last"); {
	case row.Name == "", t.columns.has("first") && t.columns.has("last") && first+last != "":
		row.Name = clean(first + " " + last)
	case !t.columns.has("first") || !t.columns.has("last"):
		// Beside a first name, "Name" is the last name, and the other way round.
		row.Name = clean(absent(first, row.Name) + " " + row.Name + " " + absent(last, row.Name))
	}
	switch {
	case r.runaway:
		return row, errors.New("a quotation mark is not closed, so that a cell runs into the rows below")
	case len(r.cells) > len(t.header.cells):
		return row, fmt.Errorf("there are %d cells, but %d headings: put quotation marks round a cell that holds the delimiter",
			len(r.cells), len(t.header.cells))
	}
	long := func(text string) bool { return utf8.RuneCountInString(text) > maxName }
	for _, role := range roles {
		if role != "section" && long(t.cell(r, role)) || role == "id" && slices.ContainsFunc(row.OtherIDs, long) {
			return row, fmt.Errorf("the %s is longer than %d characters", role, maxName)
		}
	}
	return row, nil
}

// identify makes the main id that of the column which most people have one in,
// unless a column is chosen. Canvas's SIS User ID is often empty, or patchy.
func (t table) identify(entries []entry) error {
	if len(t.ids) > 1 && t.Columns["id"] == "" {
		filled := map[int]int{}
		for _, e := range entries {
			for _, column := range t.ids {
				if e.id(column) != "" {
					filled[column]++
				}
			}
		}
		slices.SortStableFunc(t.ids, func(a, b int) int { return filled[b] - filled[a] })
		t.columns["id"] = t.ids[0]
	}
	for i, e := range entries {
		entries[i].Member = t.member(e.Member, e.record)
		if id := entries[i].ID; rounded.MatchString(id) {
			return fmt.Errorf("line %d: a spreadsheet has rounded the id to %s: format the column as text and export it again", e.Line, id)
		}
	}
	return nil
}

// refuseNamesakes returns an error for two rows of one name that nothing tells apart.
func (t table) refuseNamesakes(entries []entry) error {
	first := map[string]Row{}
	onlyNamed := func(r Row) bool { return len(r.ids()) == 0 && r.Email == "" }
	for _, e := range entries {
		if e.Name == "" || t.Namesakes {
			continue
		}
		switch other, seen := first[fold(e.Name)]; {
		case !seen:
			first[fold(e.Name)] = e.Row
		case onlyNamed(e.Row) || onlyNamed(other):
			return fmt.Errorf("line %d: %s is on line %d too, and no id or address says whether that is one person: "+
				"remove a row, or add --namesakes to enrol both", e.Line, e.Name, other.Line)
		}
	}
	return nil
}

// isStandings recognises the standings.csv of a contest's own export, whose people
// and teams are already settled.
func (t table) isStandings() bool {
	return strings.HasPrefix(strings.Join(t.header.cells, ","), "rank,id,name,email,team,alias,status,points")
}

// restoreSolos clears the team of those who play alone, where the standings give
// their own name, perhaps numbered. No two teams have one alias.
func restoreSolos(entries []entry) {
	sizes := map[string]int{}
	for _, e := range entries {
		sizes[e.Alias]++
	}
	for i, e := range entries {
		if sizes[e.Alias] == 1 && (e.Team == e.label() || strings.HasPrefix(e.Team, e.label()+" (")) {
			entries[i].Team = ""
		}
	}
}

// absent returns part, unless it is in the name already.
func absent(part, name string) string {
	if strings.Contains(" "+strings.ReplaceAll(name, ",", " ")+" ", " "+part+" ") {
		return ""
	}
	return part
}

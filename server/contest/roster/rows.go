package roster

import (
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
				team := blank(row.Team)
				if team != row.Team {
					r.Notes = append(r.Notes, fmt.Sprintf("line %d: %q is taken for no team, so %s plays alone", row.Line, row.Team, row.label()))
				}
				row.Team, row.Alias = team, blank(row.Alias)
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
	if len(record.cells) == 1 {
		trailer := first != row.Team && footer.MatchString(first)
		sentence := strings.Contains(first, " ") && row.ID+row.Email != ""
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

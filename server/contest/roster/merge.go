package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Team is those who share a ticket.
type Team struct {
	// Name is the team's own or, if it is Solo, that of its member.
	Name string `json:"name"`
	Solo bool   `json:"solo,omitempty"`
	// Alias is what the scoreboard shows, and File the name of its ticket's file.
	// No other team has the same of either.
	Alias   string   `json:"alias"`
	File    string   `json:"file"`
	Members []Member `json:"members,omitempty"`
}

// Called reports whether text is the team's name or alias, its ticket's file, or a
// member's id or e-mail address, in any case.
func (t Team) Called(text string) bool {
	names := []string{t.Name, t.Alias, t.File, t.File + ".ticket"}
	for _, m := range t.Members {
		names = append(names, m.ID, m.Email)
	}
	text = fold(text)
	return text != "" && slices.ContainsFunc(names, func(name string) bool { return fold(name) == text })
}

// Merge returns the old teams, with the newcomers who join them, followed by the
// new teams. The notes name duplicates. No one who is enrolled is moved or renamed,
// and old is left as it is.
func Merge(old []Team, r Roster) (teams []Team, notes []string, err error) {
	m := merger{teams: slices.Clone(old), old: len(old), people: map[string][]*seat{}, named: map[string]int{}, aliased: map[string]int{}}
	for i, t := range old {
		if m.aliased[fold(t.Alias)] = i; !t.Solo {
			m.named[fold(t.Name)] = i
		}
		for _, member := range t.Members {
			m.remember(&seat{Row{Member: member}, i})
		}
	}
	for _, row := range r.Rows {
		if err := m.add(row); err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
	}
	m.christen(r.Anonymous)
	return m.teams, m.notes, nil
}

type merger struct {
	teams   []Team
	old     int                // how many of the teams were enrolled before
	people  map[string][]*seat // by each of their keys
	named   map[string]int     // the teams that are not solo
	aliased map[string]int
	notes   []string
}

// A seat is a person in a team. Its line is 0 until this roster lists the person.
type seat struct {
	Row
	team int
}

func (m *merger) notef(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *merger) add(row Row) error {
	if row.Member == (Member{}) && row.Team == "" {
		row.Team = row.Alias
	}
	if s := m.find(row.Member); s != nil {
		return m.again(row, s)
	}
	i, ok := m.named[fold(row.Team)]
	if !ok {
		i = len(m.teams)
		m.teams = append(m.teams, Team{Name: cmp.Or(row.Team, row.label()), Solo: row.Team == ""})
		if row.Team != "" {
			m.named[fold(row.Team)] = i
		}
	}
	t := &m.teams[i]
	switch {
	case i < m.old && row.Member != Member{}:
		m.notef("line %d: %s joins team %s, which keeps its ticket", row.Line, row.label(), t.Name)
	case i < m.old:
	case ok && row.Member == Member{}:
		m.notef("line %d: team %s is listed twice", row.Line, t.Name)
	case t.Alias != "" && row.Alias != "" && fold(t.Alias) != fold(row.Alias):
		return fmt.Errorf("team %s has two aliases, %q and %q", t.Name, t.Alias, row.Alias)
	}
	if t.Alias == "" && row.Alias != "" {
		// Most likely a team's name is misspelt, and the team would be cut in two.
		if j, taken := m.aliased[fold(row.Alias)]; taken {
			return fmt.Errorf("%s has the alias %q, which is that of %s", t.Name, row.Alias, m.teams[j].Name)
		}
		t.Alias, m.aliased[fold(row.Alias)] = row.Alias, i
	}
	if row.Member != (Member{}) {
		t.Members = append(slices.Clip(t.Members), row.Member)
		m.remember(&seat{row, i})
	}
	return nil
}

// again deals with a person who has a seat already.
func (m *merger) again(row Row, s *seat) error {
	t := m.teams[s.team]
	moved := t.Solo != (row.Team == "") || !t.Solo && fold(t.Name) != fold(row.Team)
	renamed := row.Name != "" && s.Name != "" && fold(row.Name) != fold(s.Name)
	switch {
	case s.Line == 0:
		if moved {
			m.notef("line %d: %s stays in team %s, as enrolled before", row.Line, row.label(), t.Name)
		} else if renamed {
			m.notef("line %d: %s has the id or address of %s, who is enrolled already", row.Line, row.Name, s.Name)
		}
		s.Row = row
	case renamed:
		return fmt.Errorf("%s has the id or address of %s on line %d", row.Name, s.Name, s.Line)
	case fold(row.Team) != fold(s.Team):
		return fmt.Errorf("%s is in another team on line %d; namesakes need an id or email column", row.label(), s.Line)
	default:
		m.notef("line %d: %s is a duplicate of line %d, and is enrolled once", row.Line, row.label(), s.Line)
	}
	return nil
}

func (m Member) label() string { return cmp.Or(m.Name, m.Email, m.ID) }

// keys returns what tells people apart, the most telling first. Leading zeros do
// not count, since a spreadsheet drops them.
func (m Member) keys() [3]string {
	return [3]string{cmp.Or(strings.TrimLeft(fold(m.ID), "0"), m.ID), fold(m.Email), fold(m.Name)}
}

// same compares people by the most telling key that both have.
func (m Member) same(n Member) bool {
	theirs := n.keys()
	for i, key := range m.keys() {
		if key != "" && theirs[i] != "" {
			return key == theirs[i]
		}
	}
	return false
}

func (m *merger) remember(s *seat) {
	for _, key := range s.keys() {
		if key != "" {
			m.people[key] = append(m.people[key], s)
		}
	}
}

func (m *merger) find(member Member) *seat {
	for _, key := range member.keys() {
		for _, s := range m.people[key] {
			if s.same(member) {
				return s
			}
		}
	}
	return nil
}

// christen gives each new team an alias and a file of its own.
func (m *merger) christen(anonymous bool) {
	aliases, files := map[string]bool{}, map[string]bool{"instructor": true}
	for i := range m.teams {
		t := &m.teams[i]
		if i >= m.old {
			wanted := t.Alias
			if wanted == "" && (anonymous || t.Solo && t.Members[0].Name == "") {
				wanted = fmt.Sprintf("Anonymous %d", i+1) // an id or an address is not for showing either
			}
			wanted = cmp.Or(wanted, t.Name)
			if t.Alias = unused(aliases, wanted, "%s (%d)"); t.Alias != wanted {
				m.notef("two teams are called %s: the scoreboard shows the later as %s", wanted, t.Alias)
			}
			t.File = unused(files, slug(t.Name), "%s-%d")
		}
		aliases[fold(t.Alias)], files[t.File] = true, true
	}
}

func unused(taken map[string]bool, name, numbered string) string {
	free := name
	for n := 2; taken[fold(free)]; n++ {
		free = fmt.Sprintf(numbered, name, n)
	}
	return free
}

func fold(text string) string { return cases.Fold().String(norm.NFKC.String(clean(text))) }

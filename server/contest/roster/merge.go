package roster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Team is those who share a ticket.
type Team struct {
	// Name is the team's own or, if it is Solo, that of its member, numbered if
	// another team has it.
	Name string `json:"name"`
	Solo bool   `json:"solo,omitempty"`
	// Alias is what the scoreboard shows, and File the name of its ticket's file.
	// No other team has the same of either.
	Alias   string   `json:"alias"`
	File    string   `json:"file"`
	Members []Member `json:"members,omitempty"`
	// Former are the last members of a team that all have left.
	Former []Member `json:"former,omitempty"`
}

// Withdrawn reports whether all the team's members have left.
func (t Team) Withdrawn() bool { return len(t.Former) > 0 }

// Called reports whether text is the team's name or alias, its ticket's file, or a
// member's ids or e-mail address, in any case.
func (t Team) Called(text string) bool {
	names := []string{t.Name, t.Alias, t.File, t.File + ".ticket"}
	for _, m := range t.Members {
		names = append(append(names, m.ID, m.Email), m.OtherIDs...)
	}
	text = fold(text)
	return text != "" && slices.ContainsFunc(names, func(name string) bool { return fold(name) == text })
}

// Merge adds a roster's newcomers to the teams. The notes name duplicates. No one who
// is enrolled is moved or renamed, though ids are added, and old is left as it is.
func Merge(old []Team, r Roster) (Change, error) {
	m := newMerger(old)
	if err := m.addAll(r.Rows); err != nil {
		return Change{}, err
	}
	if !m.anyListed() && m.mostlyNamesakes(r.Rows) {
		return Change{}, errors.New("most rows have the name of someone who is enrolled, and none the id or address, so they would be enrolled twice: " + compareNames)
	}
	return m.finish(r.Anonymous || mostlyAliased(old)), nil
}

// compareNames is the advice for two exports of one class that have nothing else in
// common, as Moodle numbers the participants of each assignment anew.
const compareNames = "add --column id= --column email= to compare the names alone"

// anyListed reports whether a row has named someone who was enrolled.
func (m *merger) anyListed() bool {
	return slices.ContainsFunc(m.seats, func(s *seat) bool { return s.Line > 0 })
}

// mostlyNamesakes reports whether most rows, and more than chance's one, have an enrolled person's name.
func (m *merger) mostlyNamesakes(rows []Row) bool {
	count := 0
	for _, row := range rows {
		if len(m.people[strings.Join(row.words(), " ")]) > 0 {
			count++
		}
	}
	return count > 1 && 2*count > len(rows)
}

// mostlyAliased reports whether the scoreboard hides most teams' names. A later
// roster that lacks the aliases then puts no newcomer's real name on it.
func mostlyAliased(teams []Team) bool {
	lead := 0
	for _, t := range teams {
		if t.Alias != t.Name {
			lead++
		} else if len(t.Members) > 0 {
			lead--
		}
	}
	return lead > 0
}

func newMerger(old []Team) *merger {
	m := &merger{teams: slices.Clone(old), old: len(old), people: map[string][]*seat{}, named: map[string]int{}, aliased: map[string]int{}, left: map[int][]Member{}}
	for i, t := range old {
		m.teams[i].Members, m.aliased[fold(t.Alias)] = slices.Clone(t.Members), i
		if !t.Solo {
			m.named[fold(t.Name)] = i
		}
		for _, member := range t.Members {
			s := &seat{Row: Row{Member: member}, team: i, enrolled: member}
			m.seats = append(m.seats, s)
			m.remember(s)
		}
	}
	return m
}

func (m *merger) addAll(rows []Row) error {
	for _, row := range rows {
		if err := m.add(row); err != nil {
			return fmt.Errorf("line %d: %w", row.Line, err)
		}
	}
	return nil
}

type merger struct {
	teams   []Team
	old     int                // how many of the teams were enrolled before
	people  map[string][]*seat // by each of their keys
	named   map[string]int     // the teams that are not solo
	aliased map[string]int
	notes   []string
	seats   []*seat          // of those who were enrolled before
	left    map[int][]Member // by the team that they have left
	// follow, if set, brings a seat into line with the first row that names its person.
	follow func(Row, *seat) error
}

// A seat is a person in a team. Its line is 0 until this roster lists the person.
type seat struct {
	Row
	team     int
	enrolled Member // as the team has it
}

func (m *merger) notef(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *merger) add(row Row) error {
	if row.IsZero() && row.Team == "" {
		row.Team = row.Alias
	}
	if s := m.find(row); s != nil {
		return m.again(row, s)
	}
	i, err := m.place(row)
	if err == nil && !row.IsZero() {
		m.remember(&seat{Row: row, team: i})
	}
	if err == nil && !row.IsZero() && i < m.old {
		m.notef("line %d: %s joins team %s", row.Line, row.label(), m.teams[i].Name)
	}
	return err
}

// place adds a row's person to its team, which it makes if need be, and returns that.
func (m *merger) place(row Row) (int, error) {
	i, ok := m.named[fold(row.Team)]
	if row.Team == "" { // one who comes back to playing alone gets the old results back
		i = slices.IndexFunc(m.teams, func(t Team) bool { return t.Solo && len(t.Members) == 0 && slices.ContainsFunc(t.Former, row.Is) })
		ok = i >= 0
	}
	if !ok {
		i = len(m.teams)
		m.teams = append(m.teams, Team{Name: cmp.Or(row.Team, row.label()), Solo: row.Team == ""})
		if row.Team != "" {
			m.named[fold(row.Team)] = i
		}
	}
	t := &m.teams[i]
	switch {
	case i < m.old:
	case ok && row.IsZero():
		m.notef("line %d: team %s is listed twice", row.Line, t.Name)
	case t.Alias != "" && row.Alias != "" && fold(t.Alias) != fold(row.Alias):
		return 0, fmt.Errorf("team %s has two aliases, %q and %q", t.Name, t.Alias, row.Alias)
	}
	if t.Alias == "" && row.Alias != "" {
		// Most likely a team's name is misspelt, and the team would be cut in two.
		if j, taken := m.aliased[fold(row.Alias)]; taken {
			return 0, fmt.Errorf("%s has the alias %q, which is that of %s", t.Name, row.Alias, m.teams[j].Name)
		}
		t.Alias, m.aliased[fold(row.Alias)] = row.Alias, i
	}
	if !row.IsZero() {
		t.Members = append(slices.Clip(t.Members), row.Member)
	}
	return i, nil
}

// again deals with a person who has a seat already.
func (m *merger) again(row Row, s *seat) error {
	switch {
	case s.Line == 0 && m.follow != nil:
		if err := m.follow(row, s); err != nil {
			return err
		}
		s.Row = row
		m.remember(s)
	case s.Line == 0 && strangers(row.Member, s.Member):
		return errTaken(row, s)
	case s.Line == 0:
		if !m.sits(row, s) {
			m.notef("line %d: %s stays in team %s, as enrolled before; --sync moves people", row.Line, row.label(), m.teams[s.team].Name)
		} else if !namesAgree(row.Member, s.Member) {
			m.notef("line %d: %s is enrolled already, as %s", row.Line, row.Name, s.Name)
		}
		m.rewrite(s, s.enrolled.with(row.Member))
		s.Row = row
		m.remember(s)
	case !namesAgree(row.Member, s.Member) || differ(row.Email, s.Email):
		return fmt.Errorf("%s has the id or address of %s on line %d: correct it, or pass over the column with --column id= or --column email=",
			row.label(), s.label(), s.Line)
	case fold(row.Team) != fold(s.Team):
		return fmt.Errorf("%s is in another team on line %d: remove a row, or name what is no team with --no-team", row.label(), s.Line)
	default:
		m.notef("line %d: %s is a duplicate of line %d, and is enrolled once", row.Line, row.label(), s.Line)
	}
	return nil
}

func errTaken(row Row, s *seat) error {
	return fmt.Errorf("%s has the id or address of %s, who is enrolled already: correct it, use 'fallible contest rename' or, "+
		"if ids only number the rows, add --column id=", row.label(), s.label())
}

// sits reports whether a row gives the team of a seat.
func (m *merger) sits(row Row, s *seat) bool {
	t := m.teams[s.team]
	if row.Team == "" {
		return t.Solo || len(t.Members) == 1 && t.Name == row.label()
	}
	return !t.Solo && fold(t.Name) == fold(row.Team)
}

func (m *merger) remember(s *seat) {
	member := s.Member
	if s.Line > 0 {
		member.Name = "" // within one roster, a name makes no duplicate
	}
	for _, key := range member.keys() {
		m.people[key] = append(m.people[key], s)
	}
}

// find returns the seat of the person in a row, or nil. A seat that an earlier row
// has taken is matched as that row is. Of namesakes' seats, one in the row's team wins.
func (m *merger) find(row Row) *seat {
	var best *seat
	for _, key := range row.keys() {
		for _, s := range m.people[key] {
			switch {
			case s.Line > 0 && !duplicates(row.Member, s.Member), s.Line == 0 && !row.Is(s.Member):
			case best == nil, !m.sits(row, best) && m.sits(row, s):
				best = s
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

// nameNewTeams gives each new team a name, an alias and a file of its own.
func (m *merger) nameNewTeams(anonymous bool) {
	aliases, files := map[string]bool{}, map[string]bool{"instructor": true}
	names := map[string]bool{}
	for name := range m.named {
		names[name] = true
	}
	for i := range m.teams {
		t := &m.teams[i]
		if i >= m.old {
			wanted := t.Alias
			if wanted == "" && (anonymous || t.Solo && t.Members[0].Name == "") {
				wanted = fmt.Sprintf("Anonymous %d", i+1) // an id or an address is not for showing either
			}
			wanted = cmp.Or(wanted, t.Name)
			t.Alias = unused(aliases, wanted, "%s (%d)")
			if t.Alias != wanted {
				m.notef("two teams are called %s: the scoreboard shows the later as %s", wanted, t.Alias)
			}
			t.File = unused(files, slug(t.Name), "%s-%d")
			if t.Solo {
				t.Name = unused(names, t.Name, "%s (%d)")
			}
		}
		names[fold(t.Name)], aliases[fold(t.Alias)], files[t.File] = true, true, true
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

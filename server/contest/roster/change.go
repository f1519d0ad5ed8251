package roster

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Change is the old teams as they have become, followed by the new ones.
type Change struct {
	Teams []Team
	Notes []string
	// Left has, by the index of a team, those who have left it.
	Left map[int][]Member
}

// Sync is [Merge], but it also moves, renames and removes people until the teams
// are as the roster has them. A roster that names no team at all moves no one.
func Sync(old []Team, r Roster) (Change, error) {
	m := newMerger(old)
	grouped := slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Team != "" })
	m.renameTeams(r.Rows)
	m.follow = func(row Row, s *seat) error {
		if strangers(row.Member, s.Member) && (differ(row.Email, s.Email) || m.renumbered(row, s, r.Rows)) {
			return errTaken(row, s)
		}
		member := s.enrolled.with(row.Member)
		member.Email = cmp.Or(row.Email, member.Email)
		m.rewrite(s, member)
		if !namesAgree(row.Member, member) {
			m.rename(s, row.Name)
		}
		if grouped && !m.sits(row, s) {
			return m.move(s, row)
		}
		return m.realias(s.team, row.Alias)
	}
	if err := m.addAll(r.Rows); err != nil {
		return Change{}, err
	}
	if len(m.seats) > 0 && !m.anyListed() {
		return Change{}, errors.New("no row fits anyone who is enrolled, so all would lose their tickets and points: " +
			compareNames + " or, if the class is a new one, enrol it without --sync first")
	}
	for _, s := range m.seats {
		if s.Line == 0 {
			m.remove(s)
		}
	}
	return m.finish(r.Anonymous || mostlyAliased(old)), nil
}

// renumbered reports whether a new name beside an old id looks like a shift of the
// ids, and not like a change of name: one of the two names goes with another id too.
func (m *merger) renumbered(row Row, s *seat, rows []Row) bool {
	return slices.ContainsFunc(rows, func(other Row) bool { return other.Name != "" && namesAgree(other.Member, s.enrolled) }) ||
		slices.ContainsFunc(m.seats, func(other *seat) bool { return other.enrolled.Name != "" && namesAgree(other.enrolled, row.Member) })
}

// renameTeams keeps the results of a team that the roster only calls by another
// name: the old name is gone, and all its people who remain are under one that is new.
func (m *merger) renameTeams(rows []Row) {
	listed := map[string]bool{}
	goneTo, cameFrom := map[int]map[string]string{}, map[string]map[int]bool{}
	for _, row := range rows {
		listed[fold(row.Team)] = true
	}
	for _, row := range rows {
		s := m.find(row)
		if s == nil || m.teams[s.team].Solo || listed[fold(m.teams[s.team].Name)] {
			continue
		}
		name := fold(row.Team)
		if goneTo[s.team] == nil {
			goneTo[s.team] = map[string]string{}
		}
		if cameFrom[name] == nil {
			cameFrom[name] = map[int]bool{}
		}
		goneTo[s.team][name], cameFrom[name][s.team] = row.Team, true
	}
	for i := range m.old {
		for key, name := range goneTo[i] {
			if _, taken := m.named[key]; !taken && name != "" && len(goneTo[i]) == 1 && len(cameFrom[key]) == 1 {
				m.notef("team %s is now called %s, and keeps its ticket and results", m.teams[i].Name, name)
				delete(m.named, fold(m.teams[i].Name))
				m.named[key] = i
				m.retitle(i, name)
			}
		}
	}
}

// retitle renames a team, on the scoreboard too if that shows its name.
func (m *merger) retitle(i int, name string) {
	t := &m.teams[i]
	if t.Alias == t.Name {
		_ = m.realias(i, name) // if another team is shown by that name, the old one stays
	}
	t.Name = name
}

func (m *merger) realias(i int, alias string) error {
	t := &m.teams[i]
	if j, taken := m.aliased[fold(alias)]; alias == "" || taken && j == i {
		return nil
	} else if taken {
		return fmt.Errorf("%s has the alias %q, which is that of %s", t.Name, alias, m.teams[j].Name)
	}
	delete(m.aliased, fold(t.Alias))
	t.Alias, m.aliased[fold(alias)] = alias, i
	return nil
}

// with returns m with all that n adds to it.
func (m Member) with(n Member) Member {
	m.ID, m.Name, m.Email = cmp.Or(m.ID, n.ID), cmp.Or(m.Name, n.Name), cmp.Or(m.Email, n.Email)
	for _, id := range append([]string{n.ID}, n.OtherIDs...) {
		if id != "" && !slices.Contains(m.ids(), idKey(id)) {
			m.OtherIDs = append(slices.Clip(m.OtherIDs), id)
		}
	}
	return m
}

// index returns the place of a seat among its team's members.
func (m *merger) index(s *seat) int {
	return slices.IndexFunc(m.teams[s.team].Members, func(member Member) bool { return reflect.DeepEqual(member, s.enrolled) })
}

func (m *merger) rewrite(s *seat, member Member) {
	m.teams[s.team].Members[m.index(s)] = member
	s.enrolled = member
}

func (m *merger) rename(s *seat, name string) {
	m.notef("%s is now called %s", s.enrolled.label(), name)
	member := s.enrolled
	member.Name = name
	m.rewrite(s, member)
	if m.teams[s.team].Solo {
		m.retitle(s.team, name)
	}
}

func (m *merger) leave(s *seat) {
	t, i := &m.teams[s.team], m.index(s)
	t.Members, m.left[s.team] = slices.Delete(t.Members, i, i+1), append(m.left[s.team], s.enrolled)
}

// move takes a person to the team of a row.
func (m *merger) move(s *seat, row Row) (err error) {
	from := m.teams[s.team]
	m.leave(s)
	if row.Alias == from.Alias {
		row.Alias = "" // it stays with the old team
	}
	row.Member = s.enrolled
	m.notef("%s moves from team %s to %s", row.label(), from.Name, cmp.Or(row.Team, "playing alone"))
	s.team, err = m.place(row)
	return err
}

func (m *merger) remove(s *seat) {
	m.leave(s)
	m.notef("%s is removed from team %s", s.enrolled.label(), m.teams[s.team].Name)
}

func (m *merger) finish(anonymous bool) Change {
	for i := range m.old {
		switch t := &m.teams[i]; {
		case len(t.Members) > 0:
			t.Former = nil
		case len(m.left[i]) > 0:
			t.Members, t.Former = nil, m.left[i]
			m.notef("team %s has no one left, and is withdrawn; its results return if someone does", t.Name)
		}
	}
	m.nameNewTeams(anonymous)
	return Change{m.teams, m.notes, m.left}
}

// edit changes the one person who has an id, an address or a name.
func edit(old []Team, person string, change func(*merger, *seat) error) (Change, error) {
	m := newMerger(old)
	var fits []*seat
	for _, key := range []string{idKey(person), fold(person), strings.Join(Member{Name: person}.words(), " ")} {
		for _, s := range m.people[key] {
			if !slices.Contains(fits, s) {
				fits = append(fits, s)
			}
		}
	}
	if len(fits) != 1 {
		return Change{}, fmt.Errorf("%d people have %.60q for an id, an e-mail address or a name: 'fallible contest teams' lists all", len(fits), person)
	}
	t := old[fits[0].team]
	if err := change(m, fits[0]); err != nil {
		return Change{}, err
	}
	// One whose name was off the scoreboard does not get onto it by moving.
	return m.finish(t.Alias != t.Name), nil
}

// Move takes a person to a team, which is made if there is none, or for "" to playing alone.
func Move(old []Team, person, team string) (Change, error) {
	return edit(old, person, func(m *merger, s *seat) error {
		row := Row{Member: s.enrolled, Team: clean(team)}
		i, named := m.named[fold(team)]
		if !named {
			i = slices.IndexFunc(old, func(t Team) bool { return t.Called(team) })
		}
		if i == s.team || i < 0 && m.sits(row, s) {
			return fmt.Errorf("%s is there already", row.label())
		} else if i >= 0 {
			row.Team, m.teams[i].Solo, m.named[fold(old[i].Name)] = old[i].Name, false, i
		}
		return m.move(s, row)
	})
}

// Rename gives a person another name.
func Rename(old []Team, person, name string) (Change, error) {
	return edit(old, person, func(m *merger, s *seat) error {
		if n := utf8.RuneCountInString(clean(name)); n < 1 || n > maxName {
			return fmt.Errorf("a name has from 1 to %d characters", maxName)
		}
		m.rename(s, clean(name))
		return nil
	})
}

// Remove takes a person out of the contest.
func Remove(old []Team, person string) (Change, error) {
	return edit(old, person, func(m *merger, s *seat) error {
		m.remove(s)
		return nil
	})
}

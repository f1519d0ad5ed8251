package roster

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// largestGroup is the size above which a group is not taken for a team unasked.
const largestGroup = 8

var (
	// alone matches, as [bare] writes them, the ways to say that a person has no
	// team. Moodle's is its default group.
	alone = regexp.MustCompile(`^(no|solo|alone|self|individual(ly)?|noneyet|notyet|notapplicable|un(assigned|grouped|allocated)|not(yet)?(assigned|allocated)(yet)?|` +
		`(no|without|not(yet)?(in|amemberof|memberof|assignedto)|needs?|lookingfor)(a|any)?(team|group|partner)s?(yet|assigned)?|default(group|team)|` +
		`keine?(gruppe|team)?|ohnegruppe|standardgruppe|aucune?(groupe)?|sansgroupe|groupepardefaut|singrupo|grupo(pordefecto|predefinido|predeterminado|padrao)|` +
		`gruppo(didefault|predefinito)|standaardgroep|geengroep|группапоумолчанию)$`)
	// vague matches what may be a team's name, or a tick, a formula's error or a remark.
	vague = regexp.MustCompile(`(?i)^(0|-1|x|y|n|yes|true|false|other|all( \pL+)?|everyone|dropped|withdrawn|audit(or|ing)?|absent|#[A-Z/0]+[!?]|.*more than one group)$`)
	// denial matches a phrase, such as "no partner found", with a word that denies, defers or asks.
	denial = regexp.MustCompile(`(?i)(^|[^\pL])(no|not|none|nobody|noone|without|missing|pending|a?waiting|waitlist(ed)?|later|random(ly)?|tb[acd]|idk|please|` +
		`un(decided|sure|known|matched|paired|placed)|(un)?(assign|allocat)\pL*|looking|searching|seeking|needs?|needed|wanted|any(one|body)?|` +
		`solo|alone|single|individual(ly)?|myself|my own|free agents?|` +
		`nicht|kein\pL*|ohne|offen|allein\pL*|einzel\pL*|suche|pas|sans|aucun\pL*|seule?|sin|ningun\pL*|pendiente|sem|não|nenhum\pL*|senza|nessun\pL*|` +
		`niet|geen|zonder|ingen|utan|uden|uten|ei|ilman|brak|bez|nincs|yok|нет|без)([^\pL]|$)|^[未无無]|なし|없음`)
	// fallback matches the word "default", which Moodle translates in the name of the group for those in none.
	fallback = regexp.MustCompile(`(?i)default|standaa?rd.?gr|défaut|defect[eo]|omissió|predefini|padrão|privzet|domyśln|výchozí|oletus|alapértelmez|varsayılan|` +
		`mặc định|умолчан|замовчуван|默认|預設|デフォルト|기본`)
	// placeholder matches what a form or a template leaves in a cell, such as "(select)", "-- choose --" or "who?".
	placeholder = regexp.MustCompile(`^(\(.*\)|\[.*]|<.*>|--.*)$|(\?|\.\.\.|…)$`)
	// serial matches the number or letter that ends a name such as "Team 7" or "Pair B".
	serial = regexp.MustCompile(`\d+\pL?$|(^|[ _-])\pL$`)
	// meeting matches the names of parts of a class, and teamwork those of teams within one.
	meeting  = regexp.MustCompile(`(?i)(^|[^\pL])(lab|section|sec|tutorial|seminar|lecture|recitation|discussion|cohort|class|(mon|tues|wednes|thurs|fri)day)([^\pL]|$)`)
	teamwork = regexp.MustCompile(`(?i)team|pair|project`)
	// teamHeading matches a heading that is not known, but may be that of the teams.
	teamHeading = regexp.MustCompile(`(?i)[ _-](team|group|pair)s?$|^pairs?$`)
)

// group settles the team of each person. People who share a team share a ticket and
// a grade, so a cell that may name none is refused where it would join any.
func (t table) group(entries []entry, r *Roster) error {
	if err := t.refuseUnknownHeading(entries); err != nil {
		return err
	}
	noTeam := globs(t.NoTeams)
	teams := map[string][]*entry{}
	for i := range entries {
		e := &entries[i]
		if e.IsZero() {
			continue
		}
		team := t.team(e.Team, noTeam)
		if team == "" && e.Team != "" {
			r.notef("line %d: %q is taken for no team, so %s plays alone", e.Line, e.Team, e.label())
		}
		e.Team, e.Alias = team, blank(e.Alias)
		if team != "" {
			teams[fold(team)] = append(teams[fold(team)], e)
		}
	}
	byLine := func(a, b []*entry) int { return a[0].Line - b[0].Line }
	all := slices.SortedFunc(maps.Values(teams), byLine)
	if err := t.refuseDoubtful(all); err != nil {
		return err
	}
	if t.Columns["section"] != "" {
		for _, e := range slices.Concat(all...) {
			e.Team = clean(t.cell(e.record, "section") + " " + e.Team)
		}
	}
	return t.refuseSharedNames(all)
}

// globs returns an expression for patterns in which a star stands for any text.
func globs(patterns []string) *regexp.Regexp {
	quoted := make([]string, len(patterns))
	for i, pattern := range patterns {
		quoted[i] = strings.ReplaceAll(regexp.QuoteMeta(fold(pattern)), `\*`, ".*")
	}
	return regexp.MustCompile("^(" + strings.Join(quoted, "|") + ")$")
}

func (t table) vouched(cell string) bool {
	return slices.ContainsFunc(t.Teams, func(team string) bool { return team == "*" || fold(team) == fold(cell) })
}

// team returns what is left of a cell without all that names no team.
func (t table) team(cell string, noTeam *regexp.Regexp) string {
	items := listed(cell)
	kept := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return noTeam.MatchString(fold(item)) })
	switch {
	case len(kept) < len(items):
		return strings.Join(kept, ", ")
	case slices.ContainsFunc(t.NoTeams, func(whole string) bool { return fold(whole) == fold(cell) }):
		return ""
	case !t.vouched(cell) && (len(items) == 0 || alone.MatchString(bare(cell))):
		return ""
	}
	return cell
}

// refuseDoubtful returns an error for the first team that may be none. Under a
// heading such as Group, a course system lists every part of the class too.
func (t table) refuseDoubtful(teams [][]*entry) error {
	heading := t.header.cells[t.columns["team"]]
	ofGroups, chosen := slices.Contains(groups, bare(heading)), t.Columns["team"] != ""
	cells := map[string]int{}  // how many different ones have an item
	series := map[string]int{} // how many names are a stem and a serial
	sizes := []int{0}
	for _, members := range teams {
		if stem, ok := stemOf(members[0].Team); ok {
			series[stem]++
		}
		sizes = append(sizes, len(members))
		for _, item := range listed(members[0].Team) {
			cells[fold(item)]++
		}
	}
	slices.Sort(sizes)
	// No list has every phrase for "no team". But such a cell stands out among teams:
	// by its name where most are numbered, or else by its size.
	numbered := 0
	for _, n := range series {
		numbered = max(numbered, n)
	}
	standsOut := func(name string, size int) bool {
		_, hasSerial := stemOf(name)
		nextSize := sizes[len(sizes)-2]
		return !hasSerial && (numbered >= 2 && 2*numbered >= len(teams) || len(teams) > 2 && nextSize > 1 && size > 2*nextSize)
	}
	for _, members := range teams {
		name, line, items := members[0].Team, members[0].Line, listed(members[0].Team)
		outsized := len(members) > largestGroup && (ofGroups || len(teams) > 1 && len(members) > 2*sizes[len(sizes)-2])
		recurs := slices.ContainsFunc(items, func(item string) bool { return cells[fold(item)] > 1 })
		switch {
		case t.vouched(name):
		case len(items) > 1 && (ofGroups || recurs):
			return fmt.Errorf("line %d: %q lists several groups: name those that are no teams, as in --no-team %q (a * stands for any text) "+
				"or, if it is one team's name, add --team %[2]q", line, name, items[0])
		case outsized && !chosen:
			return fmt.Errorf("line %d: group %q has more than %d people: if groups are teams, add --column team=%q; if not, --column team= or --no-team %[2]q",
				line, name, largestGroup, heading)
		case len(members) == 1:
		case vague.MatchString(name), denial.MatchString(name), fallback.MatchString(name), placeholder.MatchString(name), standsOut(name, len(members)),
			ofGroups && !chosen && meeting.MatchString(name) && !teamwork.MatchString(name):
			return fmt.Errorf("line %d: %q may name no team, and %d people would share its ticket: add --no-team %[2]q or, if it does, --team %[2]q or --team \"*\"",
				line, name, len(members))
		}
	}
	return nil
}

// stemOf returns a name without its serial, if it has one: "team" for "Team 7".
func stemOf(name string) (stem string, ok bool) {
	stem = serial.ReplaceAllString(name, "")
	return bare(stem), stem != name
}

// refuseSharedNames returns an error if each section seems to number its own teams:
// several names have two or more people in each of several sections.
func (t table) refuseSharedNames(teams [][]*entry) error {
	column, ok := t.columns["section"]
	if _, settled := t.Columns["section"]; settled || !ok {
		return nil
	}
	var split []*entry
	for _, members := range teams {
		sizes := map[string]int{}
		for _, e := range members {
			sizes[fold(e.cell(column))]++
		}
		if len(sizes) > 1 && slices.Min(slices.Collect(maps.Values(sizes))) > 1 {
			split = append(split, members[0])
		}
	}
	if len(split) < 2 || 2*len(split) < len(teams) {
		return nil
	}
	return fmt.Errorf("line %d: several sections have a team %q: if each has its own teams, add --column section=%q, and if teams span sections, --column section=",
		split[0].Line, split[0].Team, t.header.cells[column])
}

// refuseUnknownHeading returns an error if a column that is passed over seems to
// hold the teams, as one that Brightspace names after a category of groups does.
func (t table) refuseUnknownHeading(entries []entry) error {
	if _, settled := t.Columns["team"]; settled || t.columns.has("team") {
		return nil
	}
	for i, heading := range t.header.cells {
		if teamHeading.MatchString(clean(heading)) && slices.ContainsFunc(entries, func(e entry) bool { return blank(e.cell(i)) != "" }) {
			return fmt.Errorf("line %d: the column %q may hold the teams: if so, add --column team=%[2]q, and if not, --column team=", t.header.line, clean(heading))
		}
	}
	return nil
}

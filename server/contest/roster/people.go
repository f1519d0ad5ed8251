package roster

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func (m Member) label() string {
	if label := cmp.Or(m.Name, m.Email, m.ID); label != "" || len(m.OtherIDs) == 0 {
		return label
	}
	return m.OtherIDs[0]
}

// thousands matches a number as a spreadsheet may format it, such as 1,001 or 1 001.
var thousands = regexp.MustCompile(`^\d{1,3}([,.' ]\d{3})+$`)

// idKey drops what a spreadsheet does to a number, and Brightspace's #.
func idKey(id string) string {
	key := fold(id)
	if thousands.MatchString(key) {
		key = bare(key)
	}
	return cmp.Or(strings.TrimLeft(key, "#0"), id)
}

// ids returns the keys of all of a person's ids, the main one first.
func (m Member) ids() (keys []string) {
	for _, id := range append([]string{m.ID}, m.OtherIDs...) {
		if id != "" {
			keys = append(keys, idKey(id))
		}
	}
	return keys
}

// words returns those of a name, in order, so that "Rouge, Érable" is "Érable Rouge".
func (m Member) words() []string {
	words := strings.FieldsFunc(fold(m.Name), func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
	slices.Sort(words)
	return words
}

// keys returns all that a person can be looked up by, the most telling first.
func (m Member) keys() []string {
	keys := append(m.ids(), fold(m.Email), strings.Join(m.words(), " "))
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

func differ(a, b string) bool { return a != "" && b != "" && fold(a) != fold(b) }

func namesAgree(m, n Member) bool {
	return m.Name == "" || n.Name == "" || slices.Equal(m.words(), n.words())
}

// shared counts the ids and addresses that two people have in common. One
// system's id may be the address that another has.
func shared(m, n Member) (count int) {
	theirs := append(n.ids(), fold(n.Email))
	for _, key := range slices.Compact(slices.Sorted(slices.Values(append(m.ids(), fold(m.Email))))) {
		if key != "" && slices.Contains(theirs, key) {
			count++
		}
	}
	return count
}

// duplicates reports whether two rows of one roster claim to be one person. Their
// main ids are of one kind, and so decide. A name alone never does.
func duplicates(m, n Member) bool {
	if m.ID != "" && n.ID != "" {
		return idKey(m.ID) == idKey(n.ID)
	}
	return shared(m, n) > 0
}

// Is reports whether m and n, from different exports, are one person. Their ids may
// be of different kinds, so that one number can be two people's: unless it is the
// main id of both, the names or a second id must bear it out. Names decide only
// where there is nothing else to compare.
func (m Member) Is(n Member) bool {
	switch common := shared(m, n); {
	case m.ID != "" && n.ID != "" && idKey(m.ID) == idKey(n.ID), common > 1:
		return true
	case common == 1:
		return namesAgree(m, n) || m.Email != "" && fold(m.Email) == fold(n.Email) && (m.ID == "" || n.ID == "")
	case len(m.ids()) > 0 && len(n.ids()) > 0, m.Email != "" && n.Email != "":
		return false
	}
	return m.Name != "" && n.Name != "" && namesAgree(m, n)
}

// strangers reports whether two people who share an id have nothing else in common:
// no second id, and not a word of their names.
func strangers(m, n Member) bool {
	theirs := n.words()
	akin := slices.ContainsFunc(m.words(), func(word string) bool { return slices.Contains(theirs, word) })
	return shared(m, n) < 2 && !akin && (!namesAgree(m, n) || differ(m.Email, n.Email))
}

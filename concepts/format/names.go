package format

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/fallible/fallible/concepts/format/internal/source"
)

// ReadNames returns the lines of a file, which must be distinct and at most the
// given number. It skips blank lines and those that start with #, and trims the rest.
func ReadNames(fileName string, data []byte, most int) (names []string, err error) {
	defer blame(fileName, &err)
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	first := map[string]int{}
	for number, name := range source.Lines(text) {
		if name[0] == '#' {
			continue
		}
		if err := source.CheckName(name); err != nil {
			return nil, source.Errorf(number, "%w", err)
		}
		switch {
		case strings.ContainsFunc(name, func(r rune) bool { return r != '\t' && unicode.IsControl(r) || r == '\ufeff' }):
			return nil, source.Errorf(number, "%.40q has a control character: save the file as plain text in UTF-8", name)
		case first[name] > 0:
			return nil, source.Errorf(number, "%.40q is on line %d too", name, first[name])
		case len(names) == most:
			return nil, fmt.Errorf("there are more than %d lines", most)
		}
		names, first[name] = append(names, name), number
	}
	if len(names) == 0 {
		return nil, errors.New("the file lists nothing: write one entry on each line")
	}
	return names, nil
}

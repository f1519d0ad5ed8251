package roster

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// devices are the names that no file can have on Windows, whatever its extension.
var devices = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d|)$`)

// slug makes of a name one that is safe for a file on any system and needs no
// quoting in a shell. It drops accents, but keeps other scripts.
func slug(name string) string {
	words := strings.FieldsFunc(fold(name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	for i, word := range words {
		words[i] = norm.NFC.String(bare(word))
	}
	runes := []rune(strings.Join(words, "-"))
	s := strings.Trim(string(runes[:min(len(runes), 48)]), "-")
	if devices.MatchString(s) {
		return strings.TrimSuffix("team-"+s, "-")
	}
	return s
}

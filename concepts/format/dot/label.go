package dot

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	tag       = regexp.MustCompile(`<[^>]*>`)
	lineBreak = regexp.MustCompile(`(?i)<br\b[^>]*>`)
	rowBreak  = regexp.MustCompile(`(?i)</tr>\s*<tr\b[^>]*>`)
	entity    = regexp.MustCompile(`&#?\w+;`)
	escapes   = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\l`, "\n", `\r`, "\n")
)

// verbatim returns the text of a label, without any HTML. Each row of a table is a line.
func verbatim(label token) string {
	if label.kind == markup {
		return unmark(rowBreak.ReplaceAllString(lineBreak.ReplaceAllString(label.text, "\n"), "\n"))
	}
	return label.text
}

func unmark(text string) string {
	return html.UnescapeString(strings.TrimSpace(tag.ReplaceAllString(text, "")))
}

// shown returns a label as it appears in the picture, where padding does not.
func shown(label token) string {
	text := verbatim(label)
	if label.kind != markup && strings.ContainsAny(text, `\&`) {
		text = entity.ReplaceAllStringFunc(escapes.Replace(text), html.UnescapeString)
	}
	return strings.TrimSpace(text)
}

// split returns the trimmed parts of text between separators that no bracket
// encloses, so that ACK(V,0) is one part. A quoted comma separates nothing either.
func split(text, separators string) (parts []string, balanced bool) {
	depth, from := 0, 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("([{⟨", r):
			depth++
		case strings.ContainsRune(")]}⟩", r) && depth > 0:
			depth--
		case depth > 0 || !strings.ContainsRune(separators, r):
		case i > 0 && quotedComma(text[i-1:]) && strings.TrimSpace(text[from:i-1]) == "":
		default:
			parts = append(parts, strings.TrimSpace(text[from:i]))
			from = i + 1
		}
	}
	return append(parts, strings.TrimSpace(text[from:])), depth == 0
}

func quotedComma(text string) bool {
	return strings.HasPrefix(text, `','`) || strings.HasPrefix(text, `","`)
}

// signs matches a list of single characters, which may be commas or brackets.
var signs = regexp.MustCompile(`^\S(\s*,\s*\S)*$`)

// commaList returns the items of a label such as "a, b", which is how automata-lib,
// FAdo and most people merge parallel edges.
func commaList(text string) (items []string, ok bool) {
	if !strings.Contains(text, ",") {
		return []string{text}, true
	}
	if signs.MatchString(text) && !quotedComma(text) {
		for pair := range slices.Chunk([]rune(strings.Join(strings.Fields(text), "")), 2) {
			items = append(items, string(pair[0]))
		}
		return items, true
	}
	items, balanced := split(text, ",")
	return items, balanced && !slices.Contains(items, "")
}

// An alphabet is the set of texts that stand on their own in some label.
type alphabet map[string]bool

// covers reports whether each of several parts is surely a letter: it is a single
// character, or it stands on its own elsewhere.
func (a alphabet) covers(parts []string) bool {
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !a[part] && !character(part) })
}

func character(text string) bool { return utf8.RuneCountInString(text) == 1 }

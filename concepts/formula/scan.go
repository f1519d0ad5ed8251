package formula

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is an operator, named by its ASCII sign, or one of the kinds below.
type token struct {
	kind byte
	text string // as written, but for a quoted name's quotes and escapes
	at   int    // offset in the formula
}

const (
	end    = 0
	bare   = 'n'
	quoted = '"'
	stray  = '?'
)

func (t token) isName() bool { return t.kind == bare || t.kind == quoted }

func (t token) String() string {
	if t.kind == end {
		return "the end"
	}
	return fmt.Sprintf("%.40q", t.text)
}

func operator(r rune) byte {
	switch r {
	case '&', '|', '^', '!', '(', ')', '=', ';':
		return byte(r)
	case '~', '¬':
		return '!'
	case '∧':
		return '&'
	case '∨':
		return '|'
	case '⊕':
		return '^'
	}
	return stray
}

func startsName(r rune) bool { return unicode.IsLetter(r) || r == '_' }

func endsName(r rune) bool {
	return !startsName(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("-[]", r)
}

// scan returns the first token at or after an offset, and the offset past it.
func scan(text string, at int) (token, int) {
	rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
	at = len(text) - len(rest)
	r, size := utf8.DecodeRuneInString(rest)
	kind := operator(r)
	switch {
	case rest == "":
		kind = end
	case strings.HasPrefix(rest, "&&"), strings.HasPrefix(rest, "||"):
		size = 2
	case r == '"':
		if written, err := strconv.QuotedPrefix(rest); err == nil && written != `""` {
			if name, _ := strconv.Unquote(written); utf8.ValidString(name) {
				return token{quoted, name, at}, at + len(written)
			}
		}
	case startsName(r) || unicode.IsDigit(r):
		size = strings.IndexFunc(rest, endsName)
		if size < 0 {
			size = len(rest)
		}
		if word := rest[:size]; word == "0" || word == "1" {
			kind = word[0]
		} else if startsName(r) {
			kind = bare
		}
	}
	return token{kind, rest[:size], at}, at + size
}

// position returns k if name is xk, with k from 1 and no leading zero, else 0.
func position(name string) int {
	if len(name) < 2 || name[0] != 'x' || name[1] < '1' || name[1] > '9' {
		return 0
	}
	k, _ := strconv.Atoi(name[1:]) // 0 if no number, and the largest int if too large
	return k
}

// An Error is a mistake in a formula. Lines and columns count from 1.
type Error struct {
	Line, Column int
	Cause        string
}

func (e *Error) Error() string {
	if e.Line > 1 {
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
	}
	return fmt.Sprintf("column %d: %s", e.Column, e.Cause)
}

func errorAt(text string, at int, format string, args ...any) error {
	before := text[:at]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return &Error{1 + strings.Count(before, "\n"), 1 + column, fmt.Sprintf(format, args...)}
}

package dot

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fallible/fallible/concepts/format/internal/source"
)

// A token is a sign such as '{', or one of the kinds below.
type token struct {
	kind byte
	text string // without the quotes or the outer angle brackets
	line int
}

const (
	end    = 0
	word   = 'w' // a name, a numeral or a keyword
	quoted = '"'
	markup = '<' // an HTML string
	arrow  = '>'
	stray  = '?'
)

func (t token) is(keyword string) bool { return t.kind == word && strings.EqualFold(t.text, keyword) }

func (t token) isID() bool { return t.kind == word || t.kind == quoted || t.kind == markup }

func (t token) String() string {
	if t.kind == end {
		return "the end"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// A scanner looks one token ahead. After a mistake it sees only the end.
type scanner struct {
	next token
	rest string
	line int
	err  error
}

func (s *scanner) fail(line int, format string, args ...any) {
	if s.err == nil {
		s.err = source.Errorf(line, format, args...)
	}
	s.next, s.rest = token{}, ""
}

func (s *scanner) advance(bytes int) (passed string) {
	passed, s.rest = s.rest[:bytes], s.rest[bytes:]
	for i := range len(passed) { // too short, as a rule, for strings.Count to pay
		if passed[i] == '\n' {
			s.line++
		}
	}
	return passed
}

func (s *scanner) take() token {
	t := s.next
	s.skipSpace()
	line := s.line
	kind, text := s.scan()
	if s.err == nil {
		s.next = token{kind, text, line}
	}
	return t
}

func (s *scanner) skipSpace() {
	for {
		switch r, size := utf8.DecodeRuneInString(s.rest); {
		case unicode.IsSpace(r):
			s.advance(size)
		case strings.HasPrefix(s.rest, "//"), strings.HasPrefix(s.rest, "#"):
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.advance(len(comment))
		case strings.HasPrefix(s.rest, "/*"):
			if comment, _, closed := strings.Cut(s.rest[2:], "*/"); closed {
				s.advance(len(comment) + 4)
			} else {
				s.fail(s.line, "the comment is never closed")
			}
		default:
			return
		}
	}
}

func (s *scanner) scan() (kind byte, text string) {
	switch {
	case s.rest == "":
		return end, ""
	case strings.HasPrefix(s.rest, "->"):
		return arrow, s.advance(2)
	case strings.ContainsRune("{}[]=;,:+", rune(s.rest[0])):
		kind = s.rest[0]
		return kind, s.advance(1)
	case s.rest[0] == '"':
		return quoted, s.quoted()
	case s.rest[0] == '<':
		return markup, s.markup()
	}
	size := len(s.rest) - len(strings.TrimLeftFunc(strings.TrimPrefix(s.rest, "-"), inWord))
	text = s.advance(max(size, 1))
	if size == 0 || text == "-" {
		return stray, text
	}
	if name := text[0] > '9' && !strings.Contains(text, "."); !name && !numeral.MatchString(text) { // Graphviz would split 5c in two
		s.fail(s.line, "%.40q is neither a name nor a number: put it in quotes", text)
	}
	return word, text
}

var numeral = regexp.MustCompile(`^-?(\.[0-9]+|[0-9]+\.?[0-9]*)$`)

func inWord(r rune) bool {
	return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && !unicode.IsSpace(r)
}

// unescape does what Graphviz does as it parses. Other escapes it leaves to the
// renderer, so they stay part of the text.
var unescape = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

func (s *scanner) quoted() string {
	for i := 1; i < len(s.rest); i++ {
		switch s.rest[i] {
		case '\\':
			i++
		case '"':
			text := s.advance(i + 1)[1:i]
			if strings.Contains(text, `\`) { // Replace allocates even if there is nothing to do
				text = unescape.Replace(text)
			}
			return text
		}
	}
	s.fail(s.line, "the quotation is never closed")
	return ""
}

func (s *scanner) markup() string {
	depth := 0
	for i := range len(s.rest) {
		switch s.rest[i] {
		case '<':
			depth++
		case '>':
			depth--
			if depth == 0 {
				return s.advance(i + 1)[1:i]
			}
		}
	}
	s.fail(s.line, "the HTML string is never closed")
	return ""
}

package concepts

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// MaxLetters bounds the alphabet of [Words], whose letters take a byte each.
const MaxLetters = 256

// Words is the domain of finite words over an alphabet. Each byte of a point is
// the index of a letter, so points concatenate and slice as words do.
//
// In text a word is its letters joined by dots, and the empty word is "-".
// Inside a letter, dots, percent signs and white space are written as in URLs.
type Words struct {
	// Letters is the alphabet, in order. Letters are distinct and not empty.
	Letters []string
	// Kind is that of the machines over the domain. Unless it is [Acceptor], no
	// [Const] is a concept there, and the outputs are not known in advance.
	Kind Kind
}

// HasOutputs reports whether d is the domain of Mealy or Moore machines.
func HasOutputs(d Domain) bool {
	words, ok := d.(Words)
	return ok && words.Kind != Acceptor
}

// Boolean returns the domain of the Boolean functions on the points of d, such as
// a region. That is d itself unless it has outputs.
func Boolean(d Domain) Domain {
	if words, ok := d.(Words); ok {
		return Words{Letters: words.Letters}
	}
	return d
}

// Letter returns the word that is letter a alone.
func Letter(a int) Point { return Point([]byte{byte(a)}) }

// Symbols returns the number of letters in all the words.
func Symbols(words []Point) (n int) {
	for _, w := range words {
		n += len(w)
	}
	return n
}

// Parse implements [Domain]. Where every letter is one character, the dots may
// be left out.
func (d Words) Parse(text string) (Point, error) {
	if text == "-" || text == "" {
		return "", nil
	}
	separator := "."
	long := func(letter string) bool { return len([]rune(letter)) > 1 }
	if !strings.ContainsAny(text, ".%") && !slices.ContainsFunc(d.Letters, long) {
		separator = ""
	}
	var word []byte
	for written := range strings.SplitSeq(text, separator) {
		letter, err := url.PathUnescape(written)
		a := slices.Index(d.Letters, letter)
		if err != nil || a < 0 {
			return "", fmt.Errorf("letter %d is %.40q, which is not in the alphabet", len(word)+1, written)
		}
		word = append(word, byte(a))
	}
	return Point(word), nil
}

// Format implements [Domain].
func (d Words) Format(p Point) string {
	if p == "" {
		return "-"
	}
	letters := make([]string, len(p))
	for i := range letters {
		letters[i] = escape(d.Letters[p[i]])
	}
	return strings.Join(letters, ".")
}

// FormatTrace writes a machine's outputs as a word is written, with "*" for one
// that is unanswered and "-" for one that is empty.
func (d Words) FormatTrace(t Trace) string {
	var outputs []string
	for _, a := range d.Steps(t) {
		switch a {
		case Unanswered:
			outputs = append(outputs, "*")
		case Output("*"):
			outputs = append(outputs, "%2A")
		default:
			outputs = append(outputs, cmp.Or(escape(a.String()), "-"))
		}
	}
	return cmp.Or(strings.Join(outputs, "."), "-")
}

// FormatReplies writes the traces if the domain has outputs, and otherwise the answers.
func FormatReplies(d Domain, answers []Answer, traces []Trace) (replies []string) {
	if HasOutputs(d) {
		for _, t := range traces {
			replies = append(replies, d.(Words).FormatTrace(t))
		}
		return replies
	}
	for _, a := range answers {
		replies = append(replies, a.String())
	}
	return replies
}

// Steps returns what the machine puts out of a trace: all but a Mealy machine's [Blank].
func (d Words) Steps(t Trace) []Answer {
	if d.Kind == Mealy {
		return t[1:]
	}
	return t
}

func escape(name string) string {
	var text []byte
	for _, r := range name {
		if r == '.' || r == '%' || name == "-" || unicode.IsSpace(r) || !unicode.IsPrint(r) {
			for _, b := range []byte(string(r)) {
				text = fmt.Appendf(text, "%%%02X", b)
			}
		} else {
			text = append(text, string(r)...)
		}
	}
	return string(text)
}

// Check implements [Domain].
func (d Words) Check(p Point) error {
	for i := range len(p) {
		if int(p[i]) >= len(d.Letters) {
			return fmt.Errorf("letter %d has index %d, but there are %d letters", i+1, p[i], len(d.Letters))
		}
	}
	return nil
}

// Admit implements [Domain].
func (d Words) Admit(c Concept) error {
	n := c.Shape().needs
	if d.Kind != Acceptor && n.kinds != onWords<<d.Kind {
		return fmt.Errorf("is not a %v", d.Kind)
	}
	if n.kinds&^(onWords<<d.Kind) != 0 {
		return errors.New("is not a Boolean function of words")
	}
	if n.kinds != 0 && n.letters != len(d.Letters) {
		return fmt.Errorf("does not have one transition for each of the %d letters", len(d.Letters))
	}
	return nil
}

func (d Words) String() string { return "words over " + count(len(d.Letters), "letter") }

// Draw implements [Domain]. A word has eight letters on average.
func (d Words) Draw(r *rand.Rand) (w Point) {
	for len(d.Letters) > 0 && r.IntN(9) > 0 {
		w += Letter(r.IntN(len(d.Letters)))
	}
	return w
}

func (d Words) classOf(Concept) Class { return d.Kind.Class() }

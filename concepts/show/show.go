// Package show words concepts and numbers for people. The command line's reports
// and the contest's pages both use it, so a new form is added here alone.
package show

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
)

// A Listing is a concept as a heading and lines, which may be too many to show.
type Listing struct {
	Heading string
	// Len is the number of lines, and Line words one of them.
	Len  int
	Line func(i int) string
	// Set says that a line means the same wherever it stands, as a term does and a
	// state does not. Two such listings can be compared line by line.
	Set bool
	// Formula says that there is one line, or none if it would be illegible.
	Formula bool
}

// Concept lists c: a DNF by its terms, shortest first, an automaton by its states and
// a diagram by its nodes. Any other form is one line, unless its size is over legible.
func Concept(domain concepts.Domain, c concepts.Concept, legible int) Listing {
	l := Listing{Heading: Kind(c)}
	switch c := c.(type) {
	case *concepts.DNF:
		terms := formula.ShortestFirst(c)
		l.Len, l.Set = len(terms), true
		l.Line = func(i int) string { return formula.Term(domain.(concepts.Assignments), terms[i]) }
	case *concepts.Machine:
		l.Heading += "; it starts in 0"
		if c.Kind() == concepts.Acceptor {
			l.Heading += ", and * accepts"
		}
		l.Len = c.Len()
		l.Line = func(q int) string { return stateLine(domain, q, c.State(q)) }
	case *concepts.Diagram:
		l.Heading += fmt.Sprintf("; it starts at %d, and ends at the value 0 or 1", c.Root())
		l.Len = int(c.Len() - concepts.FirstDecision)
		l.Line = func(i int) string {
			id := concepts.FirstDecision + int32(i)
			n := c.Node(id)
			return fmt.Sprintf("%2d  if %s then %d else %d", id, formula.Name(domain.(concepts.Assignments), int(n.Var)), n.Next[1], n.Next[0])
		}
	default:
		l.Formula = true
		if c.Shape().Size <= legible {
			l.Len = 1
			l.Line = func(int) string { return format.Line(domain, c) }
		}
	}
	return l
}

// Kind says in a few words what c is, and how large.
func Kind(c concepts.Concept) string {
	switch c := c.(type) {
	case *concepts.DNF:
		return Count(c.Len(), "term")
	case *concepts.Machine:
		if c.Kind() != concepts.Acceptor {
			return Sprintf("a %v with %s", c.Kind(), Count(c.Len(), "state"))
		}
		return "an automaton with " + Count(c.Len(), "state")
	case *concepts.Diagram:
		return "a decision diagram with " + Count(int(c.Len()), "node")
	default:
		return Sprintf("a formula of size %d", c.Shape().Size)
	}
}

func stateLine(domain concepts.Domain, q int, s concepts.State) string {
	mark := " "
	if s.Accepting {
		mark = "*"
	} else if s.Output != "" {
		mark = " says " + Output(s.Output) + " "
	}
	var line strings.Builder
	fmt.Fprintf(&line, "%2d%s", q, mark)
	for a, to := range s.Next {
		step := domain.Format(concepts.Letter(a))
		if len(s.Outputs) > 0 {
			step += "/" + Output(s.Outputs[a])
		}
		fmt.Fprintf(&line, "  %s:%d", step, to)
	}
	return line.String()
}

// Output words an answer. The text of an output is quoted unless it is one plain word.
func Output(a concepts.Answer) string {
	text := a.String()
	odd := func(r rune) bool { return r == '"' || unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if a.IsOutput() && (text == "" || text == "*" || strings.ContainsFunc(text, odd)) {
		return strconv.Quote(text)
	}
	return text
}

// Names returns what a person needs to write points of the domain, and what those
// are called. Addresses need none.
func Names(domain concepts.Domain) (noun string, names []string) {
	switch d := domain.(type) {
	case concepts.Assignments:
		for v := range d.Names {
			names = append(names, formula.Name(d, v))
		}
		return "names", names
	case concepts.Words:
		for a := range d.Letters {
			names = append(names, d.Format(concepts.Letter(a)))
		}
		return "letters", names
	default:
		return "", nil
	}
}

var english = message.NewPrinter(language.English)

// Sprintf is [fmt.Sprintf] with commas between the thousands.
func Sprintf(format string, args ...any) string { return english.Sprintf(format, args...) }

// Count returns n of a noun that takes an s in the plural: "1 lie", "1,024 lies".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Sprintf("%d %s", n, noun)
}

// Number returns n, which is not negative, with commas between the thousands.
func Number(n *big.Int) string {
	text := n.String()
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Shorten cuts text to at most the given number of characters, and marks the cut.
func Shorten(text string, most int) string {
	const mark = "..."
	characters := []rune(text)
	if len(characters) <= most {
		return text
	}
	return string(characters[:most-len(mark)]) + mark
}

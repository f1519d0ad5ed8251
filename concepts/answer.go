package concepts

import (
	"encoding/binary"
	"strings"
)

// An Answer is the reply to a membership query at one point: [False], [True], the
// [Output] of a machine, or [Unanswered]. The empty Answer is none of these.
type Answer string

// The answers about a Boolean function. Each is the character that stands for it.
const (
	False      Answer = "0"
	True       Answer = "1"
	Unanswered Answer = "*"
)

// AnswerOf returns [True] or [False].
func AnswerOf(value bool) Answer {
	if value {
		return True
	}
	return False
}

// Spell returns answers about a Boolean function as their characters, such as "01*".
func Spell(answers []Answer) string {
	var text []byte
	for _, a := range answers {
		text = append(text, a...)
	}
	return string(text)
}

// outputMark keeps an output such as "*" apart from [Unanswered].
const outputMark = "="

// Output returns the answer for which a Mealy or Moore machine writes the text.
func Output(text string) Answer { return Answer(outputMark + text) }

// Blank is the answer of every Mealy machine at the empty word, which takes no step.
const Blank Answer = outputMark

// IsOutput reports whether [Output] made a.
func (a Answer) IsOutput() bool { return strings.HasPrefix(string(a), outputMark) }

// String returns the text of an output, or else the answer's character.
func (a Answer) String() string { return strings.TrimPrefix(string(a), outputMark) }

// appendTo appends a with its length, so that no two lists of answers read alike.
func (a Answer) appendTo(b []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(a))), a...)
}

// Answer implements [Concept].
func (c Const) Answer(p Point) Answer { return AnswerOf(c.Eval(p)) }

// Answer implements [Concept].
func (f *DNF) Answer(p Point) Answer { return AnswerOf(f.Eval(p)) }

// Answer implements [Concept].
func (c *CNF) Answer(p Point) Answer { return AnswerOf(c.Eval(p)) }

// Answer implements [Concept].
func (c *Circuit) Answer(p Point) Answer { return AnswerOf(c.Eval(p)) }

// Answer implements [Concept].
func (b *Branch) Answer(p Point) Answer { return AnswerOf(b.Eval(p)) }

// Answer implements [Concept].
func (a *And) Answer(p Point) Answer { return AnswerOf(a.Eval(p)) }

// Answer implements [Concept].
func (a *Address) Answer(p Point) Answer { return AnswerOf(a.Eval(p)) }

// Package concepts holds what a teacher and a learner talk about: domains and
// their points, the functions over them, and the public rules of a lesson.
//
// Concepts are immutable and share structure. A learner that adds one term to a
// formula of 46,000 gets a new formula for the price of the term, and [Diff]
// finds that term again at the same price.
package concepts

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// A Concept is a function on the points of a [Domain]: a target or a
// hypothesis. The forms are [Const], [*DNF], [*CNF], [*Circuit], [*Diagram],
// [*Branch] and [*And] over assignments, [Const], [*Machine] and [*Prefix] over
// words, and [*Address] over addresses.
//
// Concepts can be compared with ==. Identical ones are the same function; the
// converse does not hold.
//
//sumtype:decl
type Concept interface {
	// Answer returns the value at p, a point of a domain that admits the concept.
	Answer(p Point) Answer
	// Eval reports whether that value is [True]. A machine's output never is.
	Eval(p Point) bool
	// Shape describes how the concept is written. It takes constant time.
	Shape() Shape
	// monotone is [Monotone]. Being unexported, it also closes the list of forms.
	monotone() bool
}

// A Shape is what can be said of a concept without reading it through.
type Shape struct {
	// Size counts terms and their literals, gates, transitions and tree nodes.
	Size int
	// Depth is the number of tree nodes on the longest path to a leaf.
	Depth int
	// Digest is the same for concepts that are written alike.
	Digest Digest

	needs needs
}

// needs is what a concept demands of its domain.
type needs struct {
	variables int // one more than the highest variable that may be read
	letters   int // size of the alphabet; negative if parts disagree
	kinds     kinds
}

type kinds uint8

const (
	onAssignments kinds = 1 << iota
	onAddresses
	onWords // as a DFA; each other [Kind] of machine has one of the next bits
)

func (n needs) and(m needs) needs {
	letters := max(n.letters, m.letters)
	if n.letters != 0 && m.letters != 0 && n.letters != m.letters {
		letters = -1
	}
	return needs{max(n.variables, m.variables), letters, n.kinds | m.kinds}
}

// A Digest names a concept as written. Digests of terms and states are summed,
// so a change costs what it touches. A sum can be made to collide on purpose:
// use digests to recognise a repeat, never as proof that concepts are equal.
type Digest [2]uint64

func (d Digest) String() string { return fmt.Sprintf("%016x%016x", d[0], d[1]) }

func (d Digest) plus(e Digest) Digest  { return Digest{d[0] + e[0], d[1] + e[1]} }
func (d Digest) minus(e Digest) Digest { return Digest{d[0] - e[0], d[1] - e[1]} }

// digest hashes a head, which tells forms and positions apart, and a body.
func digest[T ~int32 | ~uint32 | ~uint8](form byte, head int, body []T) Digest {
	return hash(appendNumbers(append(make([]byte, 0, 256), form), head, body))
}

func appendNumbers[T ~int32 | ~uint32 | ~uint8](b []byte, head int, body []T) []byte {
	b = binary.AppendVarint(b, int64(head))
	for _, x := range body {
		b = binary.AppendVarint(b, int64(x))
	}
	return b
}

func hash(b []byte) Digest {
	sum := sha256.Sum256(b)
	return Digest{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// Const is a constant function, over assignments or words.
type Const bool

// Eval implements [Concept].
func (c Const) Eval(Point) bool { return bool(c) }

// Shape implements [Concept].
func (c Const) Shape() Shape {
	if c {
		return Shape{Size: 1, Digest: Digest{0, 1}}
	}
	return Shape{Size: 1, Digest: Digest{1, 0}}
}

func (Const) monotone() bool { return true }

// Monotone reports whether c is written without negation, which proves that
// turning a 0 into a 1 never turns its value from true to false.
func Monotone(c Concept) bool { return c.monotone() }

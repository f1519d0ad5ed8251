package concepts

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A Point is a member of a [Domain], which says what its bytes mean. Points are
// strings so that they are immutable and can key a map.
type Point string

// A Domain is the set on which a target is defined: [Assignments], [Words] or
// [Addresses].
//
//sumtype:decl
type Domain interface {
	// Parse reads a point as people write it.
	Parse(text string) (Point, error)
	// Format is the inverse of Parse. Its result has no white space.
	Format(p Point) string
	// Check says why p is not in the domain, if it is not.
	Check(p Point) error
	// Admit says why c is not a function on the domain, if it is not.
	// It takes constant time.
	Admit(c Concept) error
	// String describes the domain in a few words.
	String() string
	// Draw returns a random point.
	Draw(r *rand.Rand) Point
	// classOf is [ClassOf]. Being unexported, it also closes the list of domains.
	classOf(c Concept) Class
}

// ClassOf returns the class that is apparent from how c, a concept over d, is written.
func ClassOf(d Domain, c Concept) Class { return d.classOf(c) }

// ParsePoints reads points of the domain as people write them.
func ParsePoints(d Domain, texts []string) ([]Point, error) {
	points := make([]Point, len(texts))
	for i, text := range texts {
		var err error
		if points[i], err = d.Parse(text); err != nil {
			return nil, fmt.Errorf("point %d, %.40q: %w", i+1, text, err)
		}
	}
	return points, nil
}

// MaxVariables bounds the variables of [Assignments]. It keeps a full batch of
// points within one message.
const MaxVariables = 16384

// Assignments is the domain {0,1}ⁿ. A point is n bytes '0' or '1', x1 leftmost.
// In code variables count from 0, so x1 is variable 0.
type Assignments struct {
	// Names has one distinct name for each variable.
	Names []string
}

// Variables returns the assignments to x1…xn.
func Variables(n int) Assignments {
	names := make([]string, n)
	for v := range names {
		names[v] = "x" + strconv.Itoa(v+1)
	}
	return Assignments{names}
}

// N returns the number of variables.
func (d Assignments) N() int { return len(d.Names) }

// Fill returns the point that gives every variable the same value.
func (d Assignments) Fill(value bool) Point {
	return Point(strings.Repeat(string(Digit(value)), d.N()))
}

// Parse implements [Domain].
func (d Assignments) Parse(text string) (Point, error) { return Point(text), d.Check(Point(text)) }

// Format implements [Domain].
func (Assignments) Format(p Point) string { return string(p) }

// Check implements [Domain].
func (d Assignments) Check(p Point) error { return checkBits(string(p), d.N()) }

func checkBits(bits string, n int) error {
	for i, r := range bits {
		if r != '0' && r != '1' {
			return fmt.Errorf("character %d is %q, want 0 or 1", i+1, r)
		}
	}
	if len(bits) != n {
		return fmt.Errorf("has %d bits, want %d", len(bits), n)
	}
	return nil
}

// Admit implements [Domain].
func (d Assignments) Admit(c Concept) error {
	n := c.Shape().needs
	if n.kinds&^onAssignments != 0 {
		return errors.New("is not a function of assignments")
	}
	if n.variables > d.N() {
		return fmt.Errorf("uses x%d, but there are %d variables", n.variables, d.N())
	}
	return nil
}

func (d Assignments) String() string { return count(d.N(), "variable") }

// Draw implements [Domain].
func (d Assignments) Draw(r *rand.Rand) Point { return Point(drawBits(d.N(), r)) }

func drawBits(n int, r *rand.Rand) string {
	bits := make([]byte, n)
	for i := range bits {
		bits[i] = Digit(r.IntN(2) == 1)
	}
	return string(bits)
}

func (Assignments) classOf(c Concept) Class {
	if c.monotone() {
		return ClassMonotone
	}
	return ClassBoolean
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Digit returns '1' for true and '0' for false.
func Digit(value bool) byte {
	if value {
		return '1'
	}
	return '0'
}

// Bit returns the value of variable v in the assignment p.
func (p Point) Bit(v int) bool { return p[v] == '1' }

// Flip returns the assignment p with the given variables inverted.
func (p Point) Flip(variables ...int) Point {
	b := []byte(p)
	for _, v := range variables {
		b[v] ^= 1
	}
	return Point(b)
}

// Ones returns, in order, the variables that are 1 in the assignment p.
func (p Point) Ones() []int {
	ones := make([]int, 0, strings.Count(string(p), "1"))
	for v := range len(p) {
		if p.Bit(v) {
			ones = append(ones, v)
		}
	}
	return ones
}

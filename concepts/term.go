package concepts

import (
	"slices"
	"strconv"
	"strings"
)

// A Literal demands one value of one variable. Literals sort by variable.
type Literal int32

// Lit returns the literal that holds when variable v has the given value.
func Lit(v int, value bool) Literal {
	if value {
		return Literal(2*v + 1)
	}
	return Literal(2 * v)
}

// Var returns the literal's variable, counting from 0.
func (l Literal) Var() int { return int(l >> 1) }

// Value returns the value that the literal demands.
func (l Literal) Value() bool { return l&1 == 1 }

// Not returns the opposite literal.
func (l Literal) Not() Literal { return l ^ 1 }

// Eval reports whether the literal holds at the assignment p.
func (l Literal) Eval(p Point) bool { return p[l>>1]&1 == byte(l&1) }

func (l Literal) String() string {
	name := "x" + strconv.Itoa(l.Var()+1)
	if l.Value() {
		return name
	}
	return "!" + name
}

// A Term is a conjunction of literals on distinct variables, in ascending
// order. The empty term is true. Terms are shared: never change one in place.
type Term []Literal

// NewTerm returns the conjunction of literals given in any order, or false if
// two of them contradict each other.
func NewTerm(literals ...Literal) (Term, bool) {
	t := slices.Clone(literals)
	slices.Sort(t)
	t = slices.Compact(t)
	for i := 1; i < len(t); i++ {
		if t[i].Var() == t[i-1].Var() {
			return nil, false
		}
	}
	return t, true
}

// Above returns the monotone term that is true at the assignment p and above.
func Above(p Point) Term {
	t := make(Term, 0, strings.Count(string(p), "1"))
	for v := range len(p) {
		if p.Bit(v) {
			t = append(t, Lit(v, true))
		}
	}
	return t
}

// Only returns the term that is true at the assignment p alone.
func Only(p Point) Term {
	t := make(Term, len(p))
	for v := range t {
		t[v] = Lit(v, p.Bit(v))
	}
	return t
}

// Eval reports whether every literal holds at the assignment p.
func (t Term) Eval(p Point) bool {
	for _, l := range t {
		if !l.Eval(p) {
			return false
		}
	}
	return true
}

// Force returns the assignment nearest to p that satisfies t. This is the
// projection pᵀ(a) of Bisht, Bshouty and Khoury.
func (t Term) Force(p Point) Point {
	b := []byte(p)
	for _, l := range t {
		b[l.Var()] = Digit(l.Value())
	}
	return Point(b)
}

// Opposite returns t with each literal negated. It turns a clause into the term
// that the clause excludes, and back.
func (t Term) Opposite() Term {
	u := make(Term, len(t))
	for i, l := range t {
		u[i] = l.Not()
	}
	return u
}

func (t Term) String() string {
	if len(t) == 0 {
		return "1"
	}
	names := make([]string, len(t))
	for i, l := range t {
		names[i] = l.String()
	}
	return strings.Join(names, "&")
}

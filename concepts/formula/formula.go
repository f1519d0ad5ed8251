// Package formula reads and writes Boolean formulas such as x1&x2 | !x3.
//
//	formula    = [ "variables" name { name } ";" ] { name "=" expression ";" } expression
//	expression = operand { ( "&" | "^" | "|" ) operand }
//	operand    = "0" | "1" | name | "!" operand | "(" expression ")"
//
// & binds tighter than ^, and ^ than |. A name that is not a letter followed by
// letters, digits and _-[] is quoted as in Go. A comment runs from # to the end
// of its line. Definitions keep the text of a circuit as small as the circuit.
package formula

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
)

const (
	// MaxNesting bounds parentheses and negations, and so the parser's stack.
	// [Format] uses definitions to stay far below it.
	MaxNesting = 10_000
	// MaxSymbols bounds operands. The largest hypothesis that a teacher takes by
	// default can be written with every literal negated.
	MaxSymbols = 1 << 23
	// MaxName bounds the bytes of a name, as all names travel with a lesson's rules.
	MaxName = 1024

	keyword = "variables"
)

// Parse reads a formula and finds its domain. That is the declared variables, or
// x1…xn if no other names occur, or else the names in order, e2 before e10.
//
// A disjunction of terms gives a [*concepts.DNF], a conjunction of clauses a
// [*concepts.CNF], and anything else a [*concepts.Circuit]. Errors are [*Error].
func Parse(text string) (concepts.Assignments, concepts.Concept, error) {
	s, err := parse(text)
	if err != nil {
		return concepts.Assignments{}, nil, err
	}
	d := concepts.Assignments{Names: s.declared}
	if s.declared == nil {
		if d, err = s.implied(); err != nil {
			return d, nil, err
		}
	}
	index, variables := indexOf(d), make([]int, len(s.uses))
	for i, use := range s.uses {
		var ok bool
		variables[i], ok = index[use.text]
		if !ok {
			return d, nil, errorAt(text, use.at, "%v is not among the declared variables", use)
		}
	}
	return d, s.concept(variables), nil
}

// ParseIn reads a formula over a given domain. Beside its name, the k-th variable
// is always called xk. Where xk is the name of another variable, quote it to mean
// that one.
func ParseIn(d concepts.Assignments, text string) (concepts.Concept, error) {
	s, err := parse(text)
	if err != nil {
		return nil, err
	}
	var index map[string]int // made only if needed: programs send thousands of formulas
	variables := make([]int, len(s.uses))
	for i, use := range s.uses {
		if k := position(use.text); use.kind == bare && 0 < k && k <= d.N() {
			variables[i] = k - 1
			continue
		}
		if index == nil {
			index = indexOf(d)
		}
		var ok bool
		variables[i], ok = index[use.text]
		if !ok {
			return nil, errorAt(text, use.at, "%v is not one of the %v", use, d)
		}
	}
	for i, use := range s.uses {
		if v, named := index[use.text]; named && v != variables[i] {
			return nil, errorAt(text, use.at, "%s is the name of variable %d, but also means variable %d: quote names, or use only x1…x%d",
				use.text, v+1, variables[i]+1, d.N())
		}
	}
	return s.concept(variables), nil
}

func indexOf(d concepts.Assignments) map[string]int {
	index := make(map[string]int, d.N())
	for v, name := range d.Names {
		index[name] = v
	}
	return index
}

// implied returns the domain of a formula that declares none.
func (s *syntax) implied() (concepts.Assignments, error) {
	var names []string
	n, numbered, last := 1, true, 0
	for _, use := range s.uses {
		k := position(use.text)
		if k > n {
			n, last = k, use.at
		}
		names, numbered = append(names, use.text), numbered && k > 0
	}
	slices.SortFunc(names, CompareNames)
	names = slices.Compact(names)
	if !numbered {
		n, last = len(names), s.uses[len(s.uses)-1].at
	}
	switch {
	case n > concepts.MaxVariables:
		return concepts.Assignments{}, errorAt(s.text, last, "there are more than %d variables", concepts.MaxVariables)
	case numbered:
		return concepts.Variables(n), nil
	}
	return concepts.Assignments{Names: names}, nil
}

// CompareNames orders names as text, but a number at their end by its value.
func CompareNames(a, b string) int {
	stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

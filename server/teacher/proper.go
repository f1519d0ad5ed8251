package teacher

import (
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// proper reports whether the rules allow h to be written as it is, and if not
// names the form that they demand. The size of a hypothesis is not held against it.
func proper(rules concepts.Rules, h concepts.Concept) (form string, ok bool) {
	if _, constant := h.(concepts.Const); constant || !rules.Proper {
		return "", true
	}
	switch rules.Class {
	case concepts.ClassMonotone:
		return "a DNF with no negation", width(h, false) >= 0 && concepts.Monotone(h)
	case concepts.ClassDNF:
		return "a DNF", width(h, false) >= 0
	case concepts.ClassCNF:
		if rules.Width > 0 {
			w := width(h, true)
			return fmt.Sprintf("a CNF with at most %d literals in a clause", rules.Width), w >= 0 && w <= rules.Width
		}
		return "a CNF", width(h, true) >= 0
	case concepts.ClassTree:
		return "a tree of branches with constants at its leaves", decisionTree(h)
	case concepts.ClassParity:
		return "a circuit of XOR gates", parity(h)
	case concepts.ClassDFA, concepts.ClassMealy, concepts.ClassMoore:
		_, ok := h.(*concepts.Machine)
		return "one automaton", ok
	}
	return "", true // the domain admits nothing else
}

// width returns the length of the longest term of h or, if clauses is set, its
// longest clause. It returns -1 if h cannot be read in that form. One term is
// also a CNF and one clause a DNF, whichever way they arrive.
func width(h concepts.Concept, clauses bool) int {
	f, ok := h.(*concepts.DNF)
	c, cnf := h.(*concepts.CNF)
	if cnf {
		f = c.Excluded()
	} else if !ok {
		return -1
	}
	longest := 0
	for t := range f.Terms() {
		longest = max(longest, len(t))
	}
	switch {
	case cnf == clauses:
		return longest
	case f.Len() <= 1:
		return 1
	case longest <= 1:
		return f.Len()
	}
	return -1
}

func decisionTree(h concepts.Concept) bool {
	if b, ok := h.(*concepts.Branch); ok {
		return decisionTree(b.Parts()[0]) && decisionTree(b.Parts()[1])
	}
	_, ok := h.(concepts.Const)
	return ok
}

func parity(h concepts.Concept) bool {
	return !slices.ContainsFunc(concepts.Lower(h).Gates(), func(g concepts.Gate) bool { return g.Op == concepts.OpAnd })
}

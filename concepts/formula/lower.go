package formula

import "github.com/fallible/fallible/concepts"

// A lowering turns syntax into a concept.
type lowering struct {
	variables []int // by use
	defined   []concepts.Wire
	concepts.Builder
}

func (s *syntax) concept(variables []int) concepts.Concept {
	l := lowering{variables: variables}
	if terms, ok := l.terms(s.root, true, nil); ok {
		return concepts.NewDNF(terms...)
	}
	if terms, ok := l.terms(s.root, false, nil); ok {
		return concepts.Excluding(concepts.NewDNF(terms...))
	}
	for _, body := range s.definitions {
		l.defined = append(l.defined, l.wire(body))
	}
	return l.Circuit(l.wire(s.root))
}

// anyOf and allOf return the operator that has the value as soon as any operand
// has it, and the one that has it only when all do.
func anyOf(value bool) byte { return allOf(!value) }

func allOf(value bool) byte {
	if value {
		return '&'
	}
	return '|'
}

// terms appends the terms on which n has the value, if they can be read off.
func (l *lowering) terms(n node, value bool, terms []concepts.Term) (_ []concepts.Term, ok bool) {
	if n.op == anyOf(value) {
		for _, arg := range n.args {
			terms, ok = l.terms(arg, value, terms)
			if !ok {
				return nil, false
			}
		}
		return terms, true
	}
	literals, ok := l.literals(n, value, nil)
	if t, consistent := concepts.NewTerm(literals...); consistent {
		terms = append(terms, t)
	}
	return terms, ok
}

// literals appends the literals that give n the value, if it takes all of them.
func (l *lowering) literals(n node, value bool, literals []concepts.Literal) (_ []concepts.Literal, ok bool) {
	switch n.op {
	case 'v':
		return append(literals, concepts.Lit(l.variables[n.index], value)), true
	case concepts.Digit(value):
		return literals, true
	case concepts.Digit(!value):
		return append(literals, concepts.Lit(0, true), concepts.Lit(0, false)), true
	case '!':
		return l.literals(n.args[0], !value, literals)
	case allOf(value):
		for _, arg := range n.args {
			literals, ok = l.literals(arg, value, literals)
			if !ok {
				break
			}
		}
	}
	return literals, ok
}

func (l *lowering) wire(n node) concepts.Wire {
	args := make([]concepts.Wire, len(n.args))
	for i, arg := range n.args {
		args[i] = l.wire(arg)
	}
	switch n.op {
	case 'v':
		return l.Var(l.variables[n.index])
	case '=':
		return l.defined[n.index]
	case '!':
		return args[0].Not()
	case '&':
		return l.And(args...)
	case '|':
		return l.Or(args...)
	case '^':
		return l.Xor(args...)
	}
	return l.Add(concepts.Const(n.op == '1'))
}

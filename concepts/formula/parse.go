package formula

import (
	"github.com/fallible/fallible/concepts"
)

// A node is a constant '0' or '1', a variable 'v', a defined name '=', or an
// operator with its operands.
type node struct {
	op    byte
	index int32 // into the uses for 'v', and into the definitions for '='
	args  []node
}

// syntax is a parsed formula whose variables are not yet numbered.
type syntax struct {
	text        string
	declared    []string
	definitions []node
	uses        []token // the first use of each variable
	root        node
}

// A parser descends the grammar in the package comment. After a mistake it sees
// only the end, so its rules need not check for one.
type parser struct {
	syntax
	next    token
	offset  int // past next
	names   map[token]node
	unused  []token // by definition: its name, until that is used
	depth   int
	symbols int
	err     error
}

func parse(text string) (*syntax, error) {
	p := &parser{syntax: syntax{text: text}, names: map[token]node{}}
	p.take()
	if p.next.kind == bare && p.next.text == keyword && p.peek().isName() {
		p.declaration()
	}
	for p.next.kind == bare && p.peek().kind == '=' {
		p.definition()
	}
	p.root = p.expression(0)
	if p.next.kind == ';' && p.peek().kind == end {
		p.take()
	}
	p.expect(end, "an operator (&, | or ^) or the end")
	for _, name := range p.unused {
		if name.isName() { // its use is likely misspelt, and so taken for a variable
			p.fail(name, "%v is defined, but never used", name)
		}
	}
	return &p.syntax, p.err
}

func (p *parser) fail(t token, format string, args ...any) {
	if p.err == nil {
		p.err = errorAt(p.text, t.at, format, args...)
	}
	p.next, p.offset = token{}, len(p.text)
}

func (p *parser) peek() token {
	t, _ := scan(p.text, p.offset)
	return t
}

func (p *parser) take() token {
	t := p.next
	p.next, p.offset = scan(p.text, p.offset)
	if len(p.next.text) > MaxName {
		p.fail(p.next, "the name is longer than %d bytes", MaxName)
	}
	return t
}

func (p *parser) expect(kind byte, want string) {
	if t := p.take(); t.kind != kind {
		p.fail(t, "found %v, want %s", t, want)
	}
}

func (p *parser) declaration() {
	seen := map[string]bool{}
	for p.take(); p.next.isName(); {
		t := p.take()
		if seen[t.text] {
			p.fail(t, "%v is declared twice", t)
		} else if len(seen) == concepts.MaxVariables {
			p.fail(t, "there are more than %d variables", concepts.MaxVariables)
		}
		p.declared, seen[t.text] = append(p.declared, t.text), true
	}
	p.expect(';', "a name or ;")
}

func (p *parser) definition() {
	name := p.take()
	p.take()
	body := p.expression(0)
	p.expect(';', "an operator, or ; and then the formula that uses "+name.String())
	key := token{kind: bare, text: name.text}
	if _, taken := p.names[key]; taken {
		p.fail(name, "%v is already in use, so it cannot be defined here", name)
	}
	p.names[key] = node{op: '=', index: int32(len(p.definitions))}
	p.definitions, p.unused = append(p.definitions, body), append(p.unused, name)
}

// binary lists the operators, from the one that binds least.
const binary = "|^&"

func (p *parser) expression(level int) node {
	if level == len(binary) {
		return p.operand()
	}
	first := p.expression(level + 1)
	if p.next.kind != binary[level] {
		return first
	}
	n := node{op: binary[level], args: []node{first}}
	for p.next.kind == n.op {
		p.take()
		n.args = append(n.args, p.expression(level+1))
	}
	return n
}

func (p *parser) operand() (n node) {
	t := p.take()
	p.symbols++
	if p.symbols > MaxSymbols {
		p.fail(t, "the formula has more than %d operands", MaxSymbols)
	} else if p.depth > MaxNesting {
		p.fail(t, "the formula is nested more than %d deep", MaxNesting)
	}
	p.depth++
	switch t.kind {
	case '0', '1':
		n = node{op: t.kind}
	case bare, quoted:
		n = p.name(t)
	case '!':
		n = node{op: '!', args: []node{p.operand()}}
	case '(':
		n = p.expression(0)
		p.expect(')', "an operator (&, | or ^) or )")
	default:
		p.fail(t, "found %v, want a variable, 0, 1, ! or (", t)
	}
	p.depth--
	return n
}

func (p *parser) name(t token) node {
	key := token{kind: t.kind, text: t.text}
	n, known := p.names[key]
	if !known {
		if len(p.uses) == 2*concepts.MaxVariables { // each can be spelt in two ways
			p.fail(t, "there are more than %d variables", concepts.MaxVariables)
		}
		n = node{op: 'v', index: int32(len(p.uses))}
		p.names[key], p.uses = n, append(p.uses, t)
	} else if n.op == '=' {
		p.unused[n.index] = token{}
	}
	return n
}

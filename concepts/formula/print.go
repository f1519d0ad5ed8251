package formula

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
)

// Name returns variable v as a formula spells it.
func Name(d concepts.Assignments, v int) string {
	name := d.Names[v]
	t, _ := scan(name, 0)
	if k := position(name); t.kind != bare || t.text != name || k > 0 && k != v+1 {
		return strconv.Quote(name)
	}
	return name
}

// Term returns t as a formula.
func Term(d concepts.Assignments, t concepts.Term) string {
	return cmp.Or(join(d, t, "&"), "1")
}

func join(d concepts.Assignments, literals []concepts.Literal, operator string) string {
	names := make([]string, len(literals))
	for i, l := range literals {
		names[i] = Name(d, l.Var())
		if !l.Value() {
			names[i] = "!" + names[i]
		}
	}
	return strings.Join(names, operator)
}

// Format returns c on one line, which [ParseIn] reads back.
func Format(d concepts.Assignments, c concepts.Concept) string { return format(d, c, " ") }

// Document returns c as the text of a file, with a term, clause or definition on
// each line. It declares the variables, so [Parse] gives the same domain back.
func Document(d concepts.Assignments, c concepts.Concept) string {
	names := make([]string, d.N())
	for v := range names {
		names[v] = Name(d, v)
	}
	return keyword + " " + strings.Join(names, " ") + ";\n" + format(d, c, "\n") + "\n"
}

func format(d concepts.Assignments, c concepts.Concept, gap string) string {
	var parts []string
	switch c := c.(type) {
	case *concepts.DNF:
		for _, t := range ShortestFirst(c) {
			parts = append(parts, Term(d, t))
		}
		return cmp.Or(strings.Join(parts, " |"+gap), "0")
	case *concepts.CNF:
		for _, t := range ShortestFirst(c.Excluded()) {
			parts = append(parts, "("+cmp.Or(join(d, t.Opposite(), "|"), "0")+")")
		}
		return cmp.Or(strings.Join(parts, " &"+gap), "1")
	default:
		return formatCircuit(d, concepts.Lower(c), gap)
	}
}

// ShortestFirst returns the terms of f in the order in which people read cut sets.
func ShortestFirst(f *concepts.DNF) []concepts.Term {
	return slices.SortedFunc(f.Terms(), func(s, t concepts.Term) int {
		return cmp.Or(cmp.Compare(len(s), len(t)), slices.Compare(s, t))
	})
}

// maxInline bounds the depth of the gates that one expression spells out.
const maxInline = 64

// A printer writes a circuit, with a definition for each gate that is read twice.
type printer struct {
	strings.Builder
	gates []concepts.Gate
	names []string // by gate; empty if the gate is spelt out
	// inverted marks the gates that read best as an OR. A name stands for that OR,
	// so a monotone circuit is written without negation.
	inverted []bool
}

func (p *printer) negative(w concepts.Wire) bool { return w.Negated() != p.inverted[w.Gate()] }

func formatCircuit(d concepts.Assignments, c *concepts.Circuit, gap string) string {
	size := len(c.Gates())
	p := printer{gates: c.Gates(), names: make([]string, size), inverted: make([]bool, size)}
	readers, depth := make([]int, size), make([]int, size)
	for _, g := range p.gates {
		readers[g.A.Gate()]++
		readers[g.B.Gate()]++
	}
	prefix, defined := "g", 0
	for slices.ContainsFunc(d.Names, func(name string) bool { return strings.TrimRight(name, "0123456789") == prefix }) {
		prefix += "_"
	}
	for i, g := range p.gates {
		switch g.Op {
		case concepts.OpVar:
			p.names[i] = Name(d, int(g.Var))
		case concepts.OpAnd, concepts.OpXor:
			w := concepts.WireOf(i)
			p.inverted[i] = p.negative(g.A) && p.negative(g.B)
			if p.inverted[i] {
				w = w.Not()
			}
			depth[i] = 1 + max(depth[g.A.Gate()], depth[g.B.Gate()])
			if readers[i] > 1 || depth[i] > maxInline {
				defined++
				name := prefix + strconv.Itoa(defined)
				p.WriteString(name + " = ")
				p.wire(w, '|')
				p.WriteString(";" + gap)
				p.names[i], depth[i] = name, 0
			}
		}
	}
	p.wire(c.Output(), '|')
	return p.String()
}

// wire writes w as an operand of the outer operator.
func (p *printer) wire(w concepts.Wire, outer byte) {
	g := p.gates[w.Gate()]
	switch name := p.names[w.Gate()]; {
	case g.Op == concepts.OpFalse:
		p.WriteByte(concepts.Digit(w.Negated()))
	case name != "" && p.negative(w):
		p.WriteString("!" + name)
	case name != "":
		p.WriteString(name)
	case g.Op == concepts.OpXor && w.Negated():
		p.operation(g.A.Not(), " ^ ", g.B, outer)
	case g.Op == concepts.OpXor:
		p.operation(g.A, " ^ ", g.B, outer)
	case w.Negated():
		p.operation(g.A.Not(), " | ", g.B.Not(), outer)
	default:
		p.operation(g.A, "&", g.B, outer)
	}
}

func (p *printer) operation(a concepts.Wire, sign string, b concepts.Wire, outer byte) {
	op := sign[len(sign)/2]
	if strings.IndexByte(binary, op) < strings.IndexByte(binary, outer) {
		p.WriteByte('(')
		defer p.WriteByte(')')
	}
	p.wire(a, op)
	p.WriteString(sign)
	p.wire(b, op)
}

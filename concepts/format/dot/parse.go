package dot

import (
	"cmp"
	"strings"

	"github.com/fallible/fallible/concepts/format/internal/source"
)

// attributes are those that can matter to an automaton.
type attributes struct{ label, shape, style, peripheries, class, dir, arrowhead, arrowtail token }

func (a *attributes) set(key string, value token) {
	switch key {
	case "label":
		a.label = value
	case "shape":
		a.shape = value
	case "style":
		a.style = value
	case "peripheries":
		a.peripheries = value
	case "class":
		a.class = value
	case "dir":
		a.dir = value
	case "arrowhead":
		a.arrowhead = value
	case "arrowtail":
		a.arrowtail = value
	}
}

// with returns a, overridden by the attributes that b has.
func (a *attributes) with(b attributes) attributes {
	return attributes{
		cmp.Or(b.label, a.label), cmp.Or(b.shape, a.shape), cmp.Or(b.style, a.style), cmp.Or(b.peripheries, a.peripheries),
		cmp.Or(b.class, a.class), cmp.Or(b.dir, a.dir), cmp.Or(b.arrowhead, a.arrowhead), cmp.Or(b.arrowtail, a.arrowtail),
	}
}

func (a *attributes) invisible() bool { return strings.Contains(a.style.text, "invis") }

type node struct {
	name string
	attributes
	// [graph.drawing] sets these: whether an arrow enters it, and a labelled one leaves it.
	entered, reads bool
}

// An edge keeps only what its attributes come to, as there may be millions.
type edge struct {
	from, to *node
	line     int
	label    token
	// forward and back say which of its ends have arrowheads.
	forward, back, invisible bool
}

func (e *edge) draw(a *attributes) {
	e.label, e.invisible = a.label, a.invisible()
	e.forward = a.dir.text != "back" && a.dir.text != "none" && a.arrowhead.text != "none"
	e.back = (a.dir.text == "back" || a.dir.text == "both") && a.arrowtail.text != "none"
}

// A graph has its subgraphs dissolved and its defaults applied.
type graph struct {
	name   string
	strict bool
	attributes
	nodes map[string]*node
	edges []edge
}

// defaults are the attributes of nodes and edges that are yet to be made.
type defaults struct{ node, edge attributes }

// A scope is a graph or subgraph. One with a name can be opened again, and then
// still has its own defaults.
type scope struct {
	graph        attributes
	own, current defaults // the latter include those of the enclosing scopes
	subgraphs    map[string]*scope
	depth        int
	populated    bool // a node has been named in it
}

// inherit puts the scope's own defaults over those given.
func (s *scope) inherit(d *defaults) {
	s.current = defaults{d.node.with(s.own.node), d.edge.with(s.own.edge)}
}

// A parser follows the grammar at graphviz.org/doc/info/lang.html. It also takes
// lists of nodes such as "a, b [shape=doublecircle]", as Graphviz does. Gonum's
// parser refuses those, and keeps no line for a message about an edge.
type parser struct {
	scanner
	graph
	mentions []*node // every node so far, as often as it is named
}

func parse(text string) (*graph, error) {
	p := parser{scanner: scanner{rest: text, line: 1}, graph: graph{nodes: map[string]*node{}}}
	p.edges = make([]edge, 0, min(strings.Count(text, "->"), source.MaxSize))
	p.take()
	p.strict = p.next.is("strict")
	if p.strict {
		p.take()
	}
	if t := p.take(); !t.is("digraph") {
		p.fail(t.line, "found %v, want digraph", t)
	}
	if p.next.isID() {
		p.name = p.id().text
	}
	var root scope
	p.body(&root)
	p.attributes = root.graph
	p.accept(';')
	p.expect(end, "the end: a file holds one automaton")
	return &p.graph, p.err
}

func (p *parser) accept(kind byte) bool {
	if p.next.kind != kind {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(kind byte, want string) {
	if !p.accept(kind) {
		p.fail(p.next.line, "found %v, want %s", p.next, want)
	}
}

func (p *parser) id() token {
	t := p.take()
	if !t.isID() {
		p.fail(t.line, "found %v, want a name, a number or a quotation", t)
	}
	if t.kind != quoted || p.next.kind != '+' {
		return t
	}
	pieces := []string{t.text}
	for p.accept('+') {
		pieces = append(pieces, p.next.text)
		p.expect(quoted, "a quotation")
	}
	t.text = strings.Join(pieces, "")
	return t
}

func (p *parser) body(s *scope) {
	if s.depth >= source.MaxNesting {
		p.fail(p.next.line, "subgraphs are nested more than %d deep", source.MaxNesting)
	}
	p.expect('{', "{")
	for p.next.kind != '}' && p.next.kind != end {
		p.statement(s)
		p.accept(';')
	}
	p.expect('}', "}")
}

func (p *parser) statement(s *scope) {
	switch first := p.next; {
	case first.is("graph"):
		p.defaults(&s.graph)
	case first.is("node"):
		p.defaults(&s.own.node)
		s.inherit(&s.current)
	case first.is("edge"):
		p.defaults(&s.own.edge)
		s.inherit(&s.current)
	case p.atSubgraph():
		p.edgesFrom(p.subgraph(s, false), s)
	default:
		first = p.id()
		if p.accept('=') {
			s.graph.set(first.text, p.id())
		} else if nodes := p.nodeList(first, s); p.next.kind == arrow {
			p.edgesFrom(nodes, s)
		} else {
			var own attributes
			p.attributeLists(&own)
			for _, n := range nodes {
				n.attributes = n.with(own)
			}
		}
	}
}

func (p *parser) defaults(a *attributes) {
	if p.take(); p.next.kind != '[' {
		p.expect('[', "[")
	}
	p.attributeLists(a)
}

func (p *parser) attributeLists(a *attributes) {
	for p.accept('[') {
		for p.next.isID() {
			key := p.id()
			p.expect('=', "=")
			a.set(key.text, p.id())
			_ = p.accept(',') || p.accept(';')
		}
		p.expect(']', "an attribute or ]")
	}
}

func (p *parser) atSubgraph() bool { return p.next.kind == '{' || p.next.is("subgraph") }

// subgraph returns the nodes that a subgraph names.
func (p *parser) subgraph(parent *scope, afterArrow bool) []*node {
	s, line := &scope{}, p.next.line
	if p.next.is("subgraph") {
		p.take()
		if p.next.isID() {
			s = parent.named(p.id().text)
		}
	}
	s.inherit(&parent.current)
	s.depth = parent.depth + 1
	before := len(p.mentions)
	p.body(s)
	if s.populated && (afterArrow || p.next.kind == arrow) {
		p.fail(line, "a subgraph that is opened again cannot be the end of an edge: list its nodes")
	}
	s.populated = s.populated || len(p.mentions) > before
	return p.mentions[before:]
}

func (s *scope) named(name string) *scope {
	if s.subgraphs == nil {
		s.subgraphs = map[string]*scope{}
	}
	if s.subgraphs[name] == nil {
		s.subgraphs[name] = &scope{}
	}
	return s.subgraphs[name]
}

func (p *parser) nodeList(id token, s *scope) []*node {
	for before := len(p.mentions); ; id = p.id() {
		n := p.nodes[id.text]
		if n == nil {
			n = &node{name: id.text, attributes: s.current.node}
			p.nodes[id.text] = n
		}
		p.mentions = append(p.mentions, n)
		if len(p.mentions) > 2*source.MaxSize || len(p.nodes) > source.MaxSize/2 {
			p.fail(id.line, "there are more than %d nodes or %d edges", source.MaxSize/2, source.MaxSize)
		}
		for p.accept(':') { // a port
			p.id()
		}
		if !p.accept(',') {
			return p.mentions[before:]
		}
	}
}

// edgesFrom reads the rest of a chain such as a -> {b c} -> d [label=x].
func (p *parser) edgesFrom(tails []*node, s *scope) {
	made := make([]int, 0, 1) // places in p.edges, where a subgraph's own edges may lie between
	for p.next.kind == arrow {
		line := p.take().line
		var heads []*node
		if p.atSubgraph() {
			heads = p.subgraph(s, true)
		} else {
			heads = p.nodeList(p.id(), s)
		}
		if len(p.edges)+len(tails)*len(heads) > source.MaxSize {
			p.fail(line, "there are more than %d edges", source.MaxSize)
			return
		}
		for i := range len(tails) * len(heads) {
			made = append(made, len(p.edges))
			p.edges = append(p.edges, edge{from: tails[i/len(heads)], to: heads[i%len(heads)], line: line})
		}
		tails = heads
	}
	shared := s.current.edge
	p.attributeLists(&shared)
	for _, i := range made {
		p.edges[i].draw(&shared)
	}
}

package wire

import (
	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// DecodeHypothesis returns the function on the domain that m describes.
func DecodeHypothesis(d concepts.Domain, limits concepts.Limits, m *pb.Hypothesis) (concepts.Concept, error) {
	dec := decoder{d, limits}
	if err := dec.within(size(m), 0); err != nil {
		return nil, err
	}
	c, err := dec.hypothesis(m)
	if err != nil {
		return nil, at(err, "hypothesis")
	}
	return c, dec.admit(c)
}

// DecodeAmendment returns base after the edits of m. The two share structure.
func DecodeAmendment(d concepts.Domain, limits concepts.Limits, base concepts.Concept, m *pb.Amendment) (concepts.Concept, error) {
	dec := decoder{d, limits}
	if err := dec.within(sum(m.GetEdits(), editSize), 0); err != nil {
		return nil, err
	}
	edits := make([]concepts.Edit, len(m.GetEdits()))
	for i, e := range m.GetEdits() {
		var err error
		if edits[i], err = dec.edit(e); err != nil {
			return nil, at(err, "edit %d", i+1)
		}
	}
	c, err := concepts.Amend(base, edits...)
	if err != nil {
		return nil, bad("amendment: %v", err)
	}
	return c, dec.admit(c)
}

type decoder struct {
	domain concepts.Domain
	limits concepts.Limits
}

func bad(format string, args ...any) error { return Errorf(BadHypothesis, format, args...) }

func (dec decoder) within(size, depth int) error {
	if size > dec.limits.HypothesisSize {
		return Errorf(LimitExceeded, "the hypothesis has size %d, and the limit is %d", size, dec.limits.HypothesisSize)
	}
	if depth > dec.limits.HypothesisDepth {
		return Errorf(LimitExceeded, "the hypothesis is deeper than the limit of %d", dec.limits.HypothesisDepth)
	}
	return nil
}

func (dec decoder) admit(c concepts.Concept) error {
	if err := dec.domain.Admit(c); err != nil {
		return bad("the hypothesis %v", err)
	}
	return dec.within(c.Shape().Size, c.Shape().Depth)
}

func (dec decoder) hypothesis(m *pb.Hypothesis) (concepts.Concept, error) {
	switch form := m.GetForm().(type) {
	case *pb.Hypothesis_Constant:
		return concepts.Const(form.Constant), nil
	case *pb.Hypothesis_Dnf:
		terms, err := dec.terms(form.Dnf.GetTerms(), false)
		return concepts.NewDNF(terms...), err
	case *pb.Hypothesis_Cnf:
		terms, err := dec.terms(form.Cnf.GetClauses(), true)
		return concepts.Excluding(concepts.NewDNF(terms...)), err
	case *pb.Hypothesis_Circuit:
		return dec.circuit(form.Circuit)
	case *pb.Hypothesis_Diagram:
		return decodeDiagram(form.Diagram)
	case *pb.Hypothesis_Automaton:
		return decodeMachine(concepts.Acceptor, form.Automaton)
	case *pb.Hypothesis_Moore:
		return decodeMachine(concepts.Moore, form.Moore)
	case *pb.Hypothesis_Mealy:
		return decodeMachine(concepts.Mealy, form.Mealy)
	case *pb.Hypothesis_Addressing:
		d, ok := dec.domain.(concepts.Addresses)
		if !ok {
			return nil, bad("an addressing concept is no function of %v", dec.domain)
		}
		return built(concepts.NewAddress(d, form.Addressing.GetMatrix(), int(form.Addressing.GetColumn())))
	case *pb.Hypothesis_Tree:
		nodes := form.Tree.GetNodes()
		c, used, err := dec.tree(nodes, 0, 0)
		if err == nil && used < len(nodes) {
			return nil, bad("node %d comes after the end of the tree", used+1)
		}
		return c, err
	}
	return nil, bad("no form is set, or one that this version does not know")
}

func built(c concepts.Concept, err error) (concepts.Concept, error) {
	if err != nil {
		return nil, bad("%v", err)
	}
	return c, nil
}

func (dec decoder) literal(number int64) (concepts.Literal, error) {
	d, ok := dec.domain.(concepts.Assignments)
	if !ok {
		return 0, bad("%v have no variables", dec.domain)
	}
	v := max(number, -number)
	if v < 1 || v > int64(d.N()) {
		return 0, bad("there is no variable %d: they are 1 to %d", v, d.N())
	}
	return concepts.Lit(int(v-1), number > 0), nil
}

// terms returns the terms of the messages or, if they are clauses, the terms
// that they exclude. A term that contradicts itself is never true, and is left out.
func (dec decoder) terms(messages []*pb.Literals, clauses bool) ([]concepts.Term, error) {
	noun, sign := "term", int64(1)
	if clauses {
		noun, sign = "clause", -1
	}
	terms := make([]concepts.Term, 0, len(messages))
	var literals []concepts.Literal
	for i, m := range messages {
		literals = literals[:0]
		for _, number := range m.GetLiterals() {
			l, err := dec.literal(sign * int64(number))
			if err != nil {
				return nil, at(err, "%s %d", noun, i+1)
			}
			literals = append(literals, l)
		}
		if t, ok := concepts.NewTerm(literals...); ok {
			terms = append(terms, t)
		}
	}
	return terms, nil
}

func (dec decoder) circuit(m *pb.Circuit) (concepts.Concept, error) {
	var b concepts.Builder
	wires := make([]concepts.Wire, 0, len(m.GetGates()))
	for i, g := range m.GetGates() {
		w, err := dec.gate(&b, wires, g)
		if err != nil {
			return nil, at(err, "gate %d", i+1)
		}
		wires = append(wires, w)
	}
	output, err := decodeWire(wires, m.GetOutput())
	if err != nil {
		return nil, at(err, "output")
	}
	return b.Circuit(output), nil
}

func (dec decoder) gate(b *concepts.Builder, earlier []concepts.Wire, m *pb.Gate) (concepts.Wire, error) {
	var combine func(...concepts.Wire) concepts.Wire
	switch m.GetOperator() {
	case pb.Operator_OPERATOR_VARIABLE:
		if len(m.GetInputs()) != 1 {
			return 0, bad("names %d variables, want 1", len(m.GetInputs()))
		}
		l, err := dec.literal(int64(m.GetInputs()[0]))
		return b.Literal(l), err
	case pb.Operator_OPERATOR_AND:
		combine = b.And
	case pb.Operator_OPERATOR_OR:
		combine = b.Or
	case pb.Operator_OPERATOR_XOR:
		combine = b.Xor
	default:
		return 0, bad("has no known operator")
	}
	inputs := make([]concepts.Wire, len(m.GetInputs()))
	for i, number := range m.GetInputs() {
		var err error
		if inputs[i], err = decodeWire(earlier, number); err != nil {
			return 0, err
		}
	}
	return combine(inputs...), nil
}

func decodeWire(earlier []concepts.Wire, number int32) (concepts.Wire, error) {
	gate := max(int64(number), -int64(number))
	if gate < 1 || gate > int64(len(earlier)) {
		return 0, bad("reads gate %d, but only %d come before it, numbered from 1", gate, len(earlier))
	}
	if number < 0 {
		return earlier[gate-1].Not(), nil
	}
	return earlier[gate-1], nil
}

// tree reads the subtree that starts at nodes[i], and returns the index after it.
func (dec decoder) tree(nodes []*pb.Node, i, depth int) (concepts.Concept, int, error) {
	if i >= len(nodes) {
		return nil, 0, bad("the tree ends after %d nodes, with parts missing", len(nodes))
	}
	if err := dec.within(0, depth); err != nil {
		return nil, 0, err
	}
	arity, join, err := dec.node(nodes[i])
	if err != nil {
		return nil, 0, at(err, "node %d", i+1)
	}
	var parts []concepts.Concept
	for i++; len(parts) < arity; {
		var part concepts.Concept
		if part, i, err = dec.tree(nodes, i, depth+1); err != nil {
			return nil, 0, err
		}
		parts = append(parts, part)
	}
	return join(parts), i, nil
}

// node returns the number of m's parts, and how to make its concept from them.
func (dec decoder) node(m *pb.Node) (int, func([]concepts.Concept) concepts.Concept, error) {
	type parts = []concepts.Concept
	switch kind := m.GetKind().(type) {
	case *pb.Node_Leaf:
		if kind.Leaf.GetTree() != nil {
			return 0, nil, bad("a leaf may not hold a tree")
		}
		leaf, err := dec.hypothesis(kind.Leaf)
		return 0, func(parts) concepts.Concept { return leaf }, err
	case *pb.Node_Branch:
		l, err := dec.literal(int64(kind.Branch))
		return 2, func(p parts) concepts.Concept { return concepts.NewBranch(l.Var(), p[0], p[1]) }, err
	case *pb.Node_Prefix:
		if d, ok := dec.domain.(concepts.Words); !ok || int(kind.Prefix) != len(d.Letters)+1 {
			return 0, nil, bad("a prefix node with %d parts does not fit %v", kind.Prefix, dec.domain)
		}
		return int(kind.Prefix), func(p parts) concepts.Concept { return concepts.NewPrefix(p...) }, nil
	case *pb.Node_Conjunction:
		return int(kind.Conjunction), func(p parts) concepts.Concept { return concepts.NewAnd(p...) }, nil
	}
	return 0, nil, bad("no kind is set, or one that this version does not know")
}

func (dec decoder) edit(m *pb.Edit) (e concepts.Edit, err error) {
	if err := dec.within(0, len(m.GetPath())); err != nil {
		return e, err
	}
	e.Path = each(m.GetPath(), func(step uint32) int { return int(step) })
	switch change := m.GetChange().(type) {
	case *pb.Edit_Replace:
		e.Replace, err = dec.hypothesis(change.Replace)
	case *pb.Edit_Terms:
		err = dec.setChange(&e, change.Terms)
	case *pb.Edit_Clauses:
		e.Excluded = true
		err = dec.setChange(&e, change.Clauses)
	case *pb.Edit_Diagram:
		e.Nodes, e.Root = decodeDiagramChange(change.Diagram)
	case *pb.Edit_States:
		e.States = make(map[int]concepts.State, len(change.States.GetStates()))
		words, _ := dec.domain.(concepts.Words) // over any other domain the edit fits nothing
		for q, s := range change.States.GetStates() {
			e.States[int(q)] = decodeState(words.Kind, s)
		}
	default:
		err = bad("no change is set")
	}
	return e, err
}

func (dec decoder) setChange(e *concepts.Edit, m *pb.SetChange) (err error) {
	if e.Add, err = dec.terms(m.GetAdd(), e.Excluded); err == nil {
		e.Remove, err = dec.terms(m.GetRemove(), e.Excluded)
	}
	return err
}

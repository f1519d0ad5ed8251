package wire

import (
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// EncodeHypothesis returns the message for the whole of c.
func EncodeHypothesis(c concepts.Concept) *pb.Hypothesis {
	m := new(pb.Hypothesis)
	switch c := c.(type) {
	case concepts.Const:
		m.Form = &pb.Hypothesis_Constant{Constant: bool(c)}
	case *concepts.DNF:
		m.Form = &pb.Hypothesis_Dnf{Dnf: &pb.Dnf{Terms: encodeTerms(slices.Collect(c.Terms()), false)}}
	case *concepts.CNF:
		m.Form = &pb.Hypothesis_Cnf{Cnf: &pb.Cnf{Clauses: encodeTerms(slices.Collect(c.Excluded().Terms()), true)}}
	case *concepts.Circuit:
		m.Form = &pb.Hypothesis_Circuit{Circuit: &pb.Circuit{Gates: each(c.Gates(), encodeGate), Output: encodeWire(c.Output())}}
	case *concepts.Diagram:
		m.Form = &pb.Hypothesis_Diagram{Diagram: encodeDiagram(c)}
	case *concepts.Machine:
		return encodeMachine(c)
	case *concepts.Address:
		m.Form = &pb.Hypothesis_Addressing{Addressing: &pb.Addressing{Matrix: c.Matrix(), Column: uint32(c.Column())}}
	case *concepts.Branch, *concepts.And, *concepts.Prefix:
		m.Form = &pb.Hypothesis_Tree{Tree: &pb.Tree{Nodes: appendNodes(nil, c)}}
	default:
		panic(fmt.Sprintf("wire: a %T is not one of the forms of a concept", c))
	}
	return m
}

// EncodeAmendment returns the message for edits to the hypothesis of an earlier EQ.
func EncodeAmendment(baseRequestID string, edits []concepts.Edit) *pb.Amendment {
	return &pb.Amendment{BaseRequestId: baseRequestID, Edits: each(edits, encodeEdit)}
}

func encodeEdit(e concepts.Edit) *pb.Edit {
	m := &pb.Edit{Path: each(e.Path, func(step int) uint32 { return uint32(step) })}
	set := &pb.SetChange{Add: encodeTerms(e.Add, e.Excluded), Remove: encodeTerms(e.Remove, e.Excluded)}
	switch {
	case e.Replace != nil:
		m.Change = &pb.Edit_Replace{Replace: EncodeHypothesis(e.Replace)}
	case e.States != nil:
		states := make(map[uint32]*pb.State, len(e.States))
		for q, s := range e.States {
			states[uint32(q)] = encodeState(s)
		}
		m.Change = &pb.Edit_States{States: &pb.StateChange{States: states}}
	case e.Nodes != nil:
		m.Change = &pb.Edit_Diagram{Diagram: encodeDiagramChange(e)}
	case e.Excluded:
		m.Change = &pb.Edit_Clauses{Clauses: set}
	default:
		m.Change = &pb.Edit_Terms{Terms: set}
	}
	return m
}

// encodeTerms returns the terms or, if excluded is set, the clauses that exclude them.
func encodeTerms(terms []concepts.Term, excluded bool) []*pb.Literals {
	literal := func(l concepts.Literal) int32 { return signed(l.Var(), l.Value() == excluded) }
	return each(terms, func(t concepts.Term) *pb.Literals { return &pb.Literals{Literals: each(t, literal)} })
}

// signed turns an index into the protocol's number, which counts from 1.
func signed(index int, negated bool) int32 {
	if negated {
		return -int32(index + 1)
	}
	return int32(index + 1)
}

func encodeWire(w concepts.Wire) int32 { return signed(w.Gate(), w.Negated()) }

func encodeGate(g concepts.Gate) *pb.Gate {
	switch g.Op {
	case concepts.OpVar:
		return &pb.Gate{Operator: pb.Operator_OPERATOR_VARIABLE, Inputs: []int32{g.Var + 1}}
	case concepts.OpAnd:
		return &pb.Gate{Operator: pb.Operator_OPERATOR_AND, Inputs: []int32{encodeWire(g.A), encodeWire(g.B)}}
	case concepts.OpXor:
		return &pb.Gate{Operator: pb.Operator_OPERATOR_XOR, Inputs: []int32{encodeWire(g.A), encodeWire(g.B)}}
	}
	return &pb.Gate{Operator: pb.Operator_OPERATOR_OR} // of nothing, so false
}

func appendNodes(nodes []*pb.Node, c concepts.Concept) []*pb.Node {
	n := new(pb.Node)
	switch c := c.(type) {
	case *concepts.Branch:
		n.Kind = &pb.Node_Branch{Branch: uint32(c.Var() + 1)}
	case *concepts.Prefix:
		n.Kind = &pb.Node_Prefix{Prefix: uint32(len(c.Parts()))}
	case *concepts.And:
		n.Kind = &pb.Node_Conjunction{Conjunction: uint32(len(c.Parts()))}
	default:
		return append(nodes, &pb.Node{Kind: &pb.Node_Leaf{Leaf: EncodeHypothesis(c)}})
	}
	nodes = append(nodes, n)
	for _, part := range c.(concepts.Tree).Parts() {
		nodes = appendNodes(nodes, part)
	}
	return nodes
}

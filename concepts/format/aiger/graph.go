package aiger

import (
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// A node is an input, an AND gate, or an output as the AND of a literal with itself.
type node struct {
	line           int
	operands       [2]int
	entered, built bool
	wire           concepts.Wire
}

// A graph is a circuit whose gates may come in any order.
type graph struct {
	nodes       map[int]*node // by variable, which is half a literal
	ands, roots []*node
	concepts.Builder
}

func (g *graph) define(literal int, n *node) error {
	if literal < 2 || literal%2 == 1 {
		return fmt.Errorf("literal %d is a constant or a negation, and cannot be defined", literal)
	}
	if old := g.nodes[literal/2]; old != nil {
		return fmt.Errorf("literal %d is already defined on line %d", literal, old.line)
	}
	g.nodes[literal/2] = n
	return nil
}

// build returns the outputs' wires. It visits every gate, depth first and without
// recursion, so a cycle is refused even where no output depends on it.
func (g *graph) build() ([]concepts.Wire, error) {
	stack := slices.Concat(g.ands, g.roots)
	slices.Reverse(stack)
next:
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		if n.built {
			stack = stack[:len(stack)-1]
			continue
		}
		n.entered = true
		var wires [2]concepts.Wire
		for k, literal := range n.operands {
			switch operand := g.nodes[literal/2]; {
			case operand == nil:
				return nil, source.Errorf(n.line, "literal %d is not defined", literal)
			case operand.built:
				wires[k] = operand.wire ^ concepts.Wire(literal%2)
			case operand.entered:
				return nil, source.Errorf(n.line, "literal %d depends on itself", literal)
			default:
				stack = append(stack, operand)
				continue next
			}
		}
		n.wire, n.built = g.And(wires[0], wires[1]), true
	}
	outputs := make([]concepts.Wire, len(g.roots))
	for k, root := range g.roots {
		outputs[k] = root.wire
	}
	return outputs, nil
}

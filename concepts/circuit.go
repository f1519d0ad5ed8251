package concepts

// A Wire is the output of a gate, perhaps negated.
type Wire uint32

// The constant wires. They come from gate 0, which every circuit has.
const (
	Low  Wire = 0
	High Wire = 1
)

// WireOf returns the plain output of the gate with the given index.
func WireOf(gate int) Wire { return Wire(gate << 1) }

// Gate returns the index of the gate that drives w.
func (w Wire) Gate() int { return int(w >> 1) }

// Negated reports whether w inverts its gate.
func (w Wire) Negated() bool { return w&1 == 1 }

// Not returns the negation of w.
func (w Wire) Not() Wire { return w ^ 1 }

// Is returns the wire that holds where w has the value.
func (w Wire) Is(value bool) Wire {
	if value {
		return w
	}
	return w.Not()
}

// Through returns what w becomes when each gate i is replaced by wires[i].
func (w Wire) Through(wires []Wire) Wire { return wires[w.Gate()] ^ w&1 }

// An Op is a kind of gate.
type Op uint8

// The kinds of gate. An OR is an AND with its wires negated.
const (
	OpFalse Op = iota
	OpVar
	OpAnd
	OpXor
)

// A Gate reads a variable or combines the wires of two earlier gates.
type Gate struct {
	Op   Op
	Var  int32 // for OpVar
	A, B Wire  // for OpAnd and OpXor
}

// A Circuit is a Boolean circuit with one output. A [Builder] makes one.
type Circuit struct {
	gates  []Gate
	output Wire
	shape  Shape
}

func newCircuit(gates []Gate, output Wire) *Circuit {
	shape := Shape{Size: len(gates), needs: needs{kinds: onAssignments}}
	body := make([]Wire, 0, 3*len(gates))
	for _, g := range gates {
		if g.Op == OpVar {
			shape.needs.variables = max(shape.needs.variables, int(g.Var)+1)
		}
		body = append(body, Wire(g.Var)<<2|Wire(g.Op), g.A, g.B)
	}
	shape.Digest = digest('c', int(output), body)
	return &Circuit{gates, output, shape}
}

// Gates returns the gates, each after those it reads. The slice is shared.
func (c *Circuit) Gates() []Gate { return c.gates }

// Output returns the wire that is the circuit's value.
func (c *Circuit) Output() Wire { return c.output }

// Map rebuilds c elsewhere, and returns the new output. It calls build for each
// gate on which that depends, in order, with the gate's operands already rebuilt.
// [Low] and [High] stay as they are.
func (c *Circuit) Map(build func(Gate) Wire) Wire {
	needed := make([]bool, c.output.Gate()+1)
	needed[c.output.Gate()] = true
	for i := c.output.Gate(); i > 0; i-- {
		if needed[i] {
			needed[c.gates[i].A.Gate()], needed[c.gates[i].B.Gate()] = true, true
		}
	}
	wires := make([]Wire, len(needed))
	for i := 1; i < len(needed); i++ {
		if g := c.gates[i]; needed[i] {
			g.A, g.B = g.A.Through(wires), g.B.Through(wires)
			wires[i] = build(g)
		}
	}
	return c.output.Through(wires)
}

// Eval implements [Concept].
func (c *Circuit) Eval(p Point) bool {
	var small [1024]byte
	values := small[:]
	if len(c.gates) > len(small) {
		values = make([]byte, len(c.gates))
	}
	read := func(w Wire) byte { return values[w>>1] ^ byte(w&1) }
	for i, g := range c.gates {
		switch g.Op {
		case OpVar:
			values[i] = p[g.Var] & 1
		case OpAnd:
			values[i] = read(g.A) & read(g.B)
		case OpXor:
			values[i] = read(g.A) ^ read(g.B)
		}
	}
	return read(c.output) == 1
}

// Shape implements [Concept].
func (c *Circuit) Shape() Shape { return c.shape }

// monotone reports whether every path from the output to a variable passes no
// XOR and an even number of negations.
func (c *Circuit) monotone() bool {
	reached := make([]bool, 2*len(c.gates))
	reached[c.output] = true
	for w := Wire(len(reached) - 1); w > High; w-- {
		switch g := c.gates[w.Gate()]; {
		case !reached[w]:
		case g.Op == OpAnd:
			reached[g.A^w&1], reached[g.B^w&1] = true, true
		case g.Op == OpXor || w.Negated():
			return false
		}
	}
	return true
}

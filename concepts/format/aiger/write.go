package aiger

import (
	"encoding/binary"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

const escapedComment = "c\n" + source.Escaped + "\n"

// Encode returns c in binary AIGER, with one output and every variable as a named input.
func Encode(d concepts.Assignments, c concepts.Concept) []byte {
	var b concepts.Builder
	circuit := b.Circuit(b.Add(c))

	// AIGER's literals are wires, if gates 1 to n are the inputs.
	var gates []byte
	last := d.N()
	and := func(x, y concepts.Wire) concepts.Wire {
		last++
		gates = binary.AppendUvarint(gates, uint64(concepts.WireOf(last)-max(x, y)))
		gates = binary.AppendUvarint(gates, uint64(max(x, y)-min(x, y)))
		return concepts.WireOf(last)
	}
	literals := make([]concepts.Wire, len(circuit.Gates()))
	for i, g := range circuit.Gates() {
		switch x, y := g.A.Through(literals), g.B.Through(literals); g.Op {
		case concepts.OpVar:
			literals[i] = concepts.WireOf(1 + int(g.Var))
		case concepts.OpAnd:
			literals[i] = and(x, y)
		case concepts.OpXor:
			literals[i] = and(and(x, y).Not(), and(x.Not(), y.Not()).Not())
		}
	}

	data := fmt.Appendf(nil, "aig %d %d 0 1 %d\n%d\n%s", last, d.N(), last-d.N(), circuit.Output().Through(literals), gates)
	names, escaped := source.Escape(d.Names, func(r rune) bool { return r == ' ' })
	for v, name := range names {
		data = fmt.Appendf(data, "i%d %s\n", v, name)
	}
	data = fmt.Appendf(data, "o0 %s\n", source.OutputName(names))
	if escaped {
		data = append(data, escapedComment...)
	}
	return data
}

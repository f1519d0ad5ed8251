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
	// AIGER's literals are wires, if gates 1 to n are the inputs.
	var gates []byte
	last := d.N()
	and := func(x, y concepts.Wire) concepts.Wire {
		last++
		gates = binary.AppendUvarint(gates, uint64(concepts.WireOf(last)-max(x, y)))
		gates = binary.AppendUvarint(gates, uint64(max(x, y)-min(x, y)))
		return concepts.WireOf(last)
	}
	output := concepts.Lower(c).Map(func(g concepts.Gate) concepts.Wire {
		switch g.Op {
		case concepts.OpVar:
			return concepts.WireOf(1 + int(g.Var))
		case concepts.OpXor:
			return and(and(g.A, g.B).Not(), and(g.A.Not(), g.B.Not()).Not())
		}
		return and(g.A, g.B)
	})

	data := fmt.Appendf(nil, "aig %d %d 0 1 %d\n%d\n%s", last, d.N(), last-d.N(), output, gates)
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

package concepts

// Parity returns the sum over GF(2) of the constant and of those of the first n
// variables that pass the test, which is put to each once, in order.
func Parity(n int, constant bool, includes func(v int) bool) *Circuit {
	var b Builder
	wires := []Wire{b.Add(Const(constant))}
	for v := range n {
		if includes(v) {
			wires = append(wires, b.Var(v))
		}
	}
	return b.Circuit(b.Xor(wires...))
}

// FitParity returns the only parity that c could be, which is the one that
// agrees with it at the zero point and its neighbours, and its number of variables.
func FitParity(d Assignments, c Concept) (parity *Circuit, width int) {
	zero := d.Fill(false)
	constant := c.Eval(zero)
	parity = Parity(d.N(), constant, func(v int) bool {
		matters := c.Eval(zero.Flip(v)) != constant
		if matters {
			width++
		}
		return matters
	})
	return parity, width
}

package equiv_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var styles = []equiv.Style{equiv.Random, equiv.Minimal, equiv.Maximal}

func stream(seed int) *rand.Rand { return concepts.Rand(uint64(seed), "test") }

// rounds returns how many random cases a test tries.
func rounds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

func find(tb testing.TB, c *equiv.Checker, h concepts.Concept, s equiv.Search) (concepts.Point, bool) {
	tb.Helper()
	p, found, err := c.Find(tb.Context(), h, s)
	if err != nil {
		tb.Fatal(err)
	}
	return p, found
}

// A drawer makes random concepts over n variables, in every form.
type drawer struct {
	*rand.Rand
	n int
}

func (d drawer) coin() bool { return d.IntN(2) == 0 }

func (d drawer) point() concepts.Point {
	b := make([]byte, d.n)
	for v := range b {
		b[v] = concepts.Digit(d.coin())
	}
	return concepts.Point(b)
}

func (d drawer) term(width int, monotone bool) concepts.Term {
	var t concepts.Term
	for _, v := range d.Perm(d.n)[:width] {
		t = append(t, concepts.Lit(v, monotone || d.coin()))
	}
	slices.Sort(t)
	return t
}

func (d drawer) dnf(terms, width int, monotone bool) *concepts.DNF {
	f := concepts.NewDNF()
	for range terms {
		f = f.With(d.term(width, monotone))
	}
	return f
}

func (d drawer) circuit(gates int, ops string) *concepts.Circuit {
	var b concepts.Builder
	var wires []concepts.Wire
	for v := range d.n {
		wires = append(wires, b.Var(v))
	}
	for range gates {
		x, y := wires[d.IntN(len(wires))], wires[len(wires)-1-d.IntN(min(3, len(wires)))]
		wires = append(wires, map[byte]func() concepts.Wire{
			'&': func() concepts.Wire { return b.And(x, y) },
			'|': func() concepts.Wire { return b.Or(x, y) },
			'^': func() concepts.Wire { return b.Xor(x, y) },
			'=': func() concepts.Wire { return b.If(x, y, y.Not()) },
			'!': y.Not,
		}[ops[d.IntN(len(ops))]]())
	}
	return b.Circuit(wires[len(wires)-1])
}

func (d drawer) concept(depth int) concepts.Concept {
	switch form := d.IntN(6 + 3*min(depth, 1)); form {
	case 0:
		return concepts.Const(d.coin())
	case 1:
		return d.dnf(d.IntN(8), d.IntN(d.n+1), d.coin())
	case 2:
		return concepts.Excluding(d.dnf(d.IntN(8), d.IntN(d.n+1), d.coin()))
	case 3, 4, 5:
		return d.circuit(d.IntN(16), []string{"&|", "^=!", "&|^=!"}[form-3])
	case 6:
		parts := make([]concepts.Concept, d.IntN(4))
		for i := range parts {
			parts[i] = d.concept(depth - 1)
		}
		return concepts.NewAnd(parts...)
	}
	return concepts.NewBranch(d.IntN(d.n), d.concept(depth-1), d.concept(depth-1))
}

// revise changes c as a learner might: in one place, sharing the rest.
func (d drawer) revise(c concepts.Concept) concepts.Concept {
	if d.IntN(12) == 0 {
		return concepts.NewBranch(d.IntN(d.n), c, c)
	}
	switch c := c.(type) {
	case *concepts.DNF:
		if terms := slices.Collect(c.Terms()); len(terms) > 0 && d.coin() {
			return c.Without(terms[d.IntN(len(terms))])
		}
		return c.With(d.term(d.n-d.IntN(min(d.n, 3)), false))
	case *concepts.CNF:
		if f, ok := d.revise(c.Excluded()).(*concepts.DNF); ok {
			return concepts.Excluding(f)
		}
	case concepts.Tree:
		edit := concepts.Edit{Path: []int{len(c.Parts())}, Replace: concepts.Excluding(d.dnf(1, d.n, false))}
		if _, and := c.(*concepts.And); !and || len(c.Parts()) > 0 && d.IntN(4) > 0 {
			edit.Path[0] = d.IntN(len(c.Parts()))
			edit.Replace = d.revise(c.Parts()[edit.Path[0]])
		}
		revised, err := concepts.Amend(c, edit)
		if err != nil {
			panic(err)
		}
		return revised
	}
	return d.concept(1)
}

// rewrite returns the function c, written in a form of its own.
func (d drawer) rewrite(c concepts.Concept) concepts.Concept {
	var terms [2][]concepts.Term
	for _, p := range everyPoint(d.n) {
		i := concepts.Digit(c.Eval(p)) & 1
		terms[i] = append(terms[i], only(p))
	}
	switch d.IntN(6) {
	case 0:
		return concepts.NewDNF(terms[1]...)
	case 1:
		return concepts.Excluding(concepts.NewDNF(terms[0]...))
	case 2:
		var b concepts.Builder
		return b.Circuit(b.Add(c))
	case 3:
		half := terms[0][:len(terms[0])/2]
		return concepts.NewAnd(concepts.Excluding(concepts.NewDNF(half...)), d.rewrite(c))
	case 4:
		return concepts.NewBranch(d.IntN(d.n), d.rewrite(c), d.rewrite(c))
	}
	return c
}

// only returns the term that holds at p alone.
func only(p concepts.Point) concepts.Term {
	t := make(concepts.Term, len(p))
	for v := range t {
		t[v] = concepts.Lit(v, p.Bit(v))
	}
	return t
}

func everyPoint(n int) []concepts.Point {
	points := []concepts.Point{""}
	for range n {
		var longer []concepts.Point
		for _, p := range points {
			longer = append(longer, p+"0", p+"1")
		}
		points = longer
	}
	return points
}

// isolate returns a tree that is c except at p, with a copy of c in each cell.
func isolate(c concepts.Concept, p concepts.Point) concepts.Concept {
	var tree concepts.Concept = concepts.Const(!c.Eval(p))
	for v := range len(p) {
		if p.Bit(v) {
			tree = concepts.NewBranch(v, c, tree)
		} else {
			tree = concepts.NewBranch(v, tree, c)
		}
	}
	return tree
}

// parity returns the XOR of the variables, summed one by one in the given order.
func parity(variables []int, xor func(b *concepts.Builder, x, y concepts.Wire) concepts.Wire) *concepts.Circuit {
	var b concepts.Builder
	sum := concepts.Low
	for _, v := range variables {
		sum = xor(&b, sum, b.Var(v))
	}
	return b.Circuit(sum)
}

func xorGate(b *concepts.Builder, x, y concepts.Wire) concepts.Wire { return b.Xor(x, y) }

func xorOfAnds(b *concepts.Builder, x, y concepts.Wire) concepts.Wire { return b.If(x, y.Not(), y) }

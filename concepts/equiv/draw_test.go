package equiv_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/dd"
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

// draw returns a drawer over n variables.
func draw(n, seed int) concepttest.Drawer { return concepttest.New(concepts.Variables(n), seed) }

// rewrite returns the function c, written in a form of its own.
func rewrite(d concepttest.Drawer, c concepts.Concept) concepts.Concept {
	var terms [2][]concepts.Term
	for _, p := range concepttest.Points(d.Domain) {
		i := concepts.Digit(c.Eval(p)) & 1
		terms[i] = append(terms[i], concepts.Only(p))
	}
	switch d.IntN(8) {
	case 0:
		return concepts.NewDNF(terms[1]...)
	case 1:
		return concepts.Excluding(concepts.NewDNF(terms[0]...))
	case 2:
		var b concepts.Builder
		return b.Circuit(b.Add(c))
	case 3:
		half := terms[0][:len(terms[0])/2]
		return concepts.NewAnd(concepts.Excluding(concepts.NewDNF(half...)), rewrite(d, c))
	case 4:
		return concepts.NewBranch(d.IntN(d.Domain.(concepts.Assignments).N()), rewrite(d, c), rewrite(d, c))
	case 5, 6:
		return diagram(c, d.Perm(d.Domain.(concepts.Assignments).N()))
	}
	return c
}

// diagram returns c as a diagram in the given order.
func diagram(c concepts.Concept, order []int) *concepts.Diagram {
	table := dd.NewFunctions(order)
	f, err := table.Restrict(context.Background(), concepts.High, c)
	if err != nil {
		panic(err)
	}
	return table.Diagram(f)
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

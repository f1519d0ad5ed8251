package equiv_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
)

// One checker follows a diagram that moves away from the target, one node at a time,
// and back. Its proofs must lapse just when they should. Only points whose twelve idle
// variables are 1 count, so that sampling finds nothing.
func TestProofsFollowADiagram(t *testing.T) {
	const n, idle = 7, 12
	domain, ones := concepts.Variables(n+idle), concepts.Point(strings.Repeat("1", idle))
	within := concepts.NewDNF(concepts.Above(domain.Fill(false)[:n] + ones))
	for seed := range rounds(600) {
		d := draw(n, seed)
		right := d.Diagram(20)
		target := concepts.Lower(right)
		h, checker := right, equiv.New(domain, target)
		for step := range 20 {
			want := slices.ContainsFunc(concepttest.Points(d.Domain), func(p concepts.Point) bool { return h.Eval(p) != target.Eval(p) })
			p, found := find(t, checker, h, equiv.Search{Within: within, Rand: stream(step)})
			q, _ := find(t, equiv.New(domain, target), concepts.Lower(h), equiv.Search{Within: within, Rand: stream(step)})
			if found != want || p != q {
				t.Fatalf("seed %d, step %d: got %q, %v, want %q, %v", seed, step, p, found, q, want)
			}
			if id := concepts.FirstDecision + d.Int32N(right.Len()-concepts.FirstDecision); d.Coin() {
				h, _ = h.With(map[int32]concepts.Decision{id: right.Node(id)}, right.Root())
			} else if next, ok := d.Revise(h).(*concepts.Diagram); ok {
				h = next
			}
		}
	}
}

// With its operands apart, a comparison of 24 bits has a diagram of 2²⁴ nodes.
func TestAnOrderThatTheTargetDoesNotFitGoesToTheSolver(t *testing.T) {
	if testing.Short() {
		t.Skip("finding that it does not fit takes a second")
	}
	const bits = 24
	var b concepts.Builder
	same, apart := concepts.High, make([]int, 2*bits)
	for v := range bits {
		same = b.And(same, b.Xor(b.Var(v), b.Var(bits+v)).Not())
		apart[v], apart[bits+v] = v, bits+v
	}
	target := b.Circuit(same)
	checker := equiv.New(concepts.Variables(2*bits), target)
	if p, found := find(t, checker, diagram(concepts.Const(false), apart), equiv.Search{}); !found || !target.Eval(p) {
		t.Errorf("got %q, %v, want equal operands", p, found)
	}
}

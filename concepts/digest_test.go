package concepts_test

import (
	"testing"

	"github.com/fallible/fallible/concepts"
)

// Digests are stored in lessons, make request ids, and part practice targets from
// graded ones. So a digest that changes breaks data that people already have.
func TestDigestsAreThoseThatWereStored(t *testing.T) {
	x1, notX2, x3 := concepts.Lit(0, true), concepts.Lit(1, false), concepts.Lit(2, true)
	dnf := concepts.NewDNF(concepts.Term{x1, notX2}, concepts.Term{x3})
	var b concepts.Builder
	circuit := b.Circuit(b.Xor(b.And(b.Literal(x1), b.Literal(notX2)), b.Literal(x3)).Not())
	dfa := must(concepts.NewDFA([]concepts.State{{Next: []int32{1, 0}}, {Accepting: true, Next: []int32{0, 1}}}))

	on, off := concepts.Output("on"), concepts.Output("off")
	moore := must(concepts.NewMachine(concepts.Moore, []concepts.State{{Output: on, Next: []int32{1}}, {Output: off, Next: []int32{0}}}))
	mealy := must(concepts.NewMachine(concepts.Mealy, []concepts.State{{Outputs: []concepts.Answer{on, off}, Next: []int32{0, 0}}}))

	for _, c := range []struct {
		form    string
		concept concepts.Concept
		want    string
	}{
		{"false", concepts.Const(false), "00000000000000010000000000000000"},
		{"true", concepts.Const(true), "00000000000000000000000000000001"},
		{"DNF", dnf, "c4d078af80dfe5ba3a74fa1f5c8b8e76"},
		{"CNF", concepts.Excluding(dnf), "3b2f87507f201a45c58b05e0a3747189"},
		{"circuit", circuit, "727fc6cba84f1bbb9042359960944b8a"},
		{"diagram", must(concepts.NewDiagram([]int{2, 0}, []concepts.Decision{{Var: 2, Next: [2]int32{1, 0}}}, 2)), "916509ad0976e50206db9da4e591a12f"},
		{"branch", concepts.NewBranch(1, dnf, circuit), "8d36a1d6752694e3cdc70add43ba5f8d"},
		{"conjunction", concepts.NewAnd(dnf, circuit), "d64ee5653cd8d56236c19e297a05a68c"},
		{"DFA", dfa, "1ae37eb6fe2b8049fad8cff6740cd781"},
		{"Moore", moore, "d6d560c2fb5565073b9d033437cb587e"},
		{"Mealy", mealy, "4e0e8d3d34c79d439caeb16a50b60f0c"},
		{"prefix", concepts.NewPrefix(concepts.Const(true), dfa, concepts.Const(false)), "648f8920767215afb69cd614c44f9aac"},
		{"address", must(concepts.NewAddress(concepts.Addresses{Bits: 2, Columns: 2}, "0111", 1)), "bd136088c2abe34d752b51fa392cce56"},
	} {
		if got := c.concept.Shape().Digest.String(); got != c.want {
			t.Errorf("%s: the digest is %s, want %s", c.form, got, c.want)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

package dd_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/concepts/formula"
)

func ExampleMinimalTerms() {
	_, f, _ := formula.Parse("(x1 | x2) & (x3 | x4&x5) | x6")
	terms, _ := dd.MinimalTerms(context.Background(), f)
	fmt.Println(terms.BySize(), slices.Collect(terms.ShortestFirst())[0])
	// Output: [0 1 2 2] x6
}

func draw(seed int) concepttest.Drawer { return concepttest.New(concepts.Variables(1+seed%7), seed) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestReducedDiagramsAreCanonical(t *testing.T) {
	for seed := range 500 {
		d := draw(seed)
		c := d.Concept(2)
		reduced := must(dd.Reduce(t.Context(), c))
		if concepttest.Table(d.Domain, reduced) != concepttest.Table(d.Domain, c) {
			t.Fatalf("seed %d: the diagram is another function", seed)
		}
		table := dd.NewFunctions(d.Perm(1 + seed%7))
		if must(table.Restrict(t.Context(), concepts.High, c)) != must(table.Restrict(t.Context(), concepts.High, reduced)) {
			t.Fatalf("seed %d: one function has two nodes", seed)
		}
	}
}

func TestMinimalTermsAgainstTruthTables(t *testing.T) {
	for seed := range 1000 {
		d := draw(seed)
		var c concepts.Concept = d.Circuit(d.IntN(30), "&|")
		if seed%2 == 0 {
			c = must(dd.Reduce(t.Context(), []concepts.Concept{c, d.Concept(1)}[d.IntN(2)]))
		}
		var want []concepts.Term
		for _, p := range concepttest.Points(d.Domain) {
			if c.Eval(p) && !slices.ContainsFunc(p.Ones(), func(v int) bool { return c.Eval(p.Flip(v)) }) {
				want = append(want, concepts.Above(p))
			}
		}
		f := concepts.NewDNF(want...)
		terms, err := dd.MinimalTerms(t.Context(), c)
		if concepttest.Table(d.Domain, f) != concepttest.Table(d.Domain, c) {
			if !errors.Is(err, dd.ErrNegation) {
				t.Fatalf("seed %d: got %v for a function that is not monotone", seed, err)
			}
			continue
		}
		got := slices.Collect(must(terms, err).ShortestFirst())
		if len(got) != len(want) || concepts.NewDNF(got...).Shape().Digest != f.Shape().Digest || !slices.IsSortedFunc(got, func(s, t concepts.Term) int { return len(s) - len(t) }) {
			t.Fatalf("seed %d: got %v, want %v, shortest first", seed, got, want)
		}
		for size, count := range terms.BySize() {
			if others := slices.DeleteFunc(slices.Clone(want), func(t concepts.Term) bool { return len(t) == size }); int(count.Int64()) != len(want)-len(others) {
				t.Fatalf("seed %d: counted %v terms of size %d in %v", seed, count, size, want)
			}
		}
		if size := f.Shape().Size - 1; !terms.Within(size) || size > 1 && terms.Within(size-1) {
			t.Fatalf("seed %d: the terms and literals are not %d", seed, size)
		}
	}
}

func TestCoversArePrimeAndIrredundant(t *testing.T) {
	for seed := range 300 {
		d := draw(seed)
		c := d.Concept(2)
		f, want := concepts.NewDNF(slices.Collect(must(dd.Cover(t.Context(), c)).All())...), concepttest.Table(d.Domain, c)
		if concepttest.Table(d.Domain, f) != want {
			t.Fatalf("seed %d: %v is another function", seed, f)
		}
		for term := range f.Terms() {
			if concepttest.Table(d.Domain, f.Without(term)) == want {
				t.Fatalf("seed %d: %v does without %v", seed, f, term)
			}
			for i := range term {
				if concepttest.Table(d.Domain, f.With(slices.Concat(term[:i], term[i+1:]))) == want {
					t.Fatalf("seed %d: %v does without %v", seed, term, term[i])
				}
			}
		}
	}
}

func TestCountsPastAnyInteger(t *testing.T) {
	const k, n = 50, 100
	var b concepts.Builder
	f := b.Circuit(b.AtLeast(k, b.Literals(concepts.Above(concepts.Variables(n).Fill(true)))...))
	terms := must(dd.MinimalTerms(t.Context(), must(dd.Reduce(t.Context(), f))))
	if got, want := terms.BySize()[k], new(big.Int).Binomial(n, k); got.Cmp(want) != 0 {
		t.Errorf("got %v terms, want %v", got, want)
	}
	if _, listed, err := dd.ListMinimalTerms(t.Context(), f, 1<<20); listed || err != nil {
		t.Errorf("got %v, %v, want no list and no error", listed, err)
	}
}

func TestWorkHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, f, _ := formula.Parse("(x1 | x2) & (x3 | x4&x5) | x6")
	if _, err := dd.Reduce(ctx, f); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

// The function is not monotone. Its minimal points are x1, x2&x3 and x2&x4.
func TestSamplesOfMinimalPointsAreUniform(t *testing.T) {
	var b concepts.Builder
	c := b.Circuit(b.Xor(b.Var(0), b.And(b.Var(1), b.Or(b.Var(2), b.Var(3)))))
	points := must(dd.MinimalPoints(t.Context(), must(dd.Reduce(t.Context(), c))))
	sample, count := points.Sample(3000, concepts.Rand(1, "sample"))
	drawn := map[concepts.Point]int{}
	for _, term := range sample {
		drawn[term.Force("0000")]++
	}
	if count != 3 || min(drawn["1000"], drawn["0110"], drawn["0101"]) < 900 || len(drawn) != 3 {
		t.Errorf("drew %v of %v", drawn, count)
	}
}

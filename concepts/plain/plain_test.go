package plain_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/generate"
	"github.com/fallible/fallible/concepts/plain"
)

func draw(t testing.TB, r *rand.Rand, recipe string, args ...any) concepts.Concept {
	t.Helper()
	g, err := generate.Parse(fmt.Sprintf(recipe, args...))
	if err != nil {
		t.Fatal(err)
	}
	return g.Draw(r)
}

func form(t testing.TB, d concepts.Domain, c concepts.Concept) concepts.Concept {
	t.Helper()
	f, err := plain.Form(t.Context(), d, c)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

const n = 6

func points() (all []concepts.Point) {
	for i := range 1 << n {
		all = append(all, concepts.Point(fmt.Sprintf("%0*b", n, i)))
	}
	return all
}

// disguise returns c written in another way, often with needless negations.
func disguise(t *testing.T, r *rand.Rand, c concepts.Concept, depth int) concepts.Concept {
	var minterms [2][]concepts.Term
	for _, p := range points() {
		value := concepts.Digit(c.Eval(p)) - '0'
		minterms[value] = append(minterms[value], concepts.Only(p))
	}
	switch kind := r.IntN(7); {
	case kind == 0:
		return concepts.NewDNF(minterms[1]...)
	case kind == 1:
		return concepts.Excluding(concepts.NewDNF(minterms[0]...))
	case kind == 2:
		var b concepts.Builder
		noise := b.Add(draw(t, r, "dnf:n=%d", n))
		return b.Circuit(b.Xor(b.Xor(b.Add(c), noise), noise))
	case kind == 3 && depth > 0:
		return concepts.NewAnd(disguise(t, r, c, depth-1), disguise(t, r, c, depth-1))
	case kind >= 5 && depth > 0:
		return concepts.NewBranch(r.IntN(n), disguise(t, r, c, depth-1), disguise(t, r, c, depth-1))
	}
	return c
}

// minimalTerms returns nil if c is not monotone.
func minimalTerms(c concepts.Concept) *concepts.DNF {
	f := concepts.NewDNF()
	for _, p := range points() {
		below := slices.ContainsFunc(p.Ones(), func(v int) bool { return c.Eval(p.Flip(v)) })
		if below && !c.Eval(p) {
			return nil
		} else if !below && c.Eval(p) {
			f = f.With(concepts.Above(p))
		}
	}
	return f
}

func TestAgainstTruthTables(t *testing.T) {
	d, r := concepts.Variables(n), concepts.Rand(1, "plain")
	recipes := []string{"mdnf:n=%d,terms=4,width=3", "mdnf:n=%d,terms=3,width=2", "dnf:n=%d", "cnf:n=%d", "tree:n=%d,leaves=9", "parity:n=%d"}
	for i := range 1200 {
		c := draw(t, r, recipes[i%len(recipes)], n)
		if f, ok := c.(*concepts.DNF); ok {
			c = f.With(slices.Collect(draw(t, r, "mdnf:n=%d,terms=3,width=4", n).(*concepts.DNF).Terms())...)
		}
		c = disguise(t, r, c, 3)
		cover, err := plain.Cover(t.Context(), d, c)
		if err != nil {
			t.Fatal(err)
		}
		for _, got := range []concepts.Concept{form(t, d, c), cover} {
			if slices.ContainsFunc(points(), func(p concepts.Point) bool { return got.Eval(p) != c.Eval(p) }) {
				t.Fatalf("%s became %s", formula.Format(d, c), formula.Format(d, got))
			}
			if want := minimalTerms(c); want != nil && formula.Format(d, got) != formula.Format(d, want) {
				t.Fatalf("%s became %s, want %v", formula.Format(d, c), formula.Format(d, got), want)
			}
		}
	}
}

func TestForms(t *testing.T) {
	for text, want := range map[string]string{
		"(x1 | !x3) & (x2 | !x3)":  "!x3 | x1&x2",
		"x1&x2 | !x1&x3 | x2&x3":   "!x1&x3 | x1&x2",
		"x1&!x2 | !x1&x2":          "x1 ^ x2",
		"x1&!x2 | x1&x2 | x1&x3":   "x1",
		"x1 | !x1":                 "1",
		"(x1 ^ x2) & (x1 ^ !x2)":   "0",
		"(x1 | x2) & (x1 | x3&x2)": "x1 | x2&x3",
	} {
		d, c, err := formula.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := formula.Format(d, form(t, d, c)); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

// isolate returns a tree that gives each of the points a cell of its own, labelled
// by label, as a wrapper would. All other leaves are c.
func isolate(c concepts.Concept, points []concepts.Point, v int, label func(concepts.Point) bool) concepts.Concept {
	if len(points) == 0 {
		return c
	} else if v < 0 {
		return concepts.Const(label(points[0]))
	}
	var halves [2][]concepts.Point
	for _, p := range points {
		halves[p[v]-'0'] = append(halves[p[v]-'0'], p)
	}
	return concepts.NewBranch(v, isolate(c, halves[0], v-1, label), isolate(c, halves[1], v-1, label))
}

func lowestPoints(d concepts.Assignments, f *concepts.DNF) (lowest []concepts.Point) {
	for t := range f.Terms() {
		lowest = append(lowest, t.Force(d.Fill(false)))
	}
	return lowest
}

func TestThousandsOfCells(t *testing.T) {
	d := concepts.Variables(256)
	target := draw(t, concepts.Rand(1, "cells"), "mdnf:n=256,terms=32,width=5").(*concepts.DNF)
	lowest := lowestPoints(d, target)[:16]
	if got := form(t, d, isolate(target, lowest, 255, target.Eval)); formula.Format(d, got) != formula.Format(d, target) {
		t.Errorf("got %s, want %v", formula.Format(d, got), target)
	}

	// With wrong labels at the omitted points, each takes a term for each of its 0s.
	holed := isolate(target, lowest, 255, func(concepts.Point) bool { return false })
	got := form(t, d, holed).(*concepts.DNF)
	if most := 16 + 16*251; got.Len() > most {
		t.Errorf("got %d terms, want at most %d", got.Len(), most)
	}
	for _, p := range lowestPoints(d, target) {
		for v := range d.N() {
			if q := p.Flip(v); got.Eval(p) != holed.Eval(p) || got.Eval(q) != holed.Eval(q) {
				t.Fatalf("the cover is wrong at %s or its neighbour %d", p, v)
			}
		}
	}
}

func TestWideParity(t *testing.T) {
	d, r := concepts.Variables(200), concepts.Rand(1, "parity")
	target := draw(t, r, "parity:n=200")
	tree := isolate(target, []concepts.Point{d.Fill(true)}, 199, target.Eval)
	if got := form(t, d, tree); got.Shape().Size > 2*d.N() {
		t.Errorf("got size %d, want one XOR", got.Shape().Size)
	} else if equal, err := equiv.Equal(t.Context(), d, target, got); !equal {
		t.Errorf("got another function: %v", err)
	}
	if _, err := plain.Cover(t.Context(), d, tree); !errors.Is(err, plain.ErrTooLarge) {
		t.Errorf("got %v, want %v", err, plain.ErrTooLarge)
	}
}

func TestLongCoverIsNotPlainer(t *testing.T) {
	c := draw(t, concepts.Rand(1, "cnf"), "cnf:n=60,clauses=30,width=3")
	if got := form(t, concepts.Variables(60), c); got != c {
		t.Errorf("got size %d, want the CNF itself, of size %d", got.Shape().Size, c.Shape().Size)
	}
}

func TestEndlessCoverIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("searches up to the limit")
	}
	c := draw(t, concepts.Rand(1, "cnf"), "cnf:n=200,clauses=80,width=3")
	if _, err := plain.Cover(t.Context(), concepts.Variables(200), c); !errors.Is(err, plain.ErrTooLarge) {
		t.Errorf("got %v, want %v", err, plain.ErrTooLarge)
	}
}

func TestAutomaton(t *testing.T) {
	d := concepts.Words{Letters: []string{"a", "b"}}
	c := concepts.NewPrefix(concepts.Const(true), concepts.Const(true), concepts.Const(true))
	if got := form(t, d, c).(*concepts.DFA); got.Len() != 1 || !got.Eval("") {
		t.Errorf("got %d states, want one that accepts", got.Len())
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := draw(t, concepts.Rand(1, "cnf"), "cnf")
	if _, err := plain.Form(ctx, concepts.Variables(16), c); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func BenchmarkForm(b *testing.B) {
	d, r := concepts.Variables(64), concepts.Rand(1, "benchmark")
	small := draw(b, r, "mdnf:n=64,terms=64,width=5").(*concepts.DNF)
	for name, c := range map[string]concepts.Concept{
		"terms=46188": draw(b, r, "mdnf:n=64,terms=46188,width=8"),
		"cells=3700":  isolate(small, lowestPoints(d, small), 63, small.Eval),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				form(b, d, c)
			}
		})
	}
}

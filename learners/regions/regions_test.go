package regions_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/regions"
)

const n = 7

// A table is an honest teacher of a region. It checks that every hypothesis is a
// disjoint DNF, and counts the queries, repeats included.
type table struct {
	t      *testing.T
	region func(concepts.Point) bool
	random *rand.Rand
	cost   concepts.Cost
	terms  int // of the largest hypothesis
}

func (o *table) Ask(_ context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers := make([]concepts.Answer, len(points))
	for i, p := range points {
		answers[i] = concepts.AnswerOf(o.region(p))
	}
	o.cost.Membership += len(points)
	return answers, nil
}

func (o *table) Guess(_ context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	o.cost.Equivalence++
	wrong := o.errors(h.(*concepts.DNF))
	if len(wrong) == 0 {
		return "", true, nil
	}
	return wrong[o.random.IntN(len(wrong))], false, nil
}

func (o *table) errors(g *concepts.DNF) (wrong []concepts.Point) {
	o.terms = max(o.terms, g.Len())
	for i := range 1 << n {
		p := point(i)
		if terms := slices.Collect(g.Satisfied(p)); len(terms) > 1 {
			o.t.Fatalf("the terms %v overlap", terms)
		}
		if g.Eval(p) != o.region(p) {
			wrong = append(wrong, p)
		}
	}
	return wrong
}

func point(i int) concepts.Point { return concepts.Point(fmt.Sprintf("%0*b", n, i)) }

func learn(t *testing.T, class regions.Class, region func(concepts.Point) bool, r *rand.Rand) (*table, error) {
	o := &table{t: t, region: region, random: r}
	g, err := class.Learn(t.Context(), o, concepts.Rules{Domain: concepts.Variables(n)}, 0)
	if err == nil && len(o.errors(g.(*concepts.DNF))) > 0 {
		t.Fatalf("%s learned %v, which is not the region", class.Name, g)
	}
	return o, err
}

// function returns a random function of k terms. As a clause is a negated term,
// that covers clauses too.
func function(r *rand.Rand, k int, monotone bool) func(concepts.Point) bool {
	terms := make([]concepts.Term, k)
	for i := range terms {
		var literals []concepts.Literal
		for _, v := range r.Perm(n)[:1+r.IntN(n)] {
			literals = append(literals, concepts.Lit(v, monotone || r.IntN(2) == 0))
		}
		terms[i], _ = concepts.NewTerm(literals...)
	}
	values := r.Uint64()
	return func(p concepts.Point) bool {
		row := 0
		for i, t := range terms {
			if t.Eval(p) {
				row |= 1 << i
			}
		}
		return values>>row&1 == 1
	}
}

func TestF(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	for trial := range 300 {
		k := 1 + trial%3
		o, err := learn(t, regions.F(k*(trial%2)), function(r, k, false), r)
		s := int(regions.Leaves(n, k))
		if err != nil || o.terms > s || o.cost.Equivalence > s || o.cost.Membership > 1+s*bits.Len(n-1) {
			t.Fatalf("k=%d: %d terms for %+v, error %v; the bound is %d leaves", k, o.terms, o.cost, err, s)
		}
	}
}

func TestM(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	for trial := range 300 {
		k := 1 + trial%3
		o, err := learn(t, regions.M(k), function(r, k, true), r)
		s := int(regions.Leaves(n, k))
		if err != nil || o.terms > s || o.cost.Equivalence > 0 || o.cost.Membership > (2*s-1)*s {
			t.Fatalf("k=%d: %d terms for %+v, error %v; the bound is %d leaves", k, o.terms, o.cost, err, s)
		}
	}
}

func TestPoints(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	for trial := range 100 {
		k := 1 + trial%8
		lacking := r.Perm(1 << n)[:k]
		region := func(p concepts.Point) bool {
			return !slices.ContainsFunc(lacking, func(i int) bool { return point(i) == p })
		}
		o, err := learn(t, regions.Points(k*(trial%3)), region, r)
		if err != nil || o.terms > n*k || o.cost != (concepts.Cost{Equivalence: k + 1}) {
			t.Fatalf("k=%d: %d terms for %+v, error %v", k, o.terms, o.cost, err)
		}
	}
}

func TestARegionOutsideTheClassIsNoticed(t *testing.T) {
	odd := func(p concepts.Point) bool { return len(p.Ones())%2 == 1 }
	for _, class := range []regions.Class{regions.F(2), regions.Points(3)} {
		if _, err := learn(t, class, odd, concepts.Rand(1, t.Name())); !errors.Is(err, learners.ErrStuck) {
			t.Errorf("%s on a parity: %v, want ErrStuck", class.Name, err)
		}
	}
}

func TestLeaves(t *testing.T) {
	for k, want := range []float64{1, 6, 16, 26, 31, 32, 32} {
		if got := regions.Leaves(5, k); got != want {
			t.Errorf("Leaves(5, %d) = %v, want %v", k, got, want)
		}
	}
}

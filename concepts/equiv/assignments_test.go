package equiv_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
)

func Example() {
	x1, x2 := concepts.Lit(0, true), concepts.Lit(1, true)
	checker := equiv.New(concepts.Variables(3), concepts.NewDNF(concepts.Term{x1}, concepts.Term{x2}))
	for _, style := range []equiv.Style{equiv.Minimal, equiv.Maximal} {
		fmt.Println(checker.Find(context.Background(), concepts.NewDNF(concepts.Term{x1}), equiv.Search{Style: style}))
	}
	// Output:
	// 010 true <nil>
	// 011 true <nil>
}

// One checker follows a changing hypothesis and scope. Each reply is held against
// the truth table, and against a new checker given the function in another form.
// Twelve idle variables, which must be 1, make most differences too sparse for
// sampling to find.
func TestAssignmentsAgainstTruthTables(t *testing.T) {
	for seed := range rounds(700) {
		n := 1 + seed%7
		d := draw(n, seed)
		idle := concepts.Point(strings.Repeat("1", 12*min(seed%3, 1)))
		domain := concepts.Variables(n + len(idle))
		sparse := func(c concepts.Concept) concepts.Concept {
			if idle == "" {
				return c
			}
			return concepts.NewAnd(c, concepts.NewDNF(concepts.Above(domain.Fill(false)[:n]+idle)))
		}
		target := d.Concept(2)
		h, checker := rewrite(d, target), equiv.New(domain, target)
		var s equiv.Search
		if idle != "" {
			s.Within = sparse(concepts.Const(true))
		}
		for step := range 12 {
			switch d.IntN(12) {
			case 0:
				s.Within = sparse(d.Concept(1))
			case 1:
				s.Ignore = nil
			}
			differs := func(p concepts.Point) bool {
				return h.Eval(p) != target.Eval(p) && (s.Within == nil || s.Within.Eval(p)) && !slices.Contains(s.Ignore, p)
			}
			want := slices.ContainsFunc(concepttest.Points(d.Domain), func(p concepts.Point) bool { return differs(p + idle) })
			s.Style, s.Rand = styles[d.IntN(3)], stream(step)
			p, found := find(t, checker, h, s)
			if found != want || found && !differs(p) {
				t.Fatalf("seed %d, step %d: got %q, %v; a difference exists: %v", seed, step, p, found, want)
			}
			for v := range len(p) {
				if s.Style != equiv.Random && p.Bit(v) == (s.Style == equiv.Minimal) && differs(p.Flip(v)) {
					t.Fatalf("seed %d, step %d: x%d of %s can still move in style %d", seed, step, v+1, p, s.Style)
				}
			}
			s.Rand = stream(step)
			if q, _ := find(t, equiv.New(domain, target), rewrite(d, h), s); q != p {
				t.Fatalf("seed %d, step %d: got %s, but %s for the same function written otherwise", seed, step, p, q)
			}
			if found && d.Coin() {
				s.Ignore = append(s.Ignore, p)
			} else {
				h = d.Revise(h)
			}
		}
	}
}

func TestEqualAgainstTruthTables(t *testing.T) {
	for seed := range rounds(4000) {
		n := 1 + seed%7
		d := draw(n, seed)
		a := d.Concept(2)
		b := rewrite(d, a)
		if d.Coin() {
			b = d.Revise(b)
		}
		want := !slices.ContainsFunc(concepttest.Points(d.Domain), func(p concepts.Point) bool { return a.Eval(p) != b.Eval(p) })
		if got, err := equiv.Equal(t.Context(), d.Domain, a, b); got != want || err != nil {
			t.Fatalf("seed %d: got %v, %v, want %v", seed, got, err, want)
		}
	}
}

func TestIgnoringEveryPoint(t *testing.T) {
	for _, n := range []int{0, 1, 4} {
		checker := equiv.New(concepts.Variables(n), concepts.Const(true))
		var s equiv.Search
		for range 1<<n + 3 {
			if p, found := find(t, checker, concepts.NewAnd(concepts.NewDNF()), s); found {
				s.Ignore = append(s.Ignore, p)
			}
		}
		if slices.Sort(s.Ignore); !slices.Equal(s.Ignore, concepttest.Points(concepts.Variables(n))) {
			t.Errorf("%d variables: got %q, want each point once", n, s.Ignore)
		}
	}
}

func atLeast(k, n int) *concepts.Circuit {
	var b concepts.Builder
	wires := make([]concepts.Wire, n)
	for v := range wires {
		wires[v] = b.Var(v)
	}
	return b.Circuit(b.AtLeast(k, wires...))
}

// learn adds a term for each counterexample to a target that is true from four
// ones on, until there is none.
func learn(tb testing.TB, checker *equiv.Checker) *concepts.DNF {
	for h, random := concepts.NewDNF(), stream(0); ; {
		p, found := find(tb, checker, h, equiv.Search{Rand: random})
		if !found {
			return h
		}
		h = h.With(concepts.Above(p)[:4])
	}
}

func TestManyTerms(t *testing.T) {
	target := atLeast(4, 16)
	h := learn(t, equiv.New(concepts.Variables(16), target))
	if h.Len() != 1820 {
		t.Fatalf("learned %d terms, want C(16,4) = 1820", h.Len())
	}
	for seed := range 20 {
		d := draw(16, seed)
		missing := d.Term(4, true)
		less := h.Without(missing)
		p, _ := find(t, equiv.New(concepts.Variables(16), target), concepts.NewBranch(seed%16, less, less), equiv.Search{Rand: d.Rand})
		if !slices.Equal(concepts.Above(p), missing) {
			t.Fatalf("got %s, want the point of %v", p, missing)
		}
	}
}

// The difference is one wide term, so each variable outside it is free.
func TestRandomHasNoLean(t *testing.T) {
	const n, width, draws = 128, 30, 200
	for _, others := range []int{0, 600} { // with 600 the target's terms are probed
		d := draw(n, others)
		h, missing := d.DNF(others, width, true), d.Term(width, true)
		checker, ones := equiv.New(concepts.Variables(n), h.With(missing)), 0
		for seed := range draws {
			p, _ := find(t, checker, h, equiv.Search{Rand: stream(seed)})
			ones += len(p.Ones()) - width
		}
		if share := float64(ones) / (draws * (n - width)); math.Abs(share-0.5) > 0.015 {
			t.Errorf("beside %d terms, %.3f of the free variables are 1, want half", others, share)
		}
	}
}

func TestRandomReachesIsolatedPoints(t *testing.T) {
	d := draw(40, 0)
	var b concepts.Builder
	target, counts := d.DNF(10, 4, true), map[concepts.Point]int{}
	wrong := b.Add(target)
	for len(counts) < 4 {
		if p := d.Bits(40); target.Eval(p) == (len(counts) < 2) {
			wrong, counts[p] = b.Xor(wrong, b.Add(concepts.NewDNF(concepts.Only(p)))), 0
		}
	}
	checker, h := equiv.New(d.Domain, target), b.Circuit(wrong)
	for seed := range 200 {
		p, _ := find(t, checker, h, equiv.Search{Rand: stream(seed)})
		counts[p]++
	}
	for p, count := range counts {
		if count < 30 || len(counts) != 4 {
			t.Errorf("%s came %d times in 200, as one of %d points; want about 50, of 4", p, count, len(counts))
		}
	}
}

func TestLargeParities(t *testing.T) {
	d := draw(1000, 0)
	domain, variables := d.Domain, d.Perm(1000)[:900]
	target := parity(variables, xorGate)
	slices.Sort(variables)
	same, odd := parity(variables, xorOfAnds), d.Bits(1000)
	u, v := variables[0], variables[1]
	for name, test := range map[string]struct {
		h    concepts.Concept
		s    equiv.Search
		want concepts.Point
	}{
		"in another order":      {h: same},
		"wrong at one point":    {h: isolate(same, odd), want: odd},
		"but for an omission":   {h: isolate(same, odd), s: equiv.Search{Ignore: []concepts.Point{odd}}},
		"projected into a cell": {h: concepts.NewBranch(u, parity(variables[1:], xorGate), same)},
		"within a region": {h: parity(variables[2:], xorGate), s: equiv.Search{Within: concepts.NewDNF(
			concepts.Term{concepts.Lit(u, true), concepts.Lit(v, true)}, concepts.Term{concepts.Lit(u, false), concepts.Lit(v, false)})}},
	} {
		if p, _ := find(t, equiv.New(domain, target), test.h, test.s); p != test.want {
			t.Errorf("%s: got %.20q, want %.20q", name, p, test.want)
		}
	}
}

// pigeons returns the claim that holes+1 pigeons sit in distinct holes, which
// takes a SAT solver exponential time to refute.
func pigeons(holes int) (concepts.Assignments, concepts.Concept) {
	excluded := concepts.NewDNF()
	for i := range holes + 1 {
		var nowhere concepts.Term
		for hole := range holes {
			nowhere = append(nowhere, concepts.Lit(i*holes+hole, false))
			for j := range i {
				excluded = excluded.With(concepts.Term{concepts.Lit(j*holes+hole, true), concepts.Lit(i*holes+hole, true)})
			}
		}
		excluded = excluded.With(nowhere)
	}
	return concepts.Variables(holes * (holes + 1)), concepts.Excluding(excluded)
}

func TestHardQueryEndsWithItsContext(t *testing.T) {
	domain, hard := pigeons(16)
	checker := equiv.New(domain, concepts.Const(false))
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, found, err := checker.Find(ctx, hard, equiv.Search{})
		if cancel(); found || !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, %v, want the deadline", found, err)
		}
	}
	_, easy := pigeons(5)
	if p, found := find(t, checker, easy, equiv.Search{}); found {
		t.Errorf("afterwards got %s for an unsatisfiable formula", p)
	}
}

// A fuse is a context that ends once it has been consulted so many times.
type fuse struct {
	context.Context
	left *int
}

func (f fuse) Err() error {
	*f.left--
	if *f.left < 0 {
		return context.Canceled
	}
	return nil
}

// interrupted stops a search at every poll in turn. What those searches leave
// behind must not change the answer of the one that gets through.
func interrupted(t *testing.T, domain concepts.Domain, checker *equiv.Checker, target, h concepts.Concept, s equiv.Search) {
	t.Helper()
	want, wantFound := find(t, equiv.New(domain, target), h, s)
	for polls := 0; ; polls++ {
		if p, found, err := checker.Find(fuse{t.Context(), new(polls)}, h, s); err == nil {
			if p != want || found != wantFound {
				t.Fatalf("after %d interruptions got %q, %v, want %q, %v", polls, p, found, want, wantFound)
			}
			return
		}
	}
}

func TestInterruptionProvesNothing(t *testing.T) {
	for seed := range rounds(100) {
		d := draw(5, seed)
		domain, target := concepts.Variables(25), d.Concept(2)
		within := concepts.NewDNF(concepts.Above(domain.Fill(true))[5:])
		h, checker := rewrite(d, target), equiv.New(domain, target)
		for range 3 {
			interrupted(t, domain, checker, target, h, equiv.Search{Within: within})
			h = d.Revise(h)
		}
	}
}

func TestForeignConceptsAreRefused(t *testing.T) {
	domain, wide := concepts.Variables(2), concepts.NewDNF(concepts.Term{concepts.Lit(2, true)})
	if _, _, err := equiv.New(domain, concepts.Const(true)).Find(t.Context(), wide, equiv.Search{}); err == nil {
		t.Error("Find took x3 over two variables")
	}
	if _, err := equiv.Equal(t.Context(), domain, wide, concepts.Const(true)); err == nil {
		t.Error("Equal took x3 over two variables")
	}
}

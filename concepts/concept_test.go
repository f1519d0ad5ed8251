package concepts_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
)

var five = concepts.Variables(5)

func subset(t, u concepts.Term) bool {
	return !slices.ContainsFunc(t, func(l concepts.Literal) bool { return !slices.Contains(u, l) })
}

func TestDNFIsASetOfTerms(t *testing.T) {
	for seed := range 50 {
		d, f, model := concepttest.New(five, seed), concepts.NewDNF(), map[string]concepts.Term{}
		for range 60 {
			term, old, oldText := d.Term(1+d.IntN(3), d.Coin()), f, f.String()
			if d.IntN(3) > 0 {
				f, model[term.String()] = f.With(term, term), term
			} else {
				f = f.Without(term)
				delete(model, term.String())
			}
			terms := slices.SortedFunc(maps.Values(model), slices.Compare)
			if !slices.EqualFunc(slices.Collect(f.Terms()), terms, slices.Equal) || f.Len() != len(terms) {
				t.Fatalf("seed %d: %v, want %v", seed, f, terms)
			}
			if old.String() != oldText {
				t.Fatalf("seed %d: an edit changed %s to %v", seed, oldText, old)
			}
			if afresh := concepts.NewDNF(terms...).Shape(); f.Shape().Digest != afresh.Digest || f.Shape().Size != afresh.Size {
				t.Fatalf("seed %d: the shape of %v depends on its history", seed, f)
			}
			p, probe := d.Bits(5), d.Term(d.IntN(5), false)
			if f.Eval(p) != slices.ContainsFunc(terms, func(u concepts.Term) bool { return u.Eval(p) }) {
				t.Fatalf("seed %d: %v is wrong at %s", seed, f, p)
			}
			if f.Covers(probe) != slices.ContainsFunc(terms, func(u concepts.Term) bool { return subset(u, probe) }) {
				t.Fatalf("seed %d: %v is wrong on covering %v", seed, f, probe)
			}
			implying := slices.DeleteFunc(terms, func(u concepts.Term) bool { return !subset(probe, u) })
			if got := f.Implying(probe); !slices.EqualFunc(got, implying, slices.Equal) {
				t.Fatalf("seed %d: the terms implying %v are %v, want %v", seed, probe, got, implying)
			}
		}
	}
}

func TestBuilderKeepsTheFunction(t *testing.T) {
	for seed := range 500 {
		d := concepttest.New(five, seed)
		c, l := d.Concept(3), d.Term(1, false)
		var b concepts.Builder
		whole, given := b.Circuit(b.Add(c)), b.Circuit(b.Given(c, l[0]))
		for _, p := range concepttest.Points(five) {
			if whole.Eval(p) != c.Eval(p) || given.Eval(p) != c.Eval(l.Force(p)) {
				t.Fatalf("seed %d: a %T changed at %s", seed, c, p)
			}
		}
	}
}

func TestBuilderCountsAndSums(t *testing.T) {
	var b concepts.Builder
	wires := []concepts.Wire{b.Var(3), b.Var(0), b.Var(4), b.Var(1), b.Var(2)}
	for k := -1; k <= 6; k++ {
		atLeast, odd := b.Circuit(b.AtLeast(k, wires...)), b.Circuit(b.Xor(wires...))
		for _, p := range concepttest.Points(five) {
			if ones := len(p.Ones()); atLeast.Eval(p) != (ones >= k) || odd.Eval(p) != (ones%2 == 1) {
				t.Fatalf("at least %d, or the parity, is wrong at %s", k, p)
			}
		}
	}
}

func TestMonotoneIsAProof(t *testing.T) {
	seen := 0
	for seed := range 1000 {
		c := concepttest.New(five, seed).Concept(2)
		if !concepts.Monotone(c) {
			continue
		}
		seen++
		for _, p := range concepttest.Points(five) {
			for _, v := range p.Ones() {
				if c.Eval(p.Flip(v)) && !c.Eval(p) {
					t.Fatalf("seed %d: a %T falls on the way up to %s", seed, c, p)
				}
			}
		}
	}
	if seen < 200 {
		t.Errorf("only %d concepts were recognised as monotone", seen)
	}
}

func TestDiffOfOneTermIsOneTerm(t *testing.T) {
	d := concepttest.New(concepts.Variables(40), 1)
	f, term := d.DNF(2000, 5, true), d.Term(6, true)
	edits := concepts.Diff(concepts.NewBranch(0, f, f), concepts.NewBranch(0, f, f.With(term)))
	if len(edits) != 1 || !slices.Equal(edits[0].Path, []int{1}) || len(edits[0].Add) != 1 || edits[0].Replace != nil {
		t.Errorf("the edits are %+v", edits)
	}
}

func TestPointsSurviveText(t *testing.T) {
	odd := concepts.Words{Letters: []string{"-", "a.b", "50% é\n"}}
	for _, d := range append(concepttest.Domains(), odd, concepts.Addresses{Bits: 2, Columns: 1}) {
		for _, p := range concepttest.Points(d) {
			text := d.Format(p)
			if back, err := d.Parse(text); back != p || err != nil || d.Check(p) != nil || len(strings.Fields(text)) != 1 {
				t.Fatalf("%v: %q came back from %q as %q, %v", d, p, text, back, err)
			}
		}
	}
}

func TestBadPointsNameTheCause(t *testing.T) {
	domains := concepttest.Domains()
	for _, c := range []struct {
		domain     concepts.Domain
		text, want string
	}{
		{domains[0], "0101", "has 4 bits, want 5"},
		{domains[0], "01x01", "character 3 is 'x'"},
		{domains[1], "a.c", `letter 2 is "c"`},
		{domains[2], "a4.1", "address bit 4, want 1 to 3"},
		{domains[2], "d010.3", "column 3, want 1 to 2"},
		{domains[2], "x", "neither an address point"},
	} {
		if _, err := concepts.ParsePoints(c.domain, []string{c.text}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v, want %q", c.text, err, c.want)
		}
	}
}

func TestDomainsAdmitOnlyTheirOwn(t *testing.T) {
	domains := concepttest.Domains()
	for seed := range 100 {
		for i, own := range domains {
			c := concepttest.New(own, seed).Concept(2)
			if _, constant := c.(concepts.Const); constant {
				continue
			}
			for j, d := range domains {
				if err := d.Admit(c); (err == nil) != (i == j) {
					t.Fatalf("seed %d: %v on a %T: %v", seed, d, c, err)
				}
			}
		}
	}
	if five.Admit(concepts.NewDNF(concepts.Term{concepts.Lit(5, true)})) == nil {
		t.Error("five variables admit x6")
	}
}

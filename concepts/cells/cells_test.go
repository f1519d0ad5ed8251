package cells_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
)

func TestCheckAgreesWithTheDefinition(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	verdicts := map[string]int{}
	for range 2000 {
		s, _ := cells.OfTree(4, randomTree(r, 4, 4))
		if r.IntN(3) == 0 {
			s.Terms = set(five...).Terms
		}
		s.Terms = slices.DeleteFunc(s.Terms, func(concepts.Term) bool { return r.IntN(8) == 0 })
		if r.IntN(3) == 0 {
			other, _ := cells.OfTree(4, randomTree(r, 4, 4))
			s.Terms = append(s.Terms, other.Terms[0])
		}
		err := s.Check()
		if (err == nil) != complete(s) {
			t.Fatalf("%v: Check says %v", written(s), err)
		}
		if err == nil {
			verdicts["complete"]++
		} else if _, p, gap := strings.Cut(err.Error(), "none is true at "); !gap {
			verdicts["overlap"]++
		} else if concepts.NewDNF(s.Terms...).Eval(concepts.Point(p)) {
			t.Fatalf("%v: %v, but one is", written(s), err)
		} else {
			verdicts["gap"]++
		}
	}
	if len(verdicts) != 3 {
		t.Errorf("the trials gave only %v", verdicts)
	}
}

// One tree is rearranged again and again: for sets with and without a decision
// tree, with and without gaps.
func TestRearrangeGivesEachTermItsOwnLabel(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	root := cells.Leaf(cells.CubeOf(4, nil))
	for range 1000 {
		s, _ := cells.OfTree(4, randomTree(r, 4, 4))
		switch r.IntN(6) {
		case 0:
			s.Terms = set(five...).Terms
		case 1:
			s = set("0001", "1111", "1-01", "01-1", "-011", "---0")
		}
		s.Terms = slices.DeleteFunc(s.Terms, func(concepts.Term) bool { return r.IntN(6) == 0 })
		if err := root.Rearrange(s); err != nil || len(root.Leaves()) != len(s.Terms) {
			t.Fatalf("%v: %d leaves, error %v", s.Terms, len(root.Leaves()), err)
		}
		labels := map[cells.Cell]concepts.Concept{}
		for _, leaf := range root.Leaves() {
			labels[leaf.Cell()] = randomTree(r, 4, 2)
			leaf.Label(labels[leaf.Cell()])
		}
		h := root.Concept()
		for _, p := range assignments(4) {
			i, leaf := slices.IndexFunc(s.Terms, func(t concepts.Term) bool { return t.Eval(p) }), root.Locate(p)
			if i < 0 && leaf == nil {
				continue
			}
			if i < 0 || leaf == nil || leaf.Cell() != cells.CubeOf(4, s.Terms[i]) || h.Eval(p) != labels[leaf.Cell()].Eval(p) {
				t.Fatalf("%v: %s is in term %d, but in the leaf %+v, or has the wrong value", s.Terms, p, i, leaf)
			}
		}
		if _, err := cells.OfTree(4, h); err == nil && (root.Rearrange(s) != nil || root.Concept() != h) {
			t.Fatalf("%v: the same terms again gave a new concept", s.Terms)
		}
	}
}

// words returns the words over two letters up to a length.
func words(length int) []concepts.Point {
	all := []concepts.Point{""}
	for i := 0; len(all[i]) < length; i++ {
		all = append(all, all[i]+concepts.Letter(0), all[i]+concepts.Letter(1))
	}
	return all
}

// Lemma 7 on both domains: whatever the cells, H is h_T on each.
func TestLemma7(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	odd, err := concepts.NewDFA([]concepts.State{{Next: []int32{1, 0}}, {Accepting: true, Next: []int32{0, 1}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		domain concepts.Domain
		points []concepts.Point
		label  concepts.Concept
	}{
		{concepts.Variables(5), assignments(5), concepts.NewDNF(cells.Cube("1").Term())},
		{concepts.Words{Letters: []string{"a", "b"}}, words(5), odd},
	} {
		whole, _ := cells.Whole(c.domain)
		root := cells.Leaf(whole)
		for range 12 {
			p := c.points[r.IntN(len(c.points))]
			if single := root.Isolate(p).Cell(); !single.Single() || single.Lift("") != p {
				t.Fatalf("isolating %q gives the cell %v", p, single)
			}
			labels := map[*cells.Node]concepts.Concept{}
			for _, leaf := range root.Leaves() {
				labels[leaf] = c.label
				if leaf.Cell().Single() || r.IntN(2) == 0 {
					labels[leaf] = concepts.Const(r.IntN(2) == 0)
				}
				leaf.Label(labels[leaf])
			}
			for _, p := range c.points {
				leaf := root.Locate(p)
				inner := leaf.Cell().Project(p)
				if err := leaf.Cell().Narrow(concepts.Rules{Domain: c.domain}).Domain.Check(inner); err != nil || leaf.Cell().Lift(inner) != p {
					t.Fatalf("%q is %q inside %v (%v)", p, inner, leaf.Cell(), err)
				}
				if root.Concept().Eval(p) != labels[leaf].Eval(inner) {
					t.Fatalf("H(%q) is not the label of %v", p, leaf.Cell())
				}
			}
		}
	}
}

func TestAChangeRebuildsOnlyItsPath(t *testing.T) {
	root := cells.Leaf(cells.CubeOf(8, nil))
	for _, p := range assignments(8) {
		root.Isolate(p)
	}
	before := root.Concept()
	root.Locate("01101001").Label(concepts.Const(false))
	if root.Concept() != before {
		t.Error("an equal label made a new concept")
	}
	root.Locate("01101001").Label(concepts.Const(true))
	a, b := before, root.Concept()
	for v := 7; v >= 0; v-- {
		side := "01101001"[v] & 1
		old, next := a.(concepts.Tree).Parts(), b.(concepts.Tree).Parts()
		if old[1-side] != next[1-side] {
			t.Errorf("the sibling at x%d is not shared", v+1)
		}
		a, b = old[side], next[side]
	}
	if a != concepts.Const(false) || b != concepts.Const(true) {
		t.Errorf("the leaf went from %v to %v", a, b)
	}
}

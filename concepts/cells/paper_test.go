package cells_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
)

// set makes a set of terms from cubes such as "1-0".
func set(cubes ...cells.Cube) cells.Set {
	s := cells.Set{N: len(cubes[0])}
	for _, c := range cubes {
		s.Terms = append(s.Terms, c.Term())
	}
	return s
}

func written(s cells.Set) []string {
	var terms []string
	for _, t := range s.Terms {
		terms = append(terms, t.String())
	}
	slices.Sort(terms)
	return terms
}

func assignments(n int) []concepts.Point {
	all := make([]concepts.Point, 1<<n)
	for i := range all {
		all[i] = concepts.Point(fmt.Sprintf("%0*b", n, i))
	}
	return all
}

// characteristic returns χ of the points.
func characteristic(points ...concepts.Point) *concepts.DNF {
	f := concepts.NewDNF()
	for _, p := range points {
		f = f.With(cells.Cube(p).Term())
	}
	return f
}

// complete is the definition, point by point.
func complete(s cells.Set) bool {
	return !slices.ContainsFunc(assignments(s.N), func(p concepts.Point) bool {
		return len(slices.DeleteFunc(slices.Clone(s.Terms), func(t concepts.Term) bool { return !t.Eval(p) })) != 1
	})
}

func same(n int, f, g concepts.Concept) bool {
	return !slices.ContainsFunc(assignments(n), func(p concepts.Point) bool { return f.Eval(p) != g.Eval(p) })
}

// randomTree may test a variable twice on a path.
func randomTree(r *rand.Rand, n, depth int) concepts.Concept {
	if depth == 0 || r.IntN(5) == 0 {
		return concepts.Const(r.IntN(2) == 1)
	}
	return concepts.NewBranch(r.IntN(n), randomTree(r, n, depth-1), randomTree(r, n, depth-1))
}

// The worked example of §5.1, in which three points are omitted in turn.
func ExampleIsolating() {
	omitted := []concepts.Point{"001100", "010000", "011100"}
	var before []string
	for i := range omitted {
		terms := written(cells.Isolating(6, omitted[:i+1]...))
		fmt.Printf("%d terms, new:\n", len(terms))
		for _, t := range terms {
			if !slices.Contains(before, t) {
				fmt.Println(t)
			}
		}
		before = terms
	}
	// Output:
	// 7 terms, new:
	// !x1&!x2&x3&x4&!x5&!x6
	// !x3&x4&!x5&!x6
	// !x4&!x5&!x6
	// x1&!x2&x3&x4&!x5&!x6
	// x2&x3&x4&!x5&!x6
	// x5&!x6
	// x6
	// 10 terms, new:
	// !x1&x2&!x3&!x4&!x5&!x6
	// !x2&!x3&!x4&!x5&!x6
	// x1&x2&!x3&!x4&!x5&!x6
	// x3&!x4&!x5&!x6
	// 11 terms, new:
	// !x1&x2&x3&x4&!x5&!x6
	// x1&x2&x3&x4&!x5&!x6
}

func TestFact1(t *testing.T) {
	const n = 5
	for _, a := range assignments(n) {
		want := []cells.Cube{cells.Cube(a)}
		for k := range n { // T_{a,k+1} agrees with a after variable k, and not at it
			want = append(want, cells.Cube(strings.Repeat("-", k)+string(a.Flip(k)[k:])))
		}
		if got := cells.Isolating(n, a); !slices.Equal(written(got), written(set(want...))) || !complete(got) {
			t.Errorf("the set around %s is %v, want %v", a, written(got), want)
		}
	}
}

func TestFact2AndLemma3(t *testing.T) {
	const n = 6
	r := concepts.Rand(1, t.Name())
	for range 200 {
		f := randomTree(r, n, 6)
		inside := slices.DeleteFunc(assignments(n), func(p concepts.Point) bool { return !f.Eval(p) })
		s, err := cells.OfTree(n, f)
		if err != nil || !complete(s) || s.Check() != nil || !s.Isolates(inside...) {
			t.Fatalf("%v (%v) is no complete set that isolates the tree's true points", written(s), err)
		}

		tree, err := s.Tree(f)
		if err != nil || !same(n, tree, f) {
			t.Fatalf("the tree of %v is another function (%v)", written(s), err)
		}
		if back, _ := cells.OfTree(n, tree); !slices.Equal(written(back), written(s)) {
			t.Fatalf("the tree of %v has the leaves %v", written(s), written(back))
		}

		p, q := s.DNFs(f)
		if !same(n, p, f) || !same(n, concepts.Excluding(q), f) || !slices.Equal(written(cells.OfDNFs(n, p, q)), written(s)) {
			t.Fatalf("%v gives the disjoint DNFs %v and %v", written(s), p, q)
		}
	}
}

// smallestTree returns the fewest leaves of a decision tree for f on c.
func smallestTree(f concepts.Concept, c cells.Cube) int {
	values, fewest := map[bool]bool{}, 1<<len(c)
	for _, p := range assignments(len(c)) {
		values[f.Eval(c.Lift(c.Project(p)))] = true
	}
	if len(values) == 1 {
		return 1
	}
	for v := range len(c) {
		if c.Free(v) {
			fewest = min(fewest, smallestTree(f, c.Fix(v, false))+smallestTree(f, c.Fix(v, true)))
		}
	}
	return fewest
}

var five = []cells.Cube{"000", "111", "1-0", "01-", "-01"}

func TestLemma4(t *testing.T) {
	s, f := set(five...), characteristic("000", "111")
	if s.Check() != nil || !complete(s) || !s.Isolates("000", "111") || !s.Isolates("000", "100", "110", "111") {
		t.Error("the five terms are no complete set that isolates the paper's sets")
	}
	if s.Isolates("000", "100") || s.Perfect() {
		t.Error("the five terms isolate half of one of them, or are perfect")
	}
	if _, err := s.Tree(f); !errors.Is(err, cells.ErrNoTree) {
		t.Errorf("the tree of the five terms: %v, want ErrNoTree", err)
	}
	if leaves := smallestTree(f, "---"); leaves != 6 {
		t.Errorf("the smallest tree has %d leaves, want 6", leaves)
	}
}

// The gap multiplies: the XOR of two copies takes 25 terms, and 36 leaves.
func TestLemmas24And25(t *testing.T) {
	var product []cells.Cube
	for _, c := range five {
		for _, d := range five {
			product = append(product, c+d)
		}
	}
	equal := func(bits concepts.Point) bool { return bits == "000" || bits == "111" }
	inside := slices.DeleteFunc(assignments(6), func(p concepts.Point) bool { return equal(p[:3]) == equal(p[3:]) })
	if s := set(product...); s.Check() != nil || !s.Isolates(inside...) {
		t.Error("the 25 products are no complete set that isolates the XOR")
	}
	if leaves := smallestTree(characteristic(inside...), "------"); leaves != 36 {
		t.Errorf("the smallest tree has %d leaves, want 36", leaves)
	}
}

func TestLemma5(t *testing.T) {
	r := concepts.Rand(1, t.Name())
	for range 200 {
		n := 2 + r.IntN(6)
		points := assignments(n)
		r.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
		points = points[:2+r.IntN(min(len(points)-1, 8))]
		s, f := cells.Isolating(n, points...), characteristic(points...)
		if !complete(s) || !s.Perfect() || !s.Isolates(points...) || len(s.Terms) > n*len(points) {
			t.Fatalf("for %v the set is %v", points, written(s))
		}
		if tree, err := s.Tree(f); err != nil || !same(n, tree, f) {
			t.Fatalf("the perfect set %v has no tree for %v: %v", written(s), points, err)
		}
	}
}

// No term that avoids the points of weight k holds two of weight k+1, so a set
// that isolates the former has C(n,k+1) terms outside them.
func TestLemma6(t *testing.T) {
	const n, k, choose = 6, 2, 20
	weighing := func(ones int) []concepts.Point {
		return slices.DeleteFunc(assignments(n), func(p concepts.Point) bool { return len(p.Ones()) != ones })
	}
	light, heavy := weighing(k), weighing(k+1)
	for i, a := range heavy {
		for _, b := range heavy[:i] {
			both := slices.DeleteFunc(cells.Cube(a).Term(), func(l concepts.Literal) bool { return !l.Eval(b) })
			if !slices.ContainsFunc(light, both.Eval) {
				t.Fatalf("%v holds %s and %s, but no point of weight %d", both, a, b, k)
			}
		}
	}
	if _, outside := cells.Isolating(n, light...).DNFs(characteristic(light...)); outside.Len() < choose {
		t.Errorf("%d terms lie outside, want at least %d", outside.Len(), choose)
	}
}

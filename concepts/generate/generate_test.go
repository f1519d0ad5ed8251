package generate_test

import (
	"math"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/generate"
)

func parse(t *testing.T, text string) generate.Generator {
	t.Helper()
	g, err := generate.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func draw(g generate.Generator, seed uint64) concepts.Concept {
	return g.Draw(concepts.Rand(seed, "target"))
}

func TestSeedsDecide(t *testing.T) {
	for _, family := range generate.List() {
		g := parse(t, family.Example)
		c := draw(g, 1)
		if err := g.Domain.Admit(c); err != nil {
			t.Errorf("%s: the target %v", family.Name, err)
		}
		if draw(parse(t, family.Name), 1).Shape() != c.Shape() {
			t.Errorf("%s: one seed gives another target than with %s", family.Name, family.Example)
		}
		if draw(g, 2).Shape() == c.Shape() {
			t.Errorf("%s: two seeds give one target", family.Name)
		}
	}
}

// leaves counts the leaves of a tree, or returns a negative number if a path
// tests a variable twice.
func leaves(c concepts.Concept, tested map[int]bool) int {
	b, ok := c.(*concepts.Branch)
	if !ok {
		return 1
	} else if tested[b.Var()] {
		return math.MinInt16
	}
	tested[b.Var()] = true
	defer delete(tested, b.Var())
	return leaves(b.Parts()[0], tested) + leaves(b.Parts()[1], tested)
}

func TestAnnouncedSizeIsExact(t *testing.T) {
	for text, want := range map[string]int{
		"mdnf": 16, "mdnf:n=1": 1, "mdnf:n=4": 6, "mdnf:n=6,terms=20,width=3": 20, "dnf:n=3,terms=8,width=3": 8, "cnf:n=9,clauses=30": 30,
		"tree:n=4,leaves=16": 16, "tree:n=5,leaves=19": 19, "tree:leaves=1": 1,
		"dfa:states=1": 1, "dfa:states=2,letters=1": 2, "dfa:states=60,letters=1": 60, "dfa:states=300": 300, "dfa:letters=256": 20,
	} {
		g := parse(t, text)
		for seed := range uint64(10) {
			c := draw(g, seed)
			if f, ok := c.(*concepts.CNF); ok {
				c = f.Excluded()
			}
			var size int
			switch c := c.(type) {
			case *concepts.DFA:
				size = c.Minimal().Len()
			case *concepts.DNF:
				size = c.Len()
				if c.Shape().Size != 1+size*(1+g.Width) || g.Class == concepts.ClassMonotone && !concepts.Monotone(c) {
					t.Errorf("%s: drew %v", text, c)
				}
			default:
				size = leaves(c, map[int]bool{})
			}
			if size != want || g.Size != want {
				t.Errorf("%s: drew size %d and announced %d, want %d", text, size, g.Size, want)
			}
		}
	}
}

// A learner could exploit a bias, and the lower bounds assume that there is none.
func TestUniform(t *testing.T) {
	for text, targets := range map[string]int{
		"mdnf:n=4,terms=2,width=2": 15, "cnf:n=3,clauses=1,width=2": 12, "parity:n=3": 16, "addressing:n=3": 8, "parity-addressing:n=2": 32,
	} {
		g, r, seen := parse(t, text), concepts.Rand(1, text), map[concepts.Digest]int{}
		for range 400 * targets {
			seen[g.Draw(r).Shape().Digest]++
		}
		for _, times := range seen {
			if len(seen) != targets || times < 320 || times > 480 {
				t.Fatalf("%s: one of %d targets came %d times, want each of %d about 400 times", text, len(seen), times, targets)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"mdfn:n=3":                            `unknown generator "mdfn"`,
		"mdnf:size=3":                         `unknown setting "size"`,
		"mdnf:n=0":                            "from 1 to 16384",
		"mdnf:n=4,width=5":                    "from 1 to 4",
		"mdnf:n=4,width=2,terms=7":            "from 1 to 6",
		"dnf:n=9999,width=9,terms=2000000":    "from 1 to 116508",
		"tree:n=3,leaves=9":                   "from 1 to 8",
		"dfa:letters=257":                     "from 1 to 256",
		"parity-addressing:n=256,columns=256": "from 1 to 255",
	} {
		if _, err := generate.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{"mdnf": true, "dfa:": true, "mdfn:n=3": true, "x1&x2": false, `C:\trees\a.xml`: false, "tree.xml": false} {
		if generate.Is(text) != want {
			t.Errorf("Is(%q) is not %v", text, want)
		}
	}
}

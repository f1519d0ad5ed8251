// Package generate draws random targets from recipes such as
// mdnf:n=64,terms=16,width=5.
package generate

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

// MaxSize bounds the literals, leaves or transitions of a drawn target. It leaves
// room for a hypothesis four times as large within a lesson's default limits.
const MaxSize = 1 << 20

// A Generator is a distribution of targets.
type Generator struct {
	Domain concepts.Domain
	Class  concepts.Class
	// Size and Width are the bounds that [concepts.Rules] announce.
	Size, Width int
	// Draw returns a target. The same stream gives the same one.
	Draw func(*rand.Rand) concepts.Concept
}

// A Family is a kind of generator.
type Family struct {
	Name string
	// Example has every setting, at its default.
	Example string
	Summary string

	parse func(*spec.Spec) Generator
}

// List returns the families.
func List() []Family {
	return []Family{
		{"mdnf", "mdnf:n=64,terms=16,width=5", "monotone DNF: distinct terms of width variables each", monotoneDNF},
		{"dnf", "dnf:n=16,terms=4,width=3", "DNF: distinct terms of width literals each", generalDNF},
		{"cnf", "cnf:n=16,clauses=8,width=3", "k-CNF: distinct clauses of width literals each", cnf},
		{"tree", "tree:n=16,leaves=16", "decision tree that tests no variable twice on a path", tree},
		{"parity", "parity:n=64", "parity of a random set of variables, or its negation", parity},
		{"dfa", "dfa:states=20,letters=2", "minimal DFA with exactly that many states", machines(concepts.Acceptor)},
		{"mealy", "mealy:states=20,letters=2,outputs=3", "minimal Mealy machine with exactly that many states", machines(concepts.Mealy)},
		{"moore", "moore:states=20,letters=2,outputs=3", "minimal Moore machine with exactly that many states", machines(concepts.Moore)},
		{"addressing", "addressing:n=8", "Simon's ADDRESSING with n address bits", addressing},
		{"parity-addressing", "parity-addressing:n=8,columns=8", "Simon's PARITY-ADDRESSING; columns defaults to n", parityAddressing},
	}
}

func find(name string) (Family, bool) {
	families := List()
	if i := slices.IndexFunc(families, func(f Family) bool { return f.Name == name }); i >= 0 {
		return families[i], true
	}
	return Family{}, false
}

var recipe = regexp.MustCompile(`^\s*[\w-]+\s*:\s*\w+\s*=`)

// Is reports whether text is meant as a generator, if perhaps a misspelt one,
// rather than as a formula or the name of a file.
func Is(text string) bool {
	_, known := find(spec.Parse(text).Name)
	return known || recipe.MatchString(text)
}

// Parse reads a recipe. Settings that are left out take their defaults.
func Parse(text string) (Generator, error) {
	s := spec.Parse(text)
	family, known := find(s.Name)
	if !known {
		var names []string
		for _, f := range List() {
			names = append(names, f.Name)
		}
		return Generator{}, fmt.Errorf("unknown generator %.40q, want one of %s", s.Name, strings.Join(names, ", "))
	}
	g := family.parse(s)
	if err := s.Err(); err != nil {
		return Generator{}, err
	}
	return g, nil
}

func coin(r *rand.Rand) bool { return r.IntN(2) == 1 }

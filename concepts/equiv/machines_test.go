package equiv_test

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
)

func TestMachinesDifferWhereBruteForceSaysSo(t *testing.T) {
	for _, domain := range concepttest.Machines() {
		for seed := range 300 {
			draw := concepttest.New(domain, seed)
			target := draw.Concept(2)
			h, words := draw.Revise(target), concepttest.Points(domain)
			search := equiv.Search{Style: equiv.Style(seed % 3), Rand: draw.Rand}
			for range seed % 5 {
				search.Ignore = append(search.Ignore, words[draw.IntN(7)])
			}
			if seed%7 == 0 {
				search.Within = concepttest.New(concepts.Words{Letters: []string{"a", "b"}}, seed).DFA(2)
			}
			differs := func(w concepts.Point) bool {
				return h.Answer(w) != target.Answer(w) && !slices.Contains(search.Ignore, w) && (search.Within == nil || search.Within.Eval(w))
			}
			first := slices.IndexFunc(words, differs)
			got, found, err := equiv.New(domain, target).Find(t.Context(), h, search)
			switch {
			case err != nil:
				t.Fatal(err)
			case found && !differs(got), !found && first >= 0:
				t.Fatalf("seed %d: found %t at %q, and the first difference is word %d", seed, found, got, first)
			case search.Style == equiv.Minimal && first >= 0 && got != words[first]:
				t.Fatalf("seed %d: the minimal counterexample is %q, want %q", seed, got, words[first])
			}
		}
	}
}

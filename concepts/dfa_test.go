package concepts_test

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
)

func TestExceptDiffersAtItsWordsAlone(t *testing.T) {
	r := concepts.Rand(1, "except")
	for range 200 {
		letters := 1 + r.IntN(2)
		d, short := drawAutomaton(t, r, 1+r.IntN(5), letters), wordsUpTo(3, letters)
		words := make([]concepts.Point, r.IntN(5))
		for i := range words {
			words[i] = short[r.IntN(len(short))]
		}
		e := d.Except(words...)
		for _, w := range wordsUpTo(6, letters) {
			if differs := e.Eval(w) != d.Eval(w); differs != slices.Contains(words, w) {
				t.Fatalf("with the exceptions %q, a difference at %q is %t", words, w, differs)
			}
		}
	}
}

package systems

import (
	"context"
	"iter"

	"github.com/fallible/fallible/concepts"
)

func (t *target) runSuite(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	return t.testAll(ctx, h, h.suite(t.ExtraStates))
}

// suite yields the tests of the HSI method (Luo, Petrenko and Bochmann 1995): each
// access word, then any word of up to extra+1 letters, then each identifier of the
// state so reached. A machine with at most extra more states than h passes them
// all only if it is equivalent to h.
//
// For n states and k letters there are about n·k^(extra+1) tests for each
// identifier of a state. The shortest come first.
func (h *hypothesis) suite(extra int) iter.Seq[concepts.Point] {
	return func(yield func(concepts.Point) bool) {
		for length := range extra + 2 {
			for middle := range wordsOf(length, h.Letters()) {
				for q, access := range h.access {
					for _, identifier := range h.identifiers[h.Run(q, middle)] {
						if !yield(access + middle + identifier) {
							return
						}
					}
				}
			}
		}
	}
}

// wordsOf yields all words of a length.
func wordsOf(length, letters int) iter.Seq[concepts.Point] {
	return func(yield func(concepts.Point) bool) {
		if length == 0 {
			yield("")
			return
		}
		for w := range wordsOf(length-1, letters) {
			for a := range letters {
				if !yield(w + concepts.Letter(a)) {
					return
				}
			}
		}
	}
}

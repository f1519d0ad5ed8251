package systems

import (
	"context"
	"iter"
	"strings"

	"github.com/fallible/fallible/concepts"
)

func (t *target) runLoops(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	return t.testAll(ctx, h, h.loops)
}

// laps passes the usual limits on retries: 3 for a PIN, 6 for a login by SSH, 10 for an unlock code.
const laps = 12

// loops yields words that go round a shortest loop through each transition, [laps] times.
// A system that hangs up at the sixth wrong password has five more states, which only
// that one word shows. No random walk is likely to be it, and the suite is too shallow.
func (h *hypothesis) loops(yield func(concepts.Point) bool) {
	type transition struct{ from, letter int }
	entering := make([][]transition, h.Len())
	for q := range h.Len() {
		for a, next := range h.State(q).Next {
			entering[next] = append(entering[next], transition{q, a})
		}
	}
	done := map[transition]bool{}
	for q, transitions := range entering {
		paths := h.paths(q)
		for _, last := range transitions {
			if done[last] || last.from != q && paths[last.from] == "" {
				continue
			}
			loop := paths[last.from] + concepts.Letter(last.letter)
			at := q
			for _, a := range []byte(loop) {
				done[transition{at, int(a)}] = true
				at, _ = h.Step(at, int(a))
			}
			if !yield(h.access[q] + concepts.Point(strings.Repeat(string(loop), laps)) + h.identifiers[q][0]) {
				return
			}
		}
	}
}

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

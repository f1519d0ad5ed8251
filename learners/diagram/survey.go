package diagram

import (
	"sort"

	"github.com/fallible/fallible/concepts"
)

// An effect says what a change does to a pivot: a false point, and the true one that
// differs from it in one variable.
type effect int

const (
	harmless effect = iota
	raises          // the false point becomes true
	lowers          // the true point becomes false
	inverts         // both
	unknown         // a query went unanswered
)

// A sweep is what one walk from a pivot has shown.
type sweep struct {
	variable int
	end      concepts.Point // the pivot at which the walk ended
	// spoilers has, by effect, the variables that could not be flipped.
	spoilers [unknown][]int
}

// A survey finds out which variables act together, by seeing which keep each other
// from deciding the target's value.
//
// Take x1&x2 | x3&x4 at 0101, where x1 decides. A flip of x2 lowers the true point,
// as it does wherever x1 decides. A flip of x3 raises the false point, but would not
// if x4 had been flipped first. So x1 is closer to x2 than to x3.
type survey struct {
	teacher
	sweeps []sweep
	visits []int // sweeps by variable
}

// next returns a variable that has a pivot and the fewest sweeps. One must have a pivot.
func (s *survey) next() int {
	best := -1
	for _, v := range s.random.Perm(len(s.visits)) {
		if s.pivots[v] != "" && (best < 0 || s.visits[v] < s.visits[best]) {
			best = v
		}
	}
	return best
}

// sweep flips all other variables at v's pivot, in a random order, and keeps each
// flip that is harmless. Where most are, it tries them in blocks. A block only sets
// variables or only clears them, so that a monotone target takes one query, not two.
func (s *survey) sweep(v int) {
	w := sweep{variable: v, end: s.pivots[v]}
	var left [2][]int // by present value
	for _, u := range s.random.Perm(len(s.visits)) {
		if u != v {
			left[bit(w.end.Bit(u))] = append(left[bit(w.end.Bit(u))], u)
		}
	}
	size := [2]int{1, 1}
	for len(left[0])+len(left[1]) > 0 && s.err == nil {
		// Both lists are to run out together.
		zeros, ones := len(left[0])*size[1], len(left[1])*size[0]
		side := bit(s.random.IntN(zeros+ones) < ones)
		block := left[side][:min(size[side], len(left[side]))]
		kept, e := s.try(w.end, v, block)
		w.end = w.end.Flip(block[:kept]...)
		if e == harmless {
			left[side], size[side] = left[side][kept:], size[side]+(size[side]+1)/2
			continue
		}
		left[side], size[side] = left[side][kept+1:], (size[side]+1)/2
		if e != unknown {
			w.spoilers[e] = append(w.spoilers[e], block[kept])
			s.handOn(w, block[kept], e)
		}
	}
	s.pivots[v], s.sweeps = w.end, append(s.sweeps, w)
	s.visits[v]++
}

// handOn gives a spoiler the pivot that it has just shown. So the survey reaches variables
// that no tree has met. A sweep that has not moved may stand on a lie, and replaces none.
func (s *survey) handOn(w sweep, u int, e effect) {
	if s.pivots[u] != "" && w.end == s.pivots[w.variable] {
		return
	}
	s.pivots[u] = w.end
	if e == lowers {
		s.pivots[u] = w.end.Flip(w.variable, u)
	}
}

// try returns how many variables of a block can be flipped at v's pivot p, and the
// effect of one more.
func (s *survey) try(p concepts.Point, v int, block []int) (int, effect) {
	last := s.effect(p, v, block)
	if last == harmless {
		return len(block), harmless
	}
	kept := sort.Search(len(block)-1, func(i int) bool {
		e := s.effect(p, v, block[:i+1])
		if e != harmless {
			last = e
		}
		return e != harmless
	})
	return kept, last
}

// effect returns that of flipping a block at v's pivot p.
func (s *survey) effect(p concepts.Point, v int, block []int) effect {
	sets, e := !p.Bit(block[0]), harmless
	p = p.Flip(block...)
	low, high := concepts.False, concepts.True
	if !s.monotone || sets {
		low = s.ask(p)
	}
	if !s.monotone || !sets {
		high = s.ask(p.Flip(v))
	}
	if low == concepts.Unanswered || high == concepts.Unanswered {
		return unknown
	}
	if low == concepts.True {
		e |= raises
	}
	if high == concepts.False {
		e |= lowers
	}
	return e
}

// relevant returns the variables that are known to matter, and the others.
func (s *survey) relevant() (known, others []int) {
	for v, p := range s.pivots {
		if p != "" {
			known = append(known, v)
		} else {
			others = append(others, v)
		}
	}
	return known, others
}

// accuracy returns the share of the sweeps' last pivots that h has right. No tree has
// learned from them. One right and one wrong are counted in, as Laplace would.
func (s *survey) accuracy(h concepts.Concept) float64 {
	right := 0
	for _, w := range s.sweeps {
		if !h.Eval(w.end) && h.Eval(w.end.Flip(w.variable)) {
			right++
		}
	}
	return float64(right+1) / float64(len(s.sweeps)+2)
}

package monotone

import (
	"math"
	"slices"
	"sort"

	"github.com/fallible/fallible/concepts"
)

// sizes predicts answers from the sizes of the terms found so far, so that each
// query can be given even odds and yield a whole bit.
//
// The model is that the next term is a random subset of the counterexample's
// ones. Its size is that of an earlier term or, with the weight of one term
// more, any size at all. Until a variable proves needed, any of a crowd of such
// terms can keep the point true. A wrong model costs queries, never correctness.
type sizes struct {
	seen         []tally
	terms        int
	logCrowd     float64 // of how many terms lie below a counterexample, of late
	logFactorial []float64
}

type tally struct{ size, terms int }

func newSizes(rules concepts.Rules) *sizes {
	s := &sizes{logFactorial: make([]float64, rules.Domain.(concepts.Assignments).N()+2)}
	for i := 1; i < len(s.logFactorial); i++ {
		s.logFactorial[i] = s.logFactorial[i-1] + math.Log(float64(i))
	}
	if rules.Width > 0 {
		s.add(rules.Width, 1)
	}
	return s
}

func (s *sizes) of(size int) *tally {
	i := slices.IndexFunc(s.seen, func(t tally) bool { return t.size == size })
	if i < 0 {
		i, s.seen = len(s.seen), append(s.seen, tally{size: size})
	}
	return &s.seen[i]
}

func (s *sizes) add(size, terms int) {
	s.of(size).terms += terms
	s.terms += terms
}

// share returns the part of the terms that have the size, not counting one of
// them, which may be a mistake.
func (s *sizes) share(size int) float64 { return float64(s.of(size).terms-1) / float64(s.terms+1) }

func (s *sizes) logChoose(n, k int) float64 {
	return s.logFactorial[n] - s.logFactorial[k] - s.logFactorial[n-k]
}

// logWeight returns, up to a constant, the logarithm of the chance that a term
// has some given needed variables, lacks some given dropped ones, and has the
// rest of its own among the open ones.
func (s *sizes) logWeight(dropped, open, needed int) float64 {
	// Summed over all sizes, the chance is that of Laplace's rule of succession.
	largest, sum := s.logFactorial[dropped]+s.logFactorial[needed]-s.logFactorial[dropped+needed+1], 1.0
	for _, t := range s.seen {
		if t.size < needed || t.size > needed+open {
			continue
		}
		l := s.logChoose(open, t.size-needed) - s.logChoose(dropped+open+needed, t.size)
		if l > largest && t.terms > 0 {
			largest, sum = l, sum*math.Exp(largest-l)+float64(t.terms)
		} else if t.terms > 0 {
			sum += float64(t.terms) * math.Exp(l-largest)
		}
	}
	return largest + math.Log(sum)
}

// logLeft returns the logarithm of the chance that a term lacks the dropped variables.
func (s *sizes) logLeft(dropped, open int) float64 {
	return min(0, s.logWeight(dropped, open, 0)-s.logWeight(0, dropped+open, 0))
}

// logAnyLeft is like logLeft, for at least one term of the crowd.
func (s *sizes) logAnyLeft(dropped, open int) float64 {
	crowd := math.Exp(max(0, s.logCrowd))
	return math.Log(-math.Expm1(crowd * math.Log1p(-math.Exp(s.logLeft(dropped, open)))))
}

// noteFirst notes how far a descent got before it needed a variable. The less
// likely one term was to last so long, the more there must have been.
func (s *sizes) noteFirst(dropped, open int) {
	const memory, eulerGamma = 0.7, 0.577
	s.logCrowd = memory*s.logCrowd + (1-memory)*(-s.logLeft(dropped, open)-eulerGamma)
}

// split returns how many of the open variables to drop for the most even odds,
// and the chance that the point stays true. If suspects is not 0, then that many
// of them, the first, are known to hold a needed one, and split takes at most half.
func (s *sizes) split(dropped, open, needed, suspects int) (size int, chance float64) {
	weight := func(g int) float64 { return s.logWeight(dropped+g, open-g, needed) }
	if needed == 0 {
		weight = func(g int) float64 { return s.logAnyLeft(dropped+g, open-g) }
	}
	all := weight(0)
	spare := func(g int) float64 { return math.Exp(weight(g) - all) }
	most, excluded := open, 0.0
	if suspects > 0 {
		most, excluded = suspects/2, spare(suspects)
	}
	odds := func(g int) float64 { return (spare(g) - excluded) / (1 - excluded) }
	size = 1 + sort.Search(most-1, func(i int) bool { return odds(i+1) <= 0.5 })
	if chance = odds(size); size > 1 {
		if smaller := odds(size - 1); smaller+chance < 1 {
			return size - 1, smaller
		}
	}
	return size, chance
}

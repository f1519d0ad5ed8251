package monotone

import (
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A model predicts answers from the terms found so far, so that each
// query can be given even odds and yield a whole bit.
//
// The model is that the next term is a random subset of the counterexample's
// ones. Its size is that of an earlier term or, with the weight of one term
// more, any size at all. Until a variable proves needed, any of a crowd of such
// terms can keep the point true. A wrong model costs queries, never correctness.
type model struct {
	seen         []tally
	terms        int
	uses         []int   // for each variable, in how many terms
	logCrowd     float64 // of how many terms lie below a counterexample, of late
	logFactorial []float64
}

type tally struct{ size, terms int }

func newModel(rules concepts.Rules) *model {
	n := rules.Domain.(concepts.Assignments).N()
	m := &model{uses: make([]int, n), logFactorial: make([]float64, n+2)}
	for i := 1; i < len(m.logFactorial); i++ {
		m.logFactorial[i] = m.logFactorial[i-1] + math.Log(float64(i))
	}
	if rules.Width > 0 {
		m.of(rules.Width).terms, m.terms = 1, 1
	}
	return m
}

func (m *model) of(size int) *tally {
	i := slices.IndexFunc(m.seen, func(t tally) bool { return t.size == size })
	if i < 0 {
		i, m.seen = len(m.seen), append(m.seen, tally{size: size})
	}
	return &m.seen[i]
}

// count takes a term into account, or with a sign of -1 out of it.
func (m *model) count(t concepts.Term, sign int) {
	m.of(len(t)).terms += sign
	m.terms += sign
	for _, l := range t {
		m.uses[l.Var()] += sign
	}
}

// share returns the part of the terms that have the size, not counting one of
// them, which may be a mistake.
func (m *model) share(size int) float64 { return float64(m.of(size).terms-1) / float64(m.terms+1) }

func (m *model) logChoose(n, k int) float64 {
	return m.logFactorial[n] - m.logFactorial[k] - m.logFactorial[n-k]
}

// logWeight returns, up to a constant, the logarithm of the chance that a term
// has some given needed variables, lacks some given dropped ones, and has the
// rest of its own among the open ones.
func (m *model) logWeight(dropped, open, needed int) float64 {
	// Summed over all sizes, the chance is that of Laplace's rule of succession.
	largest, sum := m.logFactorial[dropped]+m.logFactorial[needed]-m.logFactorial[dropped+needed+1], 1.0
	for _, t := range m.seen {
		if t.size < needed || t.size > needed+open {
			continue
		}
		l := m.logChoose(open, t.size-needed) - m.logChoose(dropped+open+needed, t.size)
		if l > largest && t.terms > 0 {
			largest, sum = l, sum*math.Exp(largest-l)+float64(t.terms)
		} else if t.terms > 0 {
			sum += float64(t.terms) * math.Exp(l-largest)
		}
	}
	return largest + math.Log(sum)
}

// logLeft returns the logarithm of the chance that a term lacks the dropped variables.
func (m *model) logLeft(dropped, open int) float64 {
	return min(0, m.logWeight(dropped, open, 0)-m.logWeight(0, dropped+open, 0))
}

// logAnyLeft is like logLeft, for at least one term of the crowd.
func (m *model) logAnyLeft(dropped, open int) float64 {
	crowd := math.Exp(max(0, m.logCrowd))
	return math.Log(-math.Expm1(crowd * math.Log1p(-math.Exp(m.logLeft(dropped, open)))))
}

// noteFirst notes how far a descent got before it needed a variable. The less
// likely one term was to last so long, the more there must have been.
func (m *model) noteFirst(dropped, open int) {
	const memory, eulerGamma = 0.7, 0.577
	m.logCrowd = memory*m.logCrowd + (1-memory)*(-m.logLeft(dropped, open)-eulerGamma)
}

// split returns how many of the open variables to drop for the most even odds,
// and the chance that the point stays true. If suspects is not 0, then that many
// of them, the first, are known to hold a needed one, and split takes at most half.
func (m *model) split(dropped, open, needed, suspects int) (size int, chance float64) {
	weight := func(g int) float64 { return m.logWeight(dropped+g, open-g, needed) }
	if needed == 0 {
		weight = func(g int) float64 { return m.logAnyLeft(dropped+g, open-g) }
	}
	all := weight(0)
	spare := func(g int) float64 { return math.Exp(weight(g) - all) }
	most, excluded := open, 0.0
	if suspects > 0 {
		most, excluded = suspects/2, spare(suspects)
	}
	// Bisect: the chance is above a half at small, and not at large.
	small, large, atSmall, atLarge := 0, most+1, 1.0, 0.0
	for large-small > 1 {
		g := (small + large) / 2
		if at := (spare(g) - excluded) / (1 - excluded); at > 0.5 {
			small, atSmall = g, at
		} else {
			large, atLarge = g, at
		}
	}
	if large > most || small > 0 && atSmall+atLarge < 1 {
		return small, atSmall
	}
	return large, atLarge
}

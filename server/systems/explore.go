package systems

import (
	"context"
	"strings"

	"github.com/fallible/fallible/concepts"
)

// A hypothesis is wrong where a transition leads to a state that is not what it
// seems, and some suffix shows that. A probe is a transition with such a suffix:
// a few letters, and perhaps an identifier of the state that they reach. Its worth
// is the chance that a walk goes on with those letters, so short ones are worth most.
//
// Plain walks try the same few probes again and again. Exploring draws several
// walks, and runs the one with most worth in untried probes for its cost. A word tries
// probes from each of its steps, and the learner's queries count too. So a new
// state draws the tests to itself, and a sink soon draws none.
//
// With 10 letters that all differ, a transition has 10 probes of one letter that are
// worth 0.1 each, 100 of two that are worth 0.01, and so on.
const (
	// candidates is how many walks are drawn for each that is run. On models of
	// protocols, 4 cost a quarter more until the result is right, and 48 a twentieth less.
	candidates = 16
	// mostCandidates is how many may be too poor before the exploring ends.
	mostCandidates = 20 * candidates
	// thoroughness sets what is too poor: a worth of 1/(thoroughness·effort) for each symbol.
	// At a confidence of 0.995 that is 0.002, so that with 10 letters nearly all probes
	// of two letters are tried. TCP stacks have states that only those show.
	thoroughness = 90
	// longestProbe bounds the work where long ones keep their worth, as with one letter.
	longestProbe = 12
)

// explore tests the walks that try most that is new, until none is worth its cost.
func (t *target) explore(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	c := coverage{hypothesis: h, least: 1 / (thoroughness * t.effort()), tried: map[probe]bool{}}
	for _, r := range t.runner.Record() {
		c.add(r.Point[:len(r.Outputs)])
	}
	w := t.walker(h, "exploring")
	return t.testAll(ctx, h, func(yield func(concepts.Point) bool) {
		for word := c.choose(w); word != "" && yield(word); word = c.choose(w) {
			c.add(word)
		}
	})
}

// A probe is known by a hash of its state and letters. A collision can only make
// one look tried.
type probe uint64

func (p probe) then(letter int) probe {
	const golden = 0x9e3779b97f4a7c15 // the multiplier of Fibonacci hashing
	p = (p + probe(letter) + 1) * golden
	return p ^ p>>32
}

// A coverage knows which probes of a hypothesis have been tried.
type coverage struct {
	*hypothesis
	least float64 // the worth of a probe that counts, and of a symbol that is spent
	tried map[probe]bool
}

// probes visits those that w tries, each with the length of the prefix that does.
func (c coverage) probes(w concepts.Point, visit func(p probe, worth float64, end int)) {
	states := c.states(w)
	for start := range len(w) {
		p, worth := probe(0).then(states[start]).then(int(w[start])), 1.0
		for end := start + 1; worth >= c.least && end-start <= longestProbe; end++ {
			if end > start+1 {
				visit(p, worth, end)
			}
			identifiers := c.identifiers[states[end]]
			for i, identifier := range identifiers {
				if strings.HasPrefix(string(w[end:]), string(identifier)) {
					visit(p.then(concepts.MaxLetters+i), worth/float64(len(identifiers)), end+len(identifier))
				}
			}
			if end == len(w) {
				break
			}
			p, worth = p.then(int(w[end])), worth*c.chances[states[end]][w[end]]
		}
	}
}

func (c coverage) add(w concepts.Point) {
	c.probes(w, func(p probe, _ float64, _ int) { c.tried[p] = true })
}

// choose returns the best of some walks, or "" if none is good enough.
func (c coverage) choose(w walker) (best concepts.Point) {
	bestRate := c.least
	for drawn := 0; drawn < candidates || best == "" && drawn < mostCandidates; drawn++ {
		if prefix, rate := c.bestPrefix(w.draw()); rate > bestRate {
			best, bestRate = prefix, rate
		}
	}
	return best
}

// bestPrefix cuts w where its untried probes are worth most for its reset and symbols.
func (c coverage) bestPrefix(w concepts.Point) (prefix concepts.Point, rate float64) {
	gains := make([]float64, len(w)+1)
	c.probes(w, func(p probe, worth float64, end int) {
		if !c.tried[p] {
			gains[end] += worth
		}
	})
	total := 0.0
	for end, gain := range gains {
		total += gain
		if r := total / float64(1+end); r > rate {
			prefix, rate = w[:end], r
		}
	}
	return prefix, rate
}

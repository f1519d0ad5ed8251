package systems

import (
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A hypothesis is a minimal machine, and the words that its tests are made of.
type hypothesis struct {
	*concepts.Machine
	// access has a shortest word to each state.
	access []concepts.Point
	// identifiers has a few words for each state. They are harmonised: for any two
	// states, a word of the one and a word of the other share a prefix that separates them.
	identifiers [][]concepts.Point
	// chances has, by state and letter, the chance that a walk goes on with that letter.
	chances [][]float64
}

func newHypothesis(m *concepts.Machine) *hypothesis {
	h := &hypothesis{Machine: m, identifiers: make([][]concepts.Point, m.Len())}
	all := make([]track, m.Len())
	for q := range m.Len() {
		all[q] = track{q, q}
		h.chances = append(h.chances, chances(m.State(q)))
	}
	h.access = h.paths(0)
	h.identify(all, "")
	return h
}

// paths returns a shortest word from one state to each. It is empty for a state that
// is out of reach, as it is for the state itself.
func (h *hypothesis) paths(from int) []concepts.Point {
	paths := make([]concepts.Point, h.Len())
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for a, next := range h.State(queue[0]).Next {
			if q := int(next); q != from && paths[q] == "" {
				paths[q], queue = paths[queue[0]]+concepts.Letter(a), append(queue, q)
			}
		}
	}
	return paths
}

// breakOffWeight weighs a letter at which runs break off. Each try takes a restart or a
// time-out, which lasts as long as very many symbols.
const breakOffWeight = 0.01

// chances favours the letters that do something of their own in a state. The n that
// have one output and one target, as inputs that are ignored do, weigh √n together.
// That saves two fifths of the cost where 20 letters of 30 are always ignored.
func chances(s concepts.State) []float64 {
	type effect struct {
		next   int32
		output concepts.Answer
	}
	alike := map[effect]float64{}
	for a, next := range s.Next {
		alike[effect{next, s.Outputs[a]}]++
	}
	weights, total := make([]float64, len(s.Next)), 0.0
	for a, next := range s.Next {
		weights[a] = 1 / math.Sqrt(alike[effect{next, s.Outputs[a]}])
		if BreaksOff(s.Outputs[a]) {
			weights[a] *= breakOffWeight
		}
		total += weights[a]
	}
	for a := range weights {
		weights[a] /= total
	}
	return weights
}

// states returns the state after each prefix of w.
func (h *hypothesis) states(w concepts.Point) []int {
	states := make([]int, len(w)+1)
	for i := range len(w) {
		states[i+1], _ = h.Step(states[i], int(w[i]))
	}
	return states
}

// A track is a state, and the one to which some word has led from it.
type track struct{ origin, now int }

// identify completes the identifiers of states that nothing has separated so far.
// It goes on with their current word for as long as that can separate any, as an
// adaptive distinguishing sequence does (Lee and Yannakakis 1994). Once the word
// has led them all to one state, it begins another.
func (h *hypothesis) identify(block []track, word concepts.Point) {
	other := slices.IndexFunc(block, func(t track) bool { return t.now != block[0].now })
	if other < 0 {
		for i, t := range block {
			h.identifiers[t.origin] = append(h.identifiers[t.origin], word)
			block[i].now = t.origin
		}
		if len(block) > 1 {
			h.identify(block, "")
		}
		return
	}
	more := h.bestLetter(block)
	if more == "" {
		more = h.separator(block[0].now, block[other].now)
	}
	for _, part := range h.split(block, more) {
		h.identify(part, word+more)
	}
}

// split follows a word from each track, and groups them by their outputs on it.
func (h *hypothesis) split(block []track, w concepts.Point) [][]track {
	if w == "" {
		return [][]track{block}
	}
	var outputs []concepts.Answer
	var groups, parts [][]track
	for _, t := range block {
		next, output := h.Step(t.now, int(w[0]))
		i := slices.Index(outputs, output)
		if i < 0 {
			i, outputs, groups = len(outputs), append(outputs, output), append(groups, nil)
		}
		groups[i] = append(groups[i], track{t.origin, next})
	}
	for _, group := range groups {
		parts = append(parts, h.split(group, w[1:])...)
	}
	return parts
}

// bestLetter returns the letter of greatest merit, or "" if none separates any of the block.
func (h *hypothesis) bestLetter(block []track) (best concepts.Point) {
	bestMerit := math.MinInt
	for a := range h.Letters() {
		if merit, separates := h.merit(block, a); separates && merit > bestMerit {
			best, bestMerit = concepts.Letter(a), merit
		}
	}
	return best
}

// merit counts the ordered pairs of the block that a letter separates. A state in which
// it breaks the run off counts against it as much as all pairs.
func (h *hypothesis) merit(block []track, letter int) (merit int, separates bool) {
	parts := h.split(block, concepts.Letter(letter))
	for _, part := range parts {
		merit += len(part) * (len(block) - len(part))
	}
	for _, t := range block {
		if _, output := h.Step(t.now, letter); BreaksOff(output) {
			merit -= len(block) * len(block)
		}
	}
	return merit, len(parts) > 1
}

// separator returns a shortest word on which two distinct states differ.
func (h *hypothesis) separator(p, q int) concepts.Point {
	type pair struct{ p, q int }
	words := map[pair]concepts.Point{{p, q}: ""}
	for queue := []pair{{p, q}}; ; queue = queue[1:] { // the machine is minimal, so there is one
		from := queue[0]
		for a := range h.Letters() {
			p, fromP := h.Step(from.p, a)
			q, fromQ := h.Step(from.q, a)
			if fromP != fromQ {
				return words[from] + concepts.Letter(a)
			}
			if _, seen := words[pair{p, q}]; !seen && p != q {
				words[pair{p, q}], queue = words[from]+concepts.Letter(a), append(queue, pair{p, q})
			}
		}
	}
}

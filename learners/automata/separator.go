package automata

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// sampled is how many of the likeliest candidates stand for all of them, and
	// searched how many of the favourite's nodes are visited. Both only save time.
	sampled, searched = 16, 500
	// brevity is the share by which each letter counts against a suffix. A short
	// one is likelier to serve again, as in TTT.
	brevity = 0.02
	// surprise is the most chance that a state whose output is not known differs
	// there from a candidate: half of what it would be by a coin, as rivals are alike.
	surprise = 0.25
)

// A search looks for a separating suffix. It is kept only to reuse its memory.
type search struct {
	queue  []prefix
	twins  []twin
	shares []share
}

// A prefix is the start of some suffixes that are yet to be tried.
type prefix struct {
	word  word
	own   *node  // where it leads from the transition
	twins []twin // and from the candidates that have more below it, the favourite first
	// For a machine with outputs, a word shows those of its prefixes too. These
	// have the gain so far, and leave some probability unseparated from the favourite.
	gain, unseparated float64
}

// A twin is a candidate's node for a suffix, with the candidate's probability.
type twin struct {
	*node
	probability float64
}

// A share is the probability of the candidates that give one output.
type share struct {
	output      output
	probability float64
}

// separator returns the suffix that best separates b's candidates for its price,
// among those that the favourite has been asked and the transition has not.
// The candidates together have the given probability.
//
// The gain of a suffix is the chance that it tells apart two targets drawn
// from the belief. If candidates of probability 0.5 accept and of 0.3 reject, and
// nothing is known of the other 0.2, it is 2·0.5·0.3 + 2·0.8·0.2·surprise = 0.38.
func (h *hunch) separator(b *belief, probability float64) (best word, gain float64) {
	s := &h.search
	candidates, weight := b.candidates.list[:min(len(b.candidates.list), sampled)], 0.0
	for _, c := range candidates {
		weight += c.weight
	}
	s.twins = s.twins[:0]
	for _, c := range candidates {
		s.twins = append(s.twins, twin{c.node, probability * c.weight / weight})
	}
	s.queue = append(s.queue[:0], prefix{own: b.node, twins: s.twins, unseparated: 1})

	bestValue := 0.0
	for i := 0; i < min(len(s.queue), searched); i++ { //nolint:intrange // the queue grows
		p := s.queue[i]
		length := len(p.word) + 1
		price := h.priceOfAnswer(len(b.from.access)+1+length) * (1 + brevity*float64(length))
		if h.promise(p)/price <= bestValue {
			continue
		}
		for _, favourite := range p.twins[0].children {
			next := h.lengthen(p, favourite)
			better := !next.own.asked() && next.gain/price > bestValue
			if better || len(next.twins) > 0 {
				next.word = p.word + concepts.Letter(int(favourite.letter))
			}
			if better {
				best, gain, bestValue = next.word, next.gain, next.gain/price
			}
			if len(next.twins) > 0 {
				s.queue = append(s.queue, next)
			}
		}
	}
	return best, gain
}

// promise returns the gain if the outputs after p were as different as they can be.
func (h *hunch) promise(p prefix) float64 {
	var sum, squares float64
	for _, t := range p.twins {
		sum, squares = sum+t.probability, squares+t.probability*t.probability
	}
	againstUnknown := 2 * surprise * sum * (p.unseparated - sum)
	if !h.traces {
		return min(sum*sum-squares, sum*sum/2) + againstUnknown
	}
	return p.gain + sum*sum - squares + againstUnknown
}

// lengthen returns p followed by the letter of the favourite's node, all but its word.
func (h *hunch) lengthen(p prefix, favourite *node) prefix {
	s := &h.search
	next := prefix{own: p.own.child(favourite.letter), unseparated: p.unseparated}
	first := len(s.twins)
	s.shares = s.shares[:0]
	var known, followed float64
	for _, t := range p.twins {
		n := t.child(favourite.letter)
		if n.known() {
			known += t.probability
			s.add(n.output, t.probability)
		}
		if h.traces && n.known() && favourite.known() && n.output != favourite.output {
			next.unseparated -= t.probability
		} else if n != nil && len(n.children) > 0 && len(favourite.children) > 0 {
			s.twins, followed = append(s.twins, twin{n, t.probability}), followed+t.probability
		}
	}
	next.twins = s.twins[first:]
	if !next.own.asked() {
		unknown := p.unseparated - known
		for _, part := range s.shares {
			differs := min(surprise, (1-h.chance(part.output))/2) // seldom, if nearly all words have this output
			next.gain += part.probability * (known - part.probability + 2*differs*unknown)
		}
	}
	if h.traces {
		next.gain += p.gain
		if !next.own.asked() {
			next.unseparated -= surprise * (next.unseparated - followed)
		}
	}
	return next
}

func (s *search) add(o output, probability float64) {
	i := slices.IndexFunc(s.shares, func(part share) bool { return part.output == o })
	if i < 0 {
		i, s.shares = len(s.shares), append(s.shares, share{output: o})
	}
	s.shares[i].probability += probability
}

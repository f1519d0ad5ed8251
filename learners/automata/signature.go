package automata

import (
	"math/bits"

	"github.com/fallible/fallible/concepts"
)

// A signature sums up the outputs after the 64 shortest suffixes of a word, so that
// most pairs of words are seen to be apart without a walk through the tree. It only
// saves time. Bit i is for the suffix of rank i, by length and then by letters.
type signature struct {
	known uint64
	odd   uint64 // the output's number is
}

// signatures has them side by side, for scanning. One that is out of date tells less.
type signatures struct {
	states      []signature // by number
	transitions []watch     // by source, then letter
}

// A watch is what a new state is first held against, for a settled transition.
type watch struct {
	signature
	// contested is false if a hunch gave the target so much of its prior that a new
	// state, which no hunch favours yet, is no rival for agreeing as well.
	contested bool
}

func (h *hunch) signatureOf(n *node) signature {
	var s signature
	s.add(n, 0, len(h.domain.Letters))
	if h.domain.Kind == concepts.Mealy {
		s.known &^= 1 // the word's own output belongs to the transition that came
	}
	return s
}

// add takes in the node for the suffix of the given rank, and those below it.
func (s *signature) add(n *node, rank, letters int) {
	if n.known() {
		s.known |= 1 << rank
		s.odd |= uint64(n.output&1) << rank
	}
	for _, child := range n.children {
		below := rank*letters + 1 + int(child.letter)
		if below >= 64 {
			return
		}
		s.add(child, below, letters)
	}
}

// sign brings up to date the signatures of a settled belief and of its target.
func (h *hunch) sign(b *belief) {
	contested := b.credit[anywhere] >= rivalry || b.confidence <= 0.5
	h.signatures.transitions[b.from.number*len(h.domain.Letters)+int(b.letter)] = watch{h.signatureOf(b.node), contested}
	h.signatures.states[b.to.number] = h.signatureOf(b.to.node)
}

// excusable is how many differences between two signatures may all be lies.
const excusable = 3

// plainlyApart reports whether two words' signatures show that they reach different states.
func (h *hunch) plainlyApart(s, t signature) bool {
	differences := s.known & t.known & (s.odd ^ t.odd)
	return differences != 0 && (!h.mayLie || bits.OnesCount64(differences) > excusable)
}

package automata

import "github.com/fallible/fallible/concepts"

const (
	// likeness caps what agreement says for a blamed target. Past it, more only shows
	// that the two are much alike, as distinct states of one system often are.
	likeness = 1e4
	// A likelihood below hopeless counts as 0, which ends a comparison early.
	// One above ceiling is cut to it, to stay in the range of a float.
	hopeless, ceiling = 1e-12, 1e30

	// The hypothesis predicts nothing from a state that it is less sure of than worstPrediction.
	worstPrediction = 0.1
)

// evidence is what the observation tree says on whether a word reaches a state.
type evidence struct {
	// likelihood is how much likelier the outputs below the word are if it does,
	// than if they were drawn by chance.
	likelihood float64
	// dissent is the factor of it that comes from the outputs which differ.
	dissent float64
	// apart says that one of them differs from the state's own, or from a prediction
	// that cannot be checked as the state's own is silent.
	apart bool
	// witness is the nearest node at which one differs from a prediction that can be.
	witness *node
	depth   int // of the witness
}

// likelihood weighs q as the target of b, blames included.
func (h *hunch) likelihood(b *belief, q *state) float64 {
	e := h.compare(b.node, q)
	if doubt, blamed := b.against(q); blamed {
		return min(e.likelihood, likeness*e.dissent) * doubt
	}
	return e.likelihood
}

// compare lays the tree below n over that below q.
//
// Where both have an output, and each is true with probability 0.97, they are
// both true with probability t = 0.94. If they differ, the likelihood falls by
// 1 − t. If they agree on an output that half of all words have, it rises by
// t/½ + 1 − t = 1.94. With honest answers t = 1, and one difference is the
// apartness of L#.
//
// Under faults the outputs that the state lacks count too. The hypothesis predicts
// them, trusted as far as the transitions on the way.
func (h *hunch) compare(n *node, q *state) evidence {
	e := evidence{likelihood: 1, dissent: 1}
	if h.domain.Kind != concepts.Mealy && n.known() && q.node.known() {
		e.apart = n.output != q.node.output
		h.observe(&e, n, q.node.output, h.trust(q.node.certain))
	}
	var p prediction
	if h.maySilence || h.mayLie {
		p = prediction{state: q, trustInState: 1}
	}
	h.compareBelow(&e, n, q.node, p, 0)
	return e
}

// compareBelow goes on below n and twin, which one suffix of the given length
// reaches from the word and from the state.
func (h *hunch) compareBelow(e *evidence, n, twin *node, above prediction, depth int) {
	for _, child := range n.children {
		twin, p := twin.child(child.letter), prediction{}
		if above.state != nil {
			p = h.predict(above, child.letter)
		}
		switch {
		case !child.known():
		case twin.known():
			e.apart = e.apart || child.output != twin.output
			h.observe(e, child, twin.output, h.trust(twin.certain))
		case p.output != unasked:
			if child.output != p.output && twin.asked() {
				e.apart = true
			} else if child.output != p.output && (e.witness == nil || depth < e.depth) {
				e.witness, e.depth = child, depth
			}
			h.observe(e, child, p.output, p.trustInOutput)
		}
		if len(child.children) > 0 && e.likelihood > 0 && (twin != nil || p.state != nil) {
			h.compareBelow(e, child, twin, p, depth+1)
		}
		if e.likelihood == 0 {
			return
		}
	}
}

// A prediction is where the hypothesis is after some suffix, and what it says
// there. The zero prediction says nothing.
type prediction struct {
	state                       *state
	output                      output
	trustInState, trustInOutput float64
}

// predict takes a prediction one letter further.
func (h *hunch) predict(from prediction, letter byte) (p prediction) {
	t := &from.state.transitions[letter]
	p.trustInState = from.trustInState * h.belief(t).confidence
	if p.trustInState > worstPrediction {
		p.state = t.to
	}
	source, trust := t.node, from.trustInState
	if !source.known() && h.domain.Kind != concepts.Mealy {
		source, trust = t.to.node, p.trustInState
	}
	p.output, p.trustInOutput = source.output, trust*h.trust(false)
	if !source.known() {
		p.output = h.presumed[source]
	}
	return p
}

// trust returns the chance that an output is true.
func (h *hunch) trust(certain bool) float64 {
	if certain {
		return 1
	}
	return 1 - h.lieRate
}

// chance returns the share of all words that have the output. It starts at a half.
func (h *hunch) chance(o output) float64 { return float64(h.counts[o]+2) / float64(h.total+4) }

// observe takes in the output at n, where another was expected with the given trust.
func (h *hunch) observe(e *evidence, n *node, expected output, trust float64) {
	trust *= h.trust(n.certain)
	factor := 1 - trust
	if n.output == expected {
		factor += trust / h.chance(expected)
	} else {
		e.dissent *= factor
	}
	e.likelihood = min(e.likelihood*factor, ceiling)
	if e.likelihood < hopeless {
		e.likelihood = 0
	}
}

// pathTo returns the suffix that leads from n to a node below it, or "" if there is none.
func pathTo(n, below *node) word {
	for _, child := range n.children {
		if child == below {
			return concepts.Letter(int(child.letter))
		}
		if rest := pathTo(child, below); rest != "" {
			return concepts.Letter(int(child.letter)) + rest
		}
	}
	return ""
}

package automata

import "context"

// A belief is what [Hunch] thinks of the target of a transition. It is open while
// the transition is being identified, and then settled.
type belief struct {
	*transition
	open       bool
	candidates shortlist // of an open belief
	doubts     []doubt

	// Of a settled belief:
	confidence float64   // the probability of its target
	weight     float64   // that target's prior times its likelihood
	credit     credit    // what the prior has learned from it
	arrivals   *arrivals // and where it is counted
}

const (
	// rivalry is the share of a settled target's weight at which a new state is
	// worth a second look.
	rivalry = 0.1
	// A transition that is apart from every state is promoted only at odds between
	// these, since lies or predictions may be all that keeps it apart. A false state
	// costs as much as identifying all its transitions.
	leastCaution, mostCaution = 5, 35
	// waste is the least chance that a query is taken to be wasted, even if the
	// favourite is unlikely: a counterexample would tell as much, and is no lie.
	waste = 0.3
)

func (h *hunch) belief(t *transition) *belief { return &h.beliefs[t.from.number][t.letter] }

// extend opens a belief for each transition of a new state.
func (h *hunch) extend(q *state) {
	beliefs := make([]belief, len(q.transitions))
	h.beliefs = append(h.beliefs, beliefs)
	h.signatures.states = append(h.signatures.states, h.signatureOf(q.node))
	h.signatures.transitions = append(h.signatures.transitions, make([]watch, len(beliefs))...)
	for a := range beliefs {
		beliefs[a] = belief{transition: &q.transitions[a], open: true}
		h.open = append(h.open, &beliefs[a])
	}
}

// reopen identifies a frontier transition afresh. What is in the tree costs nothing.
func (h *hunch) reopen(b *belief) {
	b.candidates = shortlist{}
	if !b.open {
		h.unlearn(b)
		b.open, h.open = true, append(h.open, b)
	}
}

// close identifies all open transitions at once, with a batch of queries for each step.
func (h *hunch) close(ctx context.Context) error {
	for len(h.open) > 0 {
		h.estimateLies()
		open := h.open
		h.open = nil
		var queries []word
		for _, b := range open {
			if query, wanted := h.identify(b); wanted {
				queries, h.open = append(queries, query), append(h.open, b)
			}
		}
		if err := h.ask(ctx, queries...); err != nil {
			return err
		}
	}
	return nil
}

// identify takes one step for an open belief. It promotes the transition, settles
// it, or wants a query.
func (h *hunch) identify(b *belief) (query word, wanted bool) {
	if !b.node.asked() && !h.traces {
		return b.word(), true
	}
	afresh := b.candidates.scanned == 0
	old, unseen := h.weigh(b, sampled), h.unseen(len(h.states))
	if b.candidates.scanned < len(h.states) {
		if query, wanted := h.inquire(b, old, unseen); wanted {
			return query, true
		}
		if b.candidates.list[0].weight < (old+unseen)/2 { // a state outside the sample may be likelier
			old = h.weigh(b, len(h.states))
		}
	}
	if old*h.caution() <= unseen {
		if !afresh {
			b.candidates = shortlist{}
			return h.identify(b)
		}
		switch query, apart := h.apartFromAll(b); {
		case query != "":
			return query, true
		case apart && !b.node.asked():
			return b.word(), true
		case apart:
			h.promote(b)
			return "", false
		}
	}
	if query, wanted := h.inquire(b, old, unseen); wanted {
		return query, true
	}
	favourite := b.candidates.list[0]
	h.point(b.transition, favourite.state)
	b.open, b.candidates = false, shortlist{}
	b.confidence, b.weight = favourite.weight/(old+unseen), favourite.weight/h.mass()
	h.learn(b, h.hunches(b))
	h.sign(b)
	return "", false
}

// inquire returns the best query for an open belief, and whether it is worth its
// price. It is if it is likely enough to expose a wrong favourite.
//
// Say that the favourite has probability 0.6, a suffix has a gain of 0.4, and a
// counterexample has so far cost 3 queries. Asking saves 0.4·3 = 1.2, and is wasted
// with probability 0.6, so it pays. If counterexamples cost 1, it does not.
func (h *hunch) inquire(b *belief, old, unseen float64) (query word, wanted bool) {
	confidence := b.candidates.list[0].weight / (old + unseen)
	pays := func(gain float64, length int) bool {
		return !b.node.asked() || gain*h.regret() > max(confidence, waste)*h.priceOfAnswer(length)
	}
	// No suffix gains more than twice the chance that the favourite is wrong.
	length := len(b.from.access) + 1
	if !pays(2*(1-confidence), length+1) {
		return "", false
	}
	suffix, gain := h.separator(b, old/(old+unseen))
	return b.word() + suffix, pays(gain, length+len(suffix))
}

// regret is the mean cost of a wrong target: an equivalence query, and tracing its counterexample.
func (h *hunch) regret() float64 {
	return float64(h.losses+max(1, h.eqPrice)) / float64(h.rounds+1)
}

// priceOfAnswer is the mean cost of getting an answer on a word of that length.
func (h *hunch) priceOfAnswer(length int) float64 { return float64(h.price(length)) / (1 - h.silence) }

// caution returns the odds for a promotion. They follow the share of counterexamples
// that took a query to trace. Where few do, they keep close to the frontier, and
// soon hit a lie itself, before a false state has cost much.
func (h *hunch) caution() float64 {
	return max(leastCaution, mostCaution*float64(h.traced+1)/float64(h.rounds+1))
}

// apartFromAll reports whether an answer or a blame stands against each candidate.
// If only the hypothesis stands against one, it returns the query that would settle that.
func (h *hunch) apartFromAll(b *belief) (query word, apart bool) {
	for _, c := range b.candidates.list {
		if _, blamed := b.against(c.state); blamed {
			continue
		}
		e := h.compare(b.node, c.state)
		if !e.apart && e.witness != nil {
			return c.access + pathTo(b.node, e.witness), false
		} else if !e.apart {
			return "", false
		}
	}
	return "", true
}

// promote makes a state of b's transition, and a candidate of that state.
func (h *hunch) promote(b *belief) {
	q := h.machine.promote(b.transition)
	b.open, b.candidates, b.confidence = false, shortlist{}, 1
	b.explain()
	h.extend(q)
	own := h.signatures.states[q.number]
	for i, theirs := range h.signatures.transitions {
		if !theirs.contested || h.plainlyApart(own, theirs.signature) {
			continue
		}
		other := &h.beliefs[i/len(q.transitions)][i%len(q.transitions)]
		if !other.open && other.frontier() && h.rivals(q, other) {
			h.reopen(other)
		}
	}
}

// rivals reports whether the new state q might be the target of a settled belief.
func (h *hunch) rivals(q *state, b *belief) bool {
	likelihood := h.likelihood(b, q)
	if likelihood == 0 {
		return false
	}
	hunches := h.hunches(b)
	return likelihood*h.shares(&hunches, q, len(h.states)).sum()/h.mass() > rivalry*b.weight
}

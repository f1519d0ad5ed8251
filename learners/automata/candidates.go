package automata

import "slices"

// A shortlist has the states to which a transition may go. It is filled as it
// thins out, since a few candidates are enough to choose a query by, and each
// answer spares weighing half of the others.
type shortlist struct {
	list     []candidate // it starts with the [sampled] likeliest, in order
	favoured [3]*state   // by the prior, and so looked at first
	scanned  int         // the other states that have been looked at are the first so many
}

// A candidate is a state with its likelihood, and that times its prior.
type candidate struct {
	*state
	likelihood, weight float64
}

// negligible is the share of all the weight that the candidates which are
// dropped may have together. They return if the others are ruled out.
const negligible = 1e-3

// weigh brings b's candidates up to date. It adds more until their likelihoods come
// to enough times the highest, or no state is left. It returns the weight of all
// states, which for those left is estimated from the others.
func (h *hunch) weigh(b *belief, enough int) (total float64) {
	c, said := &b.candidates, h.hunches(b)
	earlier, kept := c.list, c.list[:0]
	var sum, highest float64 // of the likelihoods
	consider := func(q *state) {
		if likelihood := h.likelihood(b, q); likelihood > 0 {
			weight := likelihood * h.shares(&said, q, len(h.states)).sum()
			kept, total = append(kept, candidate{q, likelihood, weight}), total+weight
			sum, highest = sum+likelihood, max(highest, likelihood)
		}
	}
	for _, e := range earlier {
		consider(e.state)
	}
	if c.scanned == 0 {
		c.favoured = said.favoured()
		for i, q := range c.favoured {
			if q != nil && !slices.Contains(c.favoured[:i], q) {
				consider(q)
			}
		}
	}
	own := h.signatureOf(b.node)
	for ; c.scanned < len(h.states) && sum <= float64(enough)*highest; c.scanned++ {
		if q := h.states[c.scanned]; !h.plainlyApart(own, h.signatures.states[c.scanned]) && !slices.Contains(c.favoured[:], q) {
			consider(q)
		}
	}
	floor := total * negligible / float64(len(kept))
	c.list = slices.DeleteFunc(kept, func(e candidate) bool { return e.weight < floor })
	c.rank()

	left := 1 - float64(c.scanned)/float64(len(h.states))
	return total + left*(h.credit[anywhere]+h.credit[popular])*sum/float64(c.scanned)
}

// rank is an insertion sort that orders only the head of the list. Ties go to the older state.
func (c *shortlist) rank() {
	before := func(d, e candidate) bool { return d.weight > e.weight || d.weight == e.weight && d.number < e.number }
	for i, e := range c.list {
		hole := i
		for j := min(i, sampled) - 1; j >= 0 && before(e, c.list[j]); j-- {
			c.list[hole], hole = c.list[j], j
		}
		c.list[hole] = e
	}
}

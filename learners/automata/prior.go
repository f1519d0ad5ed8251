package automata

// The hunches that [Hunch] has about where a transition goes, before it has
// asked about any suffix.
const (
	// anywhere favours no state.
	anywhere = iota
	// looping says that the transition stays in its state, as when an input is ignored.
	looping
	// commuting says that u·b·a goes where u·a·b goes, as when a system has independent parts.
	commuting
	// popular says that it goes where others with its letter and output went, such as a sink.
	popular
)

// A credit has a number for each hunch.
type credit [popular + 1]float64

func (c credit) sum() float64 { return c[anywhere] + c[looping] + c[commuting] + c[popular] }

// A prior is a mixture of the hunches. Each settled transition shares one unit of
// credit among them, in proportion to what each gave its target, and a hunch
// weighs as much as its credit. So one that does not suit the target fades.
//
// Say that looping has a credit of 6 and anywhere of 4, among 8 states. Then a
// transition's own state weighs 6 + 4/8 and every other 4/8. If it does loop,
// looping gains 6/6.5 and anywhere the rest.
type prior struct {
	credit   credit
	arrivals map[step]*arrivals
}

// A step is a transition's letter and output.
type step struct {
	letter int32 // a byte would leave padding, which makes a key slow to hash
	output output
}

// arrivals counts the settled transitions with one step.
type arrivals struct {
	total int
	at    []int32 // by target; it may be short
	most  *state  // the target that had the most when it last got one
}

// newPrior starts each hunch with the worth of a fraction of a transition, and
// indifference with that of two.
func newPrior() prior {
	return prior{credit{anywhere: 2, looping: 0.3, commuting: 0.3, popular: 0.3}, map[step]*arrivals{}}
}

// novelty weighs a state not yet seen, for each state that has been. It is below 1
// since ever fewer transitions lead to one.
const novelty = 0.3

// unseen returns the weight of a state not yet seen, when so many have been.
func (p *prior) unseen(states int) float64 { return novelty * float64(states+1) }

// mass returns the sum of the hunches' weights.
func (p *prior) mass() float64 { return p.credit.sum() }

// hunches is what each of them says about one transition.
type hunches struct {
	looping, commuting *state
	arrivals           *arrivals
}

func (h *hunch) hunches(b *belief) hunches {
	said := hunches{looping: b.from, arrivals: h.arrivals[step{int32(b.letter), b.node.output}]}
	if ub := b.from.parent; ub != nil {
		ua := ub.from.transitions[b.letter].to
		if uab := h.belief(&ua.transitions[ub.letter]); uab != b && !uab.open {
			said.commuting = uab.to
		}
	}
	return said
}

// favoured returns the states that the hunches single out. Some may be nil, or the same.
func (said *hunches) favoured() [3]*state {
	if said.arrivals == nil {
		return [3]*state{said.looping, said.commuting}
	}
	return [3]*state{said.looping, said.commuting, said.arrivals.most}
}

// shares returns the weight that each hunch gives to q, one of so many states.
func (p *prior) shares(said *hunches, q *state, states int) (shares credit) {
	shares[anywhere] = p.credit[anywhere] / float64(states)
	if said.looping == q {
		shares[looping] = p.credit[looping]
	}
	if said.commuting == q {
		shares[commuting] = p.credit[commuting]
	}
	if a := said.arrivals; a != nil && q.number < len(a.at) {
		shares[popular] = p.credit[popular] * float64(a.at[q.number]) / float64(a.total+1)
	}
	return shares
}

// learn takes in a belief that has just been settled.
func (h *hunch) learn(b *belief, said hunches) {
	shares := h.shares(&said, b.to, len(h.states))
	for i, share := range shares {
		b.credit[i] = share / shares.sum()
		h.credit[i] += b.credit[i]
	}
	key := step{int32(b.letter), b.node.output}
	if h.arrivals[key] == nil {
		h.arrivals[key] = new(arrivals)
	}
	b.arrivals = h.arrivals[key]
	if missing := b.to.number + 1 - len(b.arrivals.at); missing > 0 {
		b.arrivals.at = append(b.arrivals.at, make([]int32, missing)...)
	}
	b.arrivals.at[b.to.number]++
	b.arrivals.total++
	if most := b.arrivals.most; most == nil || b.arrivals.at[b.to.number] > b.arrivals.at[most.number] {
		b.arrivals.most = b.to
	}
}

// unlearn takes back what [hunch.learn] took in.
func (p *prior) unlearn(b *belief) {
	for i, share := range b.credit {
		p.credit[i] -= share
	}
	b.arrivals.at[b.to.number]--
	b.arrivals.total--
}

package automata

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

const (
	quorum   = 8  // unsolved counterexamples convict a transition
	patience = 64 // counterexamples come before the census starts
)

// An inquiry traces counterexamples for a sieve.
//
// Silent words may leave several suspects. If none can be refuted, the
// counterexample is unsolved and becomes an exception in the hypothesis. The
// teacher must then give another, which comes with its label and most often meets
// other silences. Only a suspect that keeps turning up is dealt with on no proof,
// since every word that could prove it wrong may be silent. Nothing
// bounds how often that happens, so each round also advances a census.
type inquiry struct {
	*sieve
	examples []word
	suspects map[word][]jump // by example, as of its last trace
	flips    map[int]int     // by state, how often its verdict has changed
	census   census
}

func inquire(ctx context.Context, m *machine, rules concepts.Rules) (concepts.Concept, error) {
	in := &inquiry{sieve: newSieve(m), suspects: map[word][]jump{}, flips: map[int]int{}}
	for {
		regret := float64(max(1, rules.Price)) + float64(in.probes)/float64(len(in.examples)+1)
		in.risk = daring / regret
		h, err := in.propose(ctx)
		if err != nil {
			return nil, err
		}
		w, equal, err := in.oracle.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case in.knows(w) && in.labels[w] == h.Eval(w):
			return nil, learners.ErrStuck
		}
		in.labels[w], in.examples = !h.Eval(w), append(in.examples, w)
		if q := slices.Index(in.access, w); q >= 0 {
			in.own(q).Accepting = in.labels[w]
		}
	}
}

// propose returns a hypothesis that gets every counterexample right.
func (in *inquiry) propose(ctx context.Context) (*concepts.DFA, error) {
	if len(in.examples) >= patience && in.census.search(in.machine, in.examples) {
		return in.census.automaton()
	}
	unsolved, err := in.settle(ctx)
	if err == nil && in.convict(unsolved) {
		unsolved, err = in.settle(ctx)
	}
	if err != nil {
		return nil, err
	}
	h, err := in.hypothesis()
	if err != nil {
		return nil, err
	}
	return h.Except(unsolved...), nil
}

// settle draws all that it can from the counterexamples, and returns those that
// the machine still gets wrong.
func (in *inquiry) settle(ctx context.Context) (unsolved []word, _ error) {
	for {
		if err := in.close(ctx); err != nil {
			return nil, err
		}
		unsolved = nil
		for i := len(in.examples) - 1; i >= 0 && len(in.open) == 0; i-- {
			if w := in.examples[i]; in.wrong(w) {
				if err := in.trace(ctx, w); err != nil {
					return nil, err
				}
				unsolved = append(unsolved, w)
			}
		}
		if len(in.open) == 0 {
			return unsolved, nil
		}
	}
}

// trace tries to open one of the edges on which w goes wrong.
func (in *inquiry) trace(ctx context.Context, w word) error {
	jumps, err := in.blame(ctx, w)
	if err != nil {
		return err
	}
	if j := jumps[0]; len(jumps) == 1 && j.letter != verdict {
		return in.test(ctx, in.edge(j.transition), j.suffix)
	}
	old := in.suspects[w]
	if in.suspects[w] = jumps; slices.Equal(jumps, old) {
		return nil
	}
	if jumps[len(jumps)-1].letter == verdict {
		jumps = jumps[:len(jumps)-1]
	}
	if old == nil {
		in.redirect(jumps, in.labels[w])
	}
	return in.examine(ctx, jumps)
}

// redirect gives a hint to the suspect with the best rival that would put the
// label right, if that would tip the balance.
func (in *inquiry) redirect(suspects []jump, label bool) {
	var culprit *edge
	var clue hint
	best := 1.0 / disfavor
	for _, j := range suspects {
		e, h := in.edge(j.transition), hint{j.suffix, label}
		weight := in.weigh(e, in.target(j.transition))
		for _, r := range in.rivals(e) {
			if r.weight > best*weight && in.heeds(r.state, h) {
				culprit, clue, best = e, h, r.weight/weight
			}
		}
	}
	if culprit != nil {
		culprit.hints = append(culprit.hints, clue)
		in.reopen(culprit)
	}
}

// examine tests the suspects, until an edge is open, with the best column that
// each has not met and then with its own suffix and one letter more.
func (in *inquiry) examine(ctx context.Context, suspects []jump) error {
	var tests, variants []jump
	for _, j := range suspects {
		c, _ := in.divide(in.edge(j.transition), []rival{{in.target(j.transition), 1}}, 2)
		tests = append(tests, jump{j.transition, in.columns[c].suffix})
		variants = append(variants, jump{j.transition, j.suffix + concepts.Letter(len(in.examples)%in.letters)})
	}
	for _, j := range append(tests, variants...) {
		if len(in.open) > 0 {
			break
		} else if err := in.test(ctx, in.edge(j.transition), j.suffix); err != nil {
			return err
		}
	}
	return nil
}

// test compares an edge with its target after a suffix, and opens it if they
// differ. Only then does a new suffix earn a column.
func (in *inquiry) test(ctx context.Context, e *edge, suffix word) error {
	state := in.basis[in.target(e.transition)]
	if err := in.ask(ctx, state.word+suffix); err != nil || !in.knows(state.word+suffix) {
		return err
	}
	if err := in.ask(ctx, e.word+suffix); err != nil {
		return err
	}
	if _, old := in.numbers[suffix]; !old {
		if !differ(in.mark(state.word+suffix), in.mark(e.word+suffix)) {
			return nil
		}
		var err error
		if suffix, err = in.shorten(ctx, e, suffix); err != nil {
			return err
		}
	}
	c := in.column(suffix)
	err := in.fill(ctx, cell{state, c}, cell{e.row, c})
	if in.refuted(e) {
		in.reopen(e)
	}
	return err
}

// shorten is [tree.shorten] for an edge that has no other rival, and so is about
// to be a state.
func (in *inquiry) shorten(ctx context.Context, e *edge, suffix word) (word, error) {
	const depth = 4
	q := in.target(e.transition)
	if slices.ContainsFunc(in.rivals(e), func(r rival) bool { return r.state != q }) {
		return suffix, nil
	}
	for i := range depth {
		for a := range in.letters {
			next := in.edge(transition{q, a})
			if i >= len(next.known) {
				continue
			}
			c := next.known[i]
			if v := concepts.Letter(a) + in.columns[c].suffix; len(v) < len(suffix) {
				if err := in.ask(ctx, e.word+v); err != nil || differ(in.mark(e.word+v), next.at(c)) {
					return v, err
				}
			}
		}
	}
	return suffix, nil
}

// convict acts without proof, and reports whether it did. It turns the verdict of
// a state, for which it takes twice as many examples each time. Or it bars the
// commonest suspect from its target, which may make a needless state.
func (in *inquiry) convict(unsolved []word) bool {
	counts, worst := map[transition]int{}, nowhere
	for _, w := range unsolved {
		for _, j := range in.suspects[w] {
			t := j.transition
			switch counts[t]++; {
			case t.letter == verdict:
				if counts[t] >= 1<<in.flips[t.from] {
					in.flips[t.from]++
					in.own(t.from).Accepting = in.labels[w]
					return true
				}
			case counts[t] > counts[worst], counts[t] == counts[worst] && in.edge(t).weight < in.edge(worst).weight:
				worst = t
			}
		}
	}
	if counts[worst] < quorum {
		return false
	}
	e := in.edge(worst)
	e.struck = append(e.struck, in.target(worst))
	in.reopen(e)
	return true
}

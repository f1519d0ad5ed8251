package automata

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A counterexample is a word at whose last step a hypothesis was wrong.
type counterexample struct {
	word  word
	truth output
}

// wrong reports whether the machine as it is now gets x wrong.
func (m *machine) wrong(x counterexample) bool {
	source, _ := m.sourceAt(x.word)
	return m.outputOf(source) != x.truth
}

// guess asks whether the machine is right. It returns the hypothesis if so, and
// otherwise a counterexample, which it has put in the observation tree.
func (m *machine) guess(ctx context.Context) (accepted concepts.Concept, x counterexample, _ error) {
	h, err := m.hypothesis()
	if err != nil {
		return nil, x, err
	}
	w, equal, err := m.oracle.Guess(ctx, h)
	if err != nil {
		return nil, x, err
	} else if equal {
		return h, x, nil
	}
	trace, err := m.trueTrace(ctx, h, w)
	if err != nil {
		return nil, x, err
	}
	n, said := m.root, h.Trace(w)
	for i, answer := range trace {
		if i > 0 {
			n = n.grow(w[i-1])
		}
		if answer == concepts.Unanswered {
			continue
		}
		truth := m.number(answer)
		if n.asked() && n.output != truth {
			_, owner := m.sourceAt(w[:i])
			m.changed[owner] = true
		}
		if err := m.certify(n, truth); err != nil {
			return nil, x, err
		}
		if answer != said[i] {
			return nil, counterexample{w[:i], truth}, nil
		}
	}
	return nil, x, learners.ErrStuck
}

// trueTrace returns what a counterexample shows of the outputs at its prefixes.
// For a DFA that is the last one alone. Those of other machines come with it,
// and are free to ask.
func (m *machine) trueTrace(ctx context.Context, h *concepts.Machine, w word) (concepts.Trace, error) {
	if m.domain.Kind == concepts.Acceptor {
		return append(slices.Repeat(concepts.Trace{concepts.Unanswered}, len(w)), concepts.AnswerOf(!h.Eval(w))), nil
	}
	prefixes := make([]word, len(w)+1)
	for i := range prefixes {
		prefixes[i] = w[:i]
	}
	return m.oracle.Ask(ctx, prefixes...)
}

// A jump is a frontier transition on the path of some word, and the rest of that word.
type jump struct {
	*transition
	suffix word
}

// A blame says where a counterexample goes wrong. Without silence it has exactly
// one jump, whose suffix tells the transition from its target.
type blame struct {
	jumps []jump
	// presumption says that the presumed output at the word's end is suspect too.
	presumption bool
}

// scanned is how many jumps at the end of a counterexample [machine.blame] tries
// one by one. A short suffix makes later queries coincide with known ones, and
// on a random automaton each try succeeds half the time.
const scanned = 8

// blame traces a counterexample that the machine gets wrong (Rivest and Schapire 1993).
//
// Replace a prefix of the word by the access word of the state that it reaches.
// With the empty prefix the output is the true one, and with the whole word it is
// the machine's, so it changes somewhere between, and that can only be at a jump.
// Bisecting the jumps finds such a place in log m queries. If silent words hide
// the place, all the jumps around them are blamed.
//
// Say the target accepts just the words of length 3, and the machine is one
// rejecting state. Each letter of aaa is a jump to it. Replacing the first two leaves
// a, and the first alone aa, both rejected. So the first jump is to blame: the
// suffix aa tells a from the empty word.
func (m *machine) blame(ctx context.Context, x counterexample) (blame, error) {
	jumps := m.jumps(x.word)
	source, _ := m.sourceAt(x.word)

	// A cut counts the jumps that are replaced. The machine's output is not seen
	// at the low cut, and is at the high one. Where that output is only presumed, the
	// high cut lies one past the jumps.
	low, high := 0, len(jumps)
	cuts := make([]int, 0, len(jumps))
	for cut := 1; cut < high; cut++ {
		cuts = append(cuts, cut)
	}
	if !source.known() {
		high++
	}
	for tried := 0; len(cuts) > 0; tried++ {
		i := (len(cuts) - 1) / 2
		if tried < scanned {
			i = len(cuts) - 1
		}
		j := jumps[cuts[i]-1]
		if err := m.ask(ctx, j.to.access+j.suffix); err != nil {
			return blame{}, err
		}
		switch j.to.node.after(j.suffix).output {
		case silent:
			cuts = slices.Delete(cuts, i, i+1)
		case m.outputOf(source):
			high, cuts = cuts[i], cuts[:i]
		default:
			low, cuts = cuts[i], cuts[i+1:]
		}
	}
	return blame{jumps[low:min(high, len(jumps))], high > len(jumps)}, nil
}

// jumps returns those on the path of w that bear on its last output.
func (m *machine) jumps(w word) (jumps []jump) {
	steps := len(w)
	if m.domain.Kind == concepts.Mealy {
		steps--
	}
	q := m.start()
	for i := range steps {
		t := &q.transitions[w[i]]
		if t.frontier() {
			jumps = append(jumps, jump{t, w[i+1:]})
		}
		q = t.to
	}
	return jumps
}

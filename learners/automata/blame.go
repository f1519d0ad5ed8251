package automata

import "context"

// scanned is how many jumps at the end of a counterexample [machine.blame] tries
// one by one. A short suffix makes later queries coincide with known ones, and
// on a random automaton each try succeeds half the time.
const scanned = 8

// blame finds, in a word that the machine gets wrong, a transition and a suffix
// that tells it from its target (Rivest and Schapire 1993).
//
// Replace a prefix of w by the access word of the state that it reaches. With
// the empty prefix the label is that of w, and with all of w it is the machine's,
// so it changes somewhere between. It can only change at a jump: a transition
// that is not the last of its target's access word. Bisecting the jumps finds
// such a place in log m queries.
func (m *machine) blame(ctx context.Context, w word) (transition, word, error) {
	type jump struct {
		transition
		suffix word
	}
	var jumps []jump
	for q, i := 0, 0; i < len(w); i++ {
		t := transition{q, int(w[i])}
		if q = m.target(t); m.parents[q] != t {
			jumps = append(jumps, jump{t, w[i+1:]})
		}
	}

	// The label is w's after the jumps up to low, and the machine's after high.
	low, high, known := -1, len(jumps)-1, len(m.labels)
	changes := func(j jump) (bool, error) {
		label, err := m.label(ctx, m.access[m.target(j.transition)]+j.suffix)
		return label != m.labels[w], err
	}
	for high-low > 1 {
		i := (low + high) / 2
		if len(jumps)-high <= scanned {
			i = high - 1
		}
		if changed, err := changes(jumps[i]); err != nil {
			return transition{}, "", err
		} else if changed {
			high = i
		} else {
			low = i
		}
	}
	m.blames, m.probes = m.blames+1, m.probes+len(m.labels)-known
	return jumps[high].transition, jumps[high].suffix, nil
}

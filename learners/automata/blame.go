package automata

import (
	"context"
	"slices"
)

// scanned is how many jumps at the end of a counterexample [machine.blame] tries
// one by one. A short suffix makes later queries coincide with known ones, and
// on a random automaton each try succeeds half the time.
const scanned = 8

// A jump is a transition that is not the last of its target's access word, and
// what is left of some word after it.
type jump struct {
	transition
	suffix word
}

// verdict stands in a jump for a letter. It blames whether the state accepts,
// which is in doubt if its access word is silent.
const verdict = -1

// blame finds, in a word that the machine gets wrong, a transition and a suffix
// that tells it from its target (Rivest and Schapire 1993).
//
// Replace a prefix of w by the access word of the state that it reaches. With
// the empty prefix the label is that of w, and with all of w it is the machine's,
// so it changes somewhere between. It can only change at a jump. Bisecting the
// jumps finds such a place in log m queries.
//
// If silent words hide the place, blame returns all the jumps around them.
// Otherwise it returns one.
func (m *machine) blame(ctx context.Context, w word) ([]jump, error) {
	var jumps []jump
	q := 0
	for i := range len(w) {
		t := transition{q, int(w[i])}
		if q = m.target(t); m.parents[q] != t {
			jumps = append(jumps, jump{t, w[i+1:]})
		}
	}
	if !m.knows(m.access[q]) {
		jumps = append(jumps, jump{transition{q, verdict}, ""})
	}

	// A cut counts the jumps that are replaced. The label is w's at the low cut,
	// and the machine's at the high one.
	cuts := make([]int, len(jumps)+1)
	for i := range cuts {
		cuts[i] = i
	}
	low, high, known := 0, len(jumps), len(m.labels)
	for high-low > 1 {
		i := (low + high) / 2
		if len(cuts)-high <= scanned {
			i = high - 1
		}
		j := jumps[cuts[i]-1]
		probe := m.access[m.target(j.transition)] + j.suffix
		switch label, err := m.label(ctx, probe); {
		case err != nil:
			return nil, err
		case !m.knows(probe):
			cuts, high = slices.Delete(cuts, i, i+1), high-1
		case label != m.labels[w]:
			high = i
		default:
			low = i
		}
	}
	m.blames, m.probes, m.traced = m.blames+1, m.probes+len(m.labels)-known, m.traced+len(w)
	return jumps[cuts[low]:cuts[high]], nil
}

package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// shorten looks for a shorter suffix that tells t from its target, as the TTT
// algorithm does.
//
// The word of t is about to be a state, whose transitions will be sifted. Take
// each down the path that the target's transition took, until a label differs.
// Sifting would ask the same, so this is nearly free. And whenever a transition
// that has met such a suffix becomes a state, one step of sifting is known.
func (d *tree) shorten(ctx context.Context, t transition, suffix word) (word, error) {
	type step struct {
		letter word
		at     *node
	}
	var queue []step
	for a := range d.letters {
		queue = append(queue, step{concepts.Letter(a), d.root})
	}
	for old := d.access[d.target(t)]; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s.at == nil || s.at.leaf || 1+len(s.at.suffix) >= len(suffix) {
			continue
		}
		v := s.letter + s.at.suffix
		if want, known := d.labels[old+v]; known {
			if label, err := d.label(ctx, d.word(t)+v); err != nil || label != want {
				return v, err
			}
			queue = append(queue, step{s.letter, *s.at.child(want)})
		}
	}
	return suffix, nil
}

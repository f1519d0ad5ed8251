package systems

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// walkLength is the mean number of random letters in a walk. With 6 or 25, models
	// of protocols cost a tenth to a fifth more.
	walkLength = 12.0
	// checking is the chance that a walk checks its state after a letter, and goes on.
	// With 0 or 0.4, they cost as much more.
	checking = 0.15
	// rarity is what the plain walks rule out: a difference that shows in one of so many.
	rarity = 100
)

// A walker draws random walks: the access word of a random state, random letters, and
// an identifier of the state that they reach. That is the random Wp method, but
// for the odds of its letters, and for an identifier now and then on the way.
type walker struct {
	*hypothesis
	rand *rand.Rand
}

// walker returns one whose walks depend only on the seed, the purpose and h.
func (t *target) walker(h *hypothesis, purpose string) walker {
	return walker{h, concepts.Rand(t.seed, purpose+h.Shape().Digest.String())}
}

func (w walker) draw() concepts.Point { return w.from(w.access[w.rand.IntN(w.Len())]) }

// from returns a walk that begins with the given word. Its next letter is any with
// equal chance, as one that seems to be ignored is as likely as any to hide a state.
func (w walker) from(start concepts.Point) concepts.Point {
	word, q := []byte(start), w.Run(0, start)
	for a, last := w.rand.IntN(w.Letters()), false; !last; a = w.letter(q) {
		next, output := w.Step(q, a)
		word, q = append(word, byte(a)), next
		last = w.rand.Float64() < 1/walkLength || BreaksOff(output)
		if last || w.rand.Float64() < checking {
			identifier := w.identifiers[q][w.rand.IntN(len(w.identifiers[q]))]
			word, q = append(word, identifier...), w.Run(q, identifier)
		}
	}
	return concepts.Point(word)
}

func (w walker) letter(q int) int {
	coin := w.rand.Float64()
	for a, chance := range w.chances[q] {
		coin -= chance
		if coin < 0 {
			return a
		}
	}
	return w.Letters() - 1 // the chances were rounded down
}

// walks returns how many it takes. A difference that shows in one walk of r is missed
// by r·x walks with probability (1 − 1/r)^(r·x) < e^−x.
func (t *target) walks() int { return int(math.Ceil(t.effort() * rarity)) }

// effort is the x for which e^−x is the risk that the confidence leaves.
func (t *target) effort() float64 { return -math.Log(1 - t.Confidence) }

// walk tests independent walks. As nothing selects them, the findings can say what they rule out.
func (t *target) walk(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	w := t.walker(h, "walks")
	return t.testAll(ctx, h, func(yield func(concepts.Point) bool) {
		for range t.walks() {
			if !yield(w.draw()) {
				return
			}
		}
	})
}

// walkAfresh tests a walk from each letter on a system that has just been restarted.
// Without it, a reset that does nothing could pass for a machine with few states:
// those that the system never leaves.
func (t *target) walkAfresh(ctx context.Context, h *hypothesis) (concepts.Point, error) {
	w := t.walker(h, "fresh walks")
	for a := range h.Letters() {
		word := w.from(concepts.Letter(a))
		if t.Restarts && !slices.Contains(t.tree.afresh, word) {
			if _, err := t.spend(ctx, true, Restart); err != nil {
				return "", err
			}
			if _, err := t.run(ctx, []concepts.Point{word}, true); err != nil {
				return "", err
			}
		}
		if counterexample, err := t.test(ctx, h, word); counterexample != "" || err != nil {
			return counterexample, err
		}
	}
	return "", nil
}

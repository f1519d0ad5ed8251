package equiv

import (
	"context"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
)

const (
	// padding is the length that a maximal word has at least, if any has.
	padding = 64
	// meanPadding is the mean of that length for a random word, which draws it
	// from a geometric distribution.
	meanPadding = 8
)

// words finds counterexamples among words. This file makes the choice, by
// asking only for the first word of the difference after a prefix.
type words struct{ *product }

func newWords(d concepts.Words, target concepts.Concept, s *scope) words {
	return words{newProduct(len(d.Letters), target, s)}
}

// find draws a length, takes a seeded prefix of that length that some word of
// the difference starts with, and completes it in the shortest way. If the
// difference has no word so long, it halves the length.
func (w words) find(ctx context.Context, h concepts.Concept, style Style, random *rand.Rand) (concepts.Point, bool, error) {
	start := w.begin(ctx, h)
	length := 0
	if style == Maximal {
		length = padding
	}
	for style == Random && random.IntN(meanPadding+1) > 0 {
		length++
	}
	p := padder{w.product, make([][]int, length+1), map[position]int{}}
	for i := range length {
		p.orders[i+1] = random.Perm(w.letters)
	}
	word, found := p.pad(start, length)
	for !found && length > 0 {
		length /= 2
		word, found = p.pad(start, length)
	}
	if err := ctx.Err(); err != nil {
		return "", false, err
	}
	return word, found, nil
}

// A padder searches depth first for a long word of the difference.
type padder struct {
	*product
	orders  [][]int          // of the letters, by the length that is still wanted
	tooLong map[position]int // a length that no word from the position reaches
}

// pad returns a word of at least the given length that leads from a position
// into the difference. It goes down on trust, and asks whether the position
// leads there at all only after a letter has let it down.
func (p *padder) pad(from position, length int) (concepts.Point, bool) {
	if length == 0 {
		return p.first(from)
	}
	if limit, ok := p.tooLong[from]; ok && length >= limit {
		return "", false
	}
	alive := false
	for _, a := range p.orders[length] {
		to := p.next(from, a)
		if to.proved() {
			continue
		}
		if rest, ok := p.pad(to, length-1); ok {
			return concepts.Letter(a) + rest, true
		}
		if !alive {
			_, alive = p.first(from)
		}
		if !alive || p.ctx.Err() != nil {
			break
		}
	}
	p.tooLong[from] = length
	return "", false
}

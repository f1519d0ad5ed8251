// Package plain rewrites what a learner found as people want to read it.
package plain

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/concepts/equiv"
)

// MaxSize bounds the terms and literals of a cover, as a lesson's default limits
// bound those of a hypothesis.
const MaxSize = 1 << 22

// ErrTooLarge says that a function's cover is past [MaxSize], or would take too
// long a search.
var ErrTooLarge = errors.New("the function has too many terms")

// Form returns the plainest form of c, a concept that the domain admits:
//
//   - over words, the minimal automaton;
//   - for a monotone function, however written, the DNF of its minimal terms;
//   - for a parity, one XOR of its variables;
//   - for any other function, a [Cover] if that is not much longer than c.
//
// Otherwise, and where the minimal terms are past the limits, it returns c, or for a
// diagram the reduced one.
func Form(ctx context.Context, domain concepts.Domain, c concepts.Concept) (concepts.Concept, error) {
	switch d := domain.(type) {
	case concepts.Words:
		return concepts.Automaton(c, len(d.Letters)).Minimal(), nil
	case concepts.Assignments:
		if xor, _, err := parity(ctx, d, c); xor != nil || err != nil {
			return xor, err
		}
		allowed := min(MaxSize, 256+2*c.Shape().Size)
		if diagram, ok := c.(*concepts.Diagram); ok {
			return diagramForm(ctx, diagram, allowed)
		}
		f, err := newCoverer(ctx, d, allowed).cover(c)
		if err == nil {
			return f, nil
		} else if !errors.Is(err, ErrTooLarge) {
			return nil, err
		}
	case concepts.Addresses: // it has only one form
	}
	return c, nil
}

// maxListed bounds the minimal terms of a diagram, with their literals, that are
// plainer as a list: a fault tree's 46,000 cut sets fit twice.
const maxListed = 1 << 20

func diagramForm(ctx context.Context, d *concepts.Diagram, allowed int) (concepts.Concept, error) {
	f, err := coverDiagram(ctx, d, maxListed, allowed)
	if !errors.Is(err, ErrTooLarge) {
		return f, err
	}
	return dd.Reduce(ctx, d)
}

// Cover returns a short DNF that equals c, in which no term contains another. For
// a monotone function that is the set of its minimal terms.
func Cover(ctx context.Context, d concepts.Assignments, c concepts.Concept) (*concepts.DNF, error) {
	_, width, err := parity(ctx, d, c)
	if err != nil {
		return nil, err
	}
	if width > 0 && maxPrimes>>(width-1) <= width {
		return nil, fmt.Errorf("%w, being a parity of %d variables", ErrTooLarge, width)
	}
	return newCoverer(ctx, d, MaxSize).cover(c)
}

// parity returns c as an XOR of two or more variables, or nil if it is none.
func parity(ctx context.Context, d concepts.Assignments, c concepts.Concept) (xor concepts.Concept, width int, err error) {
	if concepts.Monotone(c) {
		return nil, 0, nil
	}
	xor, width = concepts.FitParity(d, c)
	if width < 2 {
		return nil, 0, nil
	}
	if equal, err := equiv.Equal(ctx, d, xor, c); !equal {
		return nil, 0, err
	}
	return xor, width, nil
}

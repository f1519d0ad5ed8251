// Package equiv decides whether a hypothesis equals a target, and chooses a
// counterexample if it does not.
package equiv

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
)

// A Style says which of the points of a difference to return.
type Style int

// The styles of counterexample.
const (
	// Random is a seeded point, spread over the difference.
	Random Style = iota
	// Minimal is an assignment in which no 1 can become 0 within the difference,
	// the first of the shortest words, or an address point if one differs.
	Minimal
	// Maximal is an assignment in which no 0 can become 1 within the difference,
	// a word padded to be long, or the hypothesis's data point if that differs.
	Maximal
)

// A Search says where to look for a counterexample, and which one to return.
type Search struct {
	Style Style
	// Rand makes every free choice. If nil, a fixed stream does.
	Rand *rand.Rand
	// Within, unless nil, is true at the only points that count.
	Within concepts.Concept
	// Ignore lists points that do not count. It is cheapest if it only grows
	// from one search to the next.
	Ignore []concepts.Point
}

// A Checker compares hypotheses with one target. It remembers what it has
// proved, so that the work for a hypothesis follows its change from the last.
// The same calls with the same random streams get the same answers. A Checker
// is not safe for concurrent use.
type Checker struct {
	domain concepts.Domain
	target concepts.Concept
}

// New returns a checker for a target that the domain admits.
func New(domain concepts.Domain, target concepts.Concept) *Checker {
	return &Checker{domain, target}
}

// Find returns a point that counts and at which h differs from the target. If
// it finds none, and returns no error, it has proved that there is none.
func (c *Checker) Find(ctx context.Context, h concepts.Concept, s Search) (p concepts.Point, found bool, err error) {
	if err := c.domain.Admit(h); err != nil {
		return "", false, fmt.Errorf("the hypothesis %w", err)
	}
	if err := ctx.Err(); err != nil {
		return "", false, err
	}
	if s.Rand == nil {
		s.Rand = concepts.Rand(0, "counterexample")
	}
	ignored := map[concepts.Point]bool{}
	for _, p := range s.Ignore {
		ignored[p] = true
	}
	differs := func(p concepts.Point) bool {
		return !ignored[p] && h.Eval(p) != c.target.Eval(p) && (s.Within == nil || s.Within.Eval(p))
	}
	switch d := c.domain.(type) {
	case concepts.Assignments:
		return findAssignment(ctx, d, c.target, h, s, differs)
	case concepts.Words:
		return findWord(ctx, d, c.target, h, s, differs)
	}
	p, found = findAddress(c.domain.(concepts.Addresses), c.target.(*concepts.Address), h.(*concepts.Address), s, differs)
	return p, found, nil
}

// Equal reports whether a and b are the same function on the domain.
func Equal(ctx context.Context, domain concepts.Domain, a, b concepts.Concept) (bool, error) {
	_, found, err := New(domain, a).Find(ctx, b, Search{Style: Minimal})
	return !found && err == nil, err
}

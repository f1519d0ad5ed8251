// Package equiv decides whether a hypothesis equals a target, and chooses a
// counterexample if it does not.
//
// The choice depends on the target, on the set of points where the hypothesis
// is wrong, and on a random stream. It depends neither on how the hypothesis is
// written nor on what was asked before. So a learner cannot steer it, and a
// new [Checker] answers as the one that it replaces would have.
package equiv

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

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
	// Within, unless nil, is true at the only points that count. The domain
	// must admit it. It is cheapest if it stays the same.
	Within concepts.Concept
	// Ignore lists points of the domain that do not count. It is cheapest if it
	// only grows from one search to the next.
	Ignore []concepts.Point
}

// A Checker compares hypotheses with one target. It remembers what it has
// proved of the last hypothesis, so that the work for the next follows the
// change. A Checker is not safe for concurrent use.
type Checker struct {
	domain concepts.Domain
	target concepts.Concept
	scope  *scope
	finder finder // its proofs hold for as long as scope only narrows
}

// A finder searches the differences of one domain.
type finder interface {
	find(ctx context.Context, h concepts.Concept, style Style, random *rand.Rand) (concepts.Point, bool, error)
}

// A scope is the set of points that count.
type scope struct {
	within  concepts.Concept // nil for the whole domain
	ignore  []concepts.Point
	ignored map[concepts.Point]bool
}

func (s *scope) has(p concepts.Point) bool {
	return !s.ignored[p] && (s.within == nil || s.within.Eval(p))
}

// narrowsTo reports whether next only adds to the points that s ignores.
func (s *scope) narrowsTo(next Search) bool {
	n := len(s.ignore)
	return s.within == next.Within && n <= len(next.Ignore) && slices.Equal(s.ignore, next.Ignore[:n])
}

// New returns a checker for a target that the domain admits.
func New(domain concepts.Domain, target concepts.Concept) *Checker {
	return &Checker{domain: domain, target: target}
}

// Find returns a point that counts and at which h differs from the target. If
// it finds none, and returns no error, it has proved that there is none. When
// ctx ends it returns that error, and the Checker remains fit for use.
func (c *Checker) Find(ctx context.Context, h concepts.Concept, s Search) (p concepts.Point, found bool, err error) {
	if err := c.prepare(ctx, h, s); err != nil {
		return "", false, err
	}
	if s.Rand == nil {
		s.Rand = concepts.Rand(0, "counterexample")
	}
	return c.finder.find(ctx, h, s.Style, s.Rand)
}

// prepare checks h and brings the scope up to date.
func (c *Checker) prepare(ctx context.Context, h concepts.Concept, s Search) error {
	if err := c.domain.Admit(h); err != nil {
		return fmt.Errorf("the hypothesis %w", err)
	}
	if c.scope == nil || !c.scope.narrowsTo(s) {
		c.scope = &scope{within: s.Within, ignored: map[concepts.Point]bool{}}
		switch d := c.domain.(type) {
		case concepts.Assignments:
			c.finder = newAssignments(d, c.target, c.scope)
		case concepts.Words:
			c.finder = newWords(d, c.target, c.scope)
		case concepts.Addresses:
			c.finder = addresses{d, c.target.(*concepts.Address), c.scope}
		}
	}
	for _, p := range s.Ignore[len(c.scope.ignore):] {
		c.scope.ignore, c.scope.ignored[p] = append(c.scope.ignore, p), true
	}
	return ctx.Err()
}

// Equal reports whether a and b are the same function on the domain. It spends
// nothing on choosing a point where they differ.
func Equal(ctx context.Context, domain concepts.Domain, a, b concepts.Concept) (bool, error) {
	if a.Shape().Depth > b.Shape().Depth {
		a, b = b, a // a hypothesis is taken apart leaf by leaf, and a target is not
	}
	if err := domain.Admit(a); err != nil {
		return false, fmt.Errorf("the concept %w", err)
	}
	c := New(domain, a)
	if err := c.prepare(ctx, b, Search{}); err != nil {
		return false, err
	}
	if f, ok := c.finder.(*assignments); ok {
		return f.equal(ctx, b)
	}
	_, found, err := c.finder.find(ctx, b, Minimal, concepts.Rand(0, "counterexample"))
	return !found && err == nil, err
}

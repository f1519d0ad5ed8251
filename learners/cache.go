package learners

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A Cache is an [Oracle] that asks the one behind it about each point only once.
// Equivalence queries pass through.
type Cache struct {
	Oracle
	answers map[concepts.Point]concepts.Answer
}

// NewCache returns an empty cache in front of o.
func NewCache(o Oracle) *Cache { return &Cache{o, map[concepts.Point]concepts.Answer{}} }

// Ask sends the points that are new in one batch, and answers the rest itself.
func (c *Cache) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if fresh := slices.DeleteFunc(slices.Clone(points), c.Knows); len(fresh) > 0 {
		answers, err := c.Oracle.Ask(ctx, fresh...)
		if err != nil {
			return nil, err
		}
		for i, p := range fresh {
			c.answers[p] = answers[i]
		}
	}
	answers := make([]concepts.Answer, len(points))
	for i, p := range points {
		answers[i] = c.answers[p]
	}
	return answers, nil
}

// Answer returns what is known of p, and asks nothing.
func (c *Cache) Answer(p concepts.Point) (a concepts.Answer, known bool) {
	a, known = c.answers[p]
	return a, known
}

// Knows reports whether p has been asked or recorded.
func (c *Cache) Knows(p concepts.Point) bool {
	_, known := c.answers[p]
	return known
}

// Overrule replaces whatever is known of p.
func (c *Cache) Overrule(p concepts.Point, a concepts.Answer) { c.answers[p] = a }

// Record takes in an answer from elsewhere, such as a counterexample's label. It
// returns [ErrStuck] if p has another label already.
func (c *Cache) Record(p concepts.Point, a concepts.Answer) error {
	switch old, known := c.answers[p]; {
	case !known || old == concepts.Unanswered:
		c.answers[p] = a
	case a != old && a != concepts.Unanswered:
		return ErrStuck
	}
	return nil
}

package repair

import (
	"context"
	"iter"
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// firstLead is by how many votes a label must lead, unless there is cause for more.
	firstLead = 2
	// maxVoters bounds the neighbours that one vote asks.
	maxVoters = 1024
)

// vote asks the neighbours of a point until one label leads by the given number,
// and adopts that. The teacher's answer at the point is one vote, and it takes one
// more for each blunder to overturn it.
func (t *table) vote(ctx context.Context, e *entry, lead int) error {
	if !t.voting || e.certain || e.forced || int(e.lead) >= lead {
		return nil
	}
	e.lead = int32(lead)
	tally, low, high := e.ballot(), -lead, lead
	switch tally {
	case +1:
		low -= t.blunders
	case -1:
		high += t.blunders
	}
	voters := 0
	for p := range t.neighbours(e.point) {
		voter, err := t.ask(ctx, p)
		if err != nil {
			return err
		}
		if tally += voter[0].ballot(); tally == low || tally == high {
			t.relabel(e, tally > 0)
			break
		}
		if voters++; voters == maxVoters {
			break
		}
	}
	return nil
}

// ballot returns +1 for true, -1 for false and 0 for silence. It is never a label
// that came from a vote, or mistakes would breed.
func (e *entry) ballot() int {
	a := e.answer
	if e.certain {
		a = concepts.AnswerOf(e.label)
	}
	switch a {
	case concepts.True:
		return +1
	case concepts.False:
		return -1
	}
	return 0
}

// noteIdle takes in two true points that the learner has asked in a row. Where they
// differ, a flip is unlikely to matter to the points that it asks next.
func (t *table) noteIdle(p, q concepts.Point) {
	t.steps++
	for v := range len(p) {
		if p[v] != q[v] {
			t.idle[v] = t.steps
		}
	}
}

// neighbours yields the assignments one flip from p and then those two flips away,
// by the variables last idle and otherwise in seeded order.
func (t *table) neighbours(p concepts.Point) iter.Seq[concepts.Point] {
	return func(yield func(concepts.Point) bool) {
		order := concepts.Rand(t.seed, "vote "+string(p)).Perm(len(p))
		slices.SortStableFunc(order, func(u, v int) int { return t.idle[v] - t.idle[u] })
		for _, v := range order {
			if !yield(p.Flip(v)) {
				return
			}
		}
		for gap := 1; gap < len(order); gap++ {
			for i, v := range order[gap:] {
				if !yield(p.Flip(order[i], v)) {
					return
				}
			}
		}
	}
}

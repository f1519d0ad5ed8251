package diagram

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A teacher is the oracle with what its rules allow us to assume. Each tree, and the
// survey, has a copy that counts its own queries.
type teacher struct {
	ctx    context.Context
	oracle learners.Oracle
	domain concepts.Assignments
	price  int
	// monotone says that the target is, and truthful that no answer is a lie.
	monotone, truthful bool
	random             *rand.Rand

	// pivots has, by variable, a false point that a flip of that variable makes
	// true, or "" if none has been seen.
	pivots []concepts.Point

	spent int
	// err ends the learner. Once it is set nothing is asked, and answers mean nothing.
	err error
}

// infers reports whether one answer proves others.
func (t *teacher) infers() bool { return t.monotone && t.truthful }

func (t *teacher) ask(p concepts.Point) concepts.Answer {
	if t.err != nil {
		return concepts.False
	}
	t.spent++
	answers, err := t.oracle.Ask(t.ctx, p)
	if err != nil {
		t.err = err
		return concepts.False
	}
	return answers[0]
}

// The limits of a vote on a point that went unanswered.
const (
	majority = 2  // one neighbour may lie across the boundary, but seldom two
	maxVotes = 16 // a point that so many leave open is on the boundary in most directions
)

// vote returns a label for an unanswered point, from neighbours to which the
// hypothesis h gives the same value as to the point. Under a monotone target it
// looks for proof: a true neighbour below the point, or a false one above.
func (t *teacher) vote(p concepts.Point, h concepts.Concept) bool {
	predicted := h.Eval(p)
	belief, votes, total := predicted, [2]int{}, 0
	for _, v := range t.random.Perm(len(p)) {
		if t.infers() && p.Bit(v) != belief || h.Eval(p.Flip(v)) != predicted {
			continue
		}
		a := t.ask(p.Flip(v))
		if a == concepts.Unanswered {
			continue
		}
		label := a == concepts.True
		votes[bit(label)]++
		total++
		if t.infers() && label == belief || !t.infers() && votes[bit(label)]-votes[bit(!label)] == majority {
			return label
		} else if total == maxVotes {
			break
		}
		belief = label
	}
	return predicted
}

// How many words a [bounds] holds of each label. Half as many cost some 5% more
// queries on fault trees, and twice as many take longer than they save.
const (
	boundsOfTest = 64
	boundsOfAll  = 32
)

// bounds holds, by label, words that settle others under a monotone target: all
// below a false one are false, and all above a true one true. The last used is first.
type bounds [2][]word

func settles(known, w word, label bool) bool {
	if label {
		return known.below(w)
	}
	return w.below(known)
}

func (b *bounds) infer(w word) (label, ok bool) {
	for side, words := range b {
		for i, known := range words {
			if settles(known, w, side == 1) {
				copy(words[1:], words[:i])
				words[0] = known
				return side == 1, true
			}
		}
	}
	return false, false
}

func (b *bounds) add(w word, label bool, most int) {
	words := slices.DeleteFunc(b[bit(label)], func(old word) bool { return settles(w, old, label) })
	b[bit(label)] = slices.Insert(words[:min(len(words), most-1)], 0, w)
}

// labels is the target in one order, as far as it has been asked or inferred. A
// word keeps its label unless a counterexample overrules it. So whatever the
// teacher says, the learner faces one fixed function between two such events.
type labels struct {
	teacher
	order order
	h     *concepts.Diagram // the latest hypothesis

	known    map[word]bool
	examples map[word]bool
	recent   bounds
}

// label returns the value at w. Near holds words that are likely to settle it.
func (l *labels) label(w word, near *bounds) bool {
	label, ok := l.known[w]
	if ok {
		return label
	}
	if label, ok = near.infer(w); !ok {
		label = l.find(w, near)
	}
	l.known[w] = label
	return label
}

func (l *labels) find(w word, near *bounds) bool {
	label, ok := l.recent.infer(w)
	if !ok {
		p := l.order.point(w)
		a := l.ask(p)
		if a == concepts.Unanswered {
			return l.vote(p, l.h)
		}
		label = a == concepts.True
	}
	if l.infers() {
		near.add(w, label, boundsOfTest)
		l.recent.add(w, label, boundsOfAll)
	}
	return label
}

// overrule takes in the label of a counterexample.
func (l *labels) overrule(w word, label bool) {
	if old, ok := l.examples[w]; ok && old != label {
		l.err = learners.ErrStuck
	}
	l.known[w], l.examples[w] = label, label
}

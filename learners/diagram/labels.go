package diagram

import (
	"context"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A teacher is the oracle with what its rules allow us to assume. Each tree, and the
// survey, has a copy that keeps and counts its own answers.
type teacher struct {
	ctx    context.Context
	oracle *learners.Cache
	domain concepts.Assignments
	price  int
	// monotone says that the target is, so that one label implies others.
	monotone bool
	random   *rand.Rand

	// pivots has, by variable, a false point that a flip of that variable makes
	// true, or "" if none has been seen.
	pivots []concepts.Point

	spent int // on queries, and on nodes
	// err ends the learner. Once it is set nothing is asked, and answers mean nothing.
	err error
}

// through returns a copy of t that asks o.
func (t teacher) through(o learners.Oracle) teacher {
	t.oracle = learners.NewCache(o)
	return t
}

func (t *teacher) ask(p concepts.Point) concepts.Answer {
	if a, known := t.oracle.Answer(p); known {
		return a
	}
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

// labels is the target in one order, as far as it has been asked or inferred. A
// word keeps its label until the next counterexample. So whatever the teacher
// says, the learner faces one fixed function between two of those.
type labels struct {
	teacher
	order    order
	h        *concepts.Diagram // the latest hypothesis
	bounds   bounds            // empty unless the target is monotone
	examples *learners.Cache   // the counterexamples, which nothing overrules
}

// label returns the value at w. It keeps in likely the block of bounds that settled it.
func (l *labels) label(w word, likely **block) bool {
	if k := l.bounds.find(w, *likely); k != nil {
		*likely = k
		return k.label
	}
	p := l.order.point(w)
	a := l.ask(p)
	if a == concepts.Unanswered {
		a = concepts.AnswerOf(l.vote(p))
		l.oracle.Overrule(p, a)
	}
	if l.monotone {
		l.bounds.add(w, a == concepts.True)
	}
	return a == concepts.True
}

// The limits of a vote on a point that went unanswered.
const (
	majority = 2  // one neighbour may lie across the boundary, but seldom two
	maxVotes = 16 // a point that so many leave open is on the boundary in most directions
	// Such a point is a minimal true or a maximal false one. If it has this many times as many
	// zeros as ones, or the reverse, that tells which. It saves a quarter under IMQ at p = 0.2.
	lopsided = 3
)

// vote returns a label for an unanswered point, from neighbours to which the
// hypothesis gives the same value as to the point.
func (l *labels) vote(p concepts.Point) bool {
	predicted := l.h.Eval(p)
	if l.monotone {
		return l.prove(l.order.word(p), predicted)
	}
	var votes [2]int
	for _, v := range l.random.Perm(len(p)) {
		if l.h.Eval(p.Flip(v)) != predicted {
			continue
		}
		a := l.ask(p.Flip(v))
		if a == concepts.Unanswered {
			continue
		}
		label := a == concepts.True
		votes[bit(label)]++
		if votes[bit(label)]-votes[bit(!label)] == majority {
			return label
		} else if votes[0]+votes[1] == maxVotes {
			break
		}
	}
	return predicted
}

// prove is the vote under a monotone target. It looks in turn for a true neighbour below w
// and a false one above. One that is settled is neither, or w would be settled too.
func (l *labels) prove(w word, predicted bool) bool {
	var left [2][]int // by the value that a flip takes away, and so would prove
	for _, level := range l.random.Perm(len(w)) {
		left[w[level]&1] = append(left[w[level]&1], level)
	}
	if zeros, ones := len(left[0]), len(left[1]); max(zeros, ones) > lopsided*min(zeros, ones) {
		predicted = ones < zeros
	}
	votes := 0
	for label := predicted; votes < maxVotes && len(left[0])+len(left[1]) > 0; label = !label {
		if len(left[bit(label)]) == 0 {
			continue
		}
		neighbour := w.Flip(left[bit(label)][0])
		left[bit(label)] = left[bit(label)][1:]
		if l.bounds.find(neighbour, nil) != nil {
			continue
		}
		a := l.ask(l.order.point(neighbour))
		if a == concepts.Unanswered {
			continue
		}
		votes++
		l.bounds.add(neighbour, a == concepts.True)
		if a == concepts.AnswerOf(label) {
			return label
		}
	}
	return predicted
}

// overrule takes in the label of a counterexample.
func (l *labels) overrule(p concepts.Point, label bool) {
	l.err = l.examples.Record(p, concepts.AnswerOf(label))
	l.oracle.Overrule(p, concepts.AnswerOf(label))
	if l.monotone {
		l.bounds.overrule(l.order.word(p), label)
	}
}

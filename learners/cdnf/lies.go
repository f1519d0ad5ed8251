package cdnf

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A false 0 stops every walk that comes its way, and each leaves a term too long. So
// a 0 that has stopped suspectAfter walks is overturned if so many witnesses, its
// neighbours, are all true. Doubting it sooner, or asking more, gained nothing.
const suspectAfter, witnesses = 3, 2

// doubts is what the learner keeps about a teacher who may lie.
type doubts struct {
	random  *rand.Rand
	certain map[concepts.Point]bool // the counterexamples
	stopped map[concepts.Point]int  // for each 0, how many walks it has stopped
}

// record takes in a counterexample's label. It overrules a lie, but no other counterexample.
func (l *learner) record(x concepts.Point, label bool) error {
	if l.doubts != nil && !l.doubts.certain[x] {
		l.doubts.certain[x] = true
		l.oracle.Overrule(x, concepts.AnswerOf(label))
	}
	return l.oracle.Record(x, concepts.AnswerOf(label))
}

// retract deletes the terms of walks that ended at x, which has proved false. It
// reports whether the hypothesis is now right there.
func (l *learner) retract(x concepts.Point) bool {
	for i, a := range l.basis {
		l.parts[i] = l.parts[i].(*concepts.DNF).Without(above(x, a))
	}
	return slices.ContainsFunc(l.parts, func(part concepts.Concept) bool { return !part.Eval(x) })
}

// appeal looks at the 0s that stop a walk at x on its way to a. It returns the
// point of one that it has overturned, or else x.
func (l *learner) appeal(ctx context.Context, x, a concepts.Point) (concepts.Point, error) {
	for _, v := range differences(x, a) {
		y := x.Flip(v)
		l.doubts.stopped[y]++
		if l.doubts.stopped[y] != suspectAfter || l.doubts.certain[y] {
			continue
		}
		agreed := 0
		for _, u := range l.doubts.random.Perm(len(y)) {
			if y[u] != a[u] || l.oracle.Knows(y.Flip(u)) {
				continue
			}
			label, err := learners.Label(ctx, l.oracle, y.Flip(u))
			if err != nil {
				return x, err
			} else if !label {
				break
			}
			agreed++
			if agreed == witnesses {
				l.oracle.Overrule(y, concepts.True)
				return y, nil
			}
		}
	}
	return x, nil
}

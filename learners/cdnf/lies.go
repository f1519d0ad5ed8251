package cdnf

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

const (
	// witnesses is how many neighbours must all deny an answer. One could be the liar.
	witnesses = 2
	// suspectAfter is how many walks a 0 may stop before it is doubted. A false one stops
	// all that come its way, and each leaves a term too long.
	suspectAfter = 3
)

// doubts is what the learner keeps about a teacher who may lie.
type doubts struct {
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

// explain reports whether a false 1 explains the negative counterexample x, which then
// need not join the basis. That is x itself, or the end of a walk whose term alone puts
// x in a part. Terms of one literal are too common to be worth doubting.
func (l *learner) explain(ctx context.Context, x concepts.Point) (bool, error) {
	l.retract(x)
	for i, a := range l.basis {
		terms := slices.Collect(l.parts[i].(*concepts.DNF).Satisfied(x))
		if len(terms) == 0 {
			return true, nil
		} else if len(terms) > 1 || len(terms[0]) == 1 {
			continue
		}
		end := terms[0].Force(a)
		if overturned, err := l.overturn(ctx, end, false, differences(x, end)); overturned || err != nil {
			l.retract(end)
			return true, err
		}
	}
	return false, nil
}

// retract deletes the terms of walks that ended at a point which is now taken for false.
func (l *learner) retract(end concepts.Point) {
	for i, a := range l.basis {
		l.parts[i] = l.parts[i].(*concepts.DNF).Without(above(end, a))
	}
}

// appeal looks at the 0s that stop a walk at x on its way to a. It returns the
// point of one that it has overturned, or else x.
func (l *learner) appeal(ctx context.Context, x, a concepts.Point) (concepts.Point, error) {
	for _, v := range differences(x, a) {
		y := x.Flip(v)
		l.doubts.stopped[y]++
		if l.doubts.stopped[y] != suspectAfter {
			continue
		}
		var others []int
		for u := range len(x) {
			if x[u] == a[u] {
				others = append(others, u)
			}
		}
		if overturned, err := l.overturn(ctx, y, true, others); overturned || err != nil {
			return y, err
		}
	}
	return x, nil
}

// overturn gives p the label if its witnesses have it. They differ from p in those of
// the variables that have mattered least.
func (l *learner) overturn(ctx context.Context, p concepts.Point, label bool, variables []int) (bool, error) {
	if l.doubts.certain[p] || len(variables) < witnesses {
		return false, nil
	}
	for _, v := range l.leastUsedFirst(variables)[:witnesses] {
		if said, err := learners.Label(ctx, l.oracle, p.Flip(v)); err != nil || said != label {
			return false, err
		}
	}
	l.oracle.Overrule(p, concepts.AnswerOf(label))
	return true, nil
}

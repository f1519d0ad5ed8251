package switches

import (
	"context"
	"math/bits"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/teacher"
)

// A ledger indexes the record of runs, by setting and by switch.
type ledger struct {
	runner teacher.Runner
	read   int // how many runs it has indexed

	tallies  map[concepts.Point]*tally
	settings []*tally // in the order of their first runs

	// The runs that gave an answer are numbered, so that sets of them are bit sets.
	answered int
	failed   runSet
	on       []runSet // for each switch
}

// A tally counts the runs at one setting.
type tally struct {
	point                   concepts.Point
	first                   concepts.Answer
	fails, passes, silences int
	tested                  bool  // the teacher chose it, and not the learner
	runs                    []int // the numbers of those that gave an answer
}

func newLedger(runner teacher.Runner, switches int) *ledger {
	return &ledger{runner: runner, tallies: map[concepts.Point]*tally{}, on: make([]runSet, switches)}
}

// runs returns the record, and brings the index up to date with it.
func (l *ledger) runs() []teacher.Run {
	record := l.runner.Record()
	for _, r := range record[l.read:] {
		l.enter(r)
	}
	l.read = len(record)
	return record
}

func (l *ledger) enter(r teacher.Run) {
	t := l.tallies[r.Point]
	if t == nil {
		t = &tally{point: r.Point, first: r.Outputs[0], tested: r.Test}
		l.tallies[r.Point], l.settings = t, append(l.settings, t)
	}
	if r.Outputs[0] == concepts.Unanswered {
		t.silences++
		return
	}
	number := l.answered
	l.answered++
	t.runs = append(t.runs, number)
	if number%64 == 0 {
		l.failed = append(l.failed, 0)
		for v := range l.on {
			l.on[v] = append(l.on[v], 0)
		}
	}
	for _, v := range r.Point.Ones() {
		l.on[v].add(number)
	}
	if r.Outputs[0] == concepts.True {
		t.fails++
		l.failed.add(number)
	} else {
		t.passes++
	}
}

func (l *ledger) run(ctx context.Context, points []concepts.Point, test bool) error {
	_, err := l.runner.Run(ctx, points, test)
	l.runs()
	return err
}

// runOnce returns the tallies of the points, after it has run those that have none.
func (l *ledger) runOnce(ctx context.Context, points []concepts.Point, test bool) ([]*tally, error) {
	l.runs()
	var fresh []concepts.Point
	for _, p := range points {
		if l.tallies[p] == nil && !slices.Contains(fresh, p) {
			fresh = append(fresh, p)
		}
	}
	if err := l.run(ctx, fresh, test); err != nil {
		return nil, err
	}
	tallies := make([]*tally, len(points))
	for i, p := range points {
		tallies[i] = l.tallies[p]
	}
	return tallies, nil
}

// silent reports whether p has been run, and never gave an answer.
func (l *ledger) silent(p concepts.Point) bool {
	t := l.tallies[p]
	return t != nil && len(t.runs) == 0
}

// where returns the answered runs whose setting passes a test.
func (l *ledger) where(test func(concepts.Point) bool) runSet {
	s := make(runSet, len(l.failed))
	for _, t := range l.settings {
		if test(t.point) {
			for _, number := range t.runs {
				s.add(number)
			}
		}
	}
	return s
}

// count returns how many of some runs that satisfy the literals failed and passed.
func (l *ledger) count(among runSet, literals []concepts.Literal) (fails, passes int) {
	for i, word := range among {
		for _, literal := range literals {
			if literal.Value() {
				word &= l.on[literal.Var()][i]
			} else {
				word &^= l.on[literal.Var()][i]
			}
		}
		fails += bits.OnesCount64(word & l.failed[i])
		passes += bits.OnesCount64(word &^ l.failed[i])
	}
	return fails, passes
}

// A runSet has a bit for each answered run.
type runSet []uint64

func (s runSet) add(number int) { s[number/64] |= 1 << (number % 64) }

package switches

import (
	"context"
	"fmt"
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

	lastAnswered concepts.Point
	silentRow    int // the runs since then

	// The runs that gave an answer are numbered, so that sets of them are bit sets.
	answered       int
	failed, passed runSet
	on             []runSet // for each switch
}

// counts are of the runs that gave an answer.
type counts struct{ fails, passes int }

func (c counts) answers() int { return c.fails + c.passes }

// A tally counts the runs at one setting.
type tally struct {
	point concepts.Point
	first concepts.Answer
	counts
	silences int
	tested   bool // the teacher chose it, and not the learner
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
		l.silentRow++
		return
	}
	l.lastAnswered, l.silentRow = r.Point, 0
	number := l.answered
	l.answered++
	if number%64 == 0 {
		l.failed, l.passed = append(l.failed, 0), append(l.passed, 0)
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
		l.passed.add(number)
	}
}

func (l *ledger) run(ctx context.Context, points []concepts.Point, test bool) error {
	if len(points) == 0 {
		return nil
	}
	if err := l.checkHealth(ctx); err != nil {
		return err
	}
	_, err := l.runner.Run(ctx, points, test)
	l.runs()
	return err
}

// After longSilence runs in a row without an answer, a setting that has given one is
// run again, up to healthChecks times. Conflicts alone seldom make so long a row.
const longSilence, healthChecks = 30, 3

// checkHealth fails if the command has broken down, as it does when a disk is full.
// Otherwise the search for conflicts would go on for a thousand runs.
func (l *ledger) checkHealth(ctx context.Context) error {
	for try := 0; l.answered > 0 && l.silentRow >= longSilence; try++ {
		if try == healthChecks {
			return fmt.Errorf("%w: the last %d runs exited with 125 or timed out, even with switches that gave an answer before. "+
				"Mend the command, and search again without the runs on record", teacher.ErrProgram, l.silentRow)
		}
		if _, err := l.runner.Run(ctx, []concepts.Point{l.lastAnswered}, true); err != nil {
			return err
		}
		l.runs()
	}
	return nil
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

// silent reports whether p has been run, and gives no answer, or has stopped giving one.
func (l *ledger) silent(p concepts.Point) bool {
	t := l.tallies[p]
	return t != nil && (t.answers() == 0 || t.silences > t.answers()+silentLead)
}

// where returns the answered runs at which one term holds, and none of some others.
func (l *ledger) where(given concepts.Term, avoid []concepts.Term) runSet {
	s := make(runSet, len(l.failed))
	for i := range s {
		s[i] = l.satisfying(given, i)
		for _, term := range avoid {
			s[i] &^= l.satisfying(term, i)
		}
	}
	return s
}

// count returns how many of some runs that satisfy the literals failed and passed.
func (l *ledger) count(among runSet, literals []concepts.Literal) (c counts) {
	for i, word := range among {
		word &= l.satisfying(literals, i)
		c.fails += bits.OnesCount64(word & l.failed[i])
		c.passes += bits.OnesCount64(word & l.passed[i])
	}
	return c
}

// satisfying returns word i of the set of runs that satisfy the literals.
func (l *ledger) satisfying(literals []concepts.Literal, i int) uint64 {
	word := l.failed[i] | l.passed[i]
	for _, literal := range literals {
		if literal.Value() {
			word &= l.on[literal.Var()][i]
		} else {
			word &^= l.on[literal.Var()][i]
		}
	}
	return word
}

// split counts the runs that should fail, and those that should pass.
func (l *ledger) split(causes *concepts.DNF) (failing, passing counts) {
	all := l.count(l.where(nil, nil), nil)
	passing = l.count(l.where(nil, slices.Collect(causes.Terms())), nil)
	return counts{all.fails - passing.fails, all.passes - passing.passes}, passing
}

// A runSet has a bit for each answered run.
type runSet []uint64

func (s runSet) add(number int) { s[number/64] |= 1 << (number % 64) }

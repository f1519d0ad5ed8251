package diagram_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/diagram"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// open returns a lesson on a target of n variables, whose class is the narrowest true one.
func open(t *testing.T, n int, target concepts.Concept, c challenge.Challenge, seed uint64) *direct.Lesson {
	t.Helper()
	c.Target, c.Class = fmt.Sprintf("mdnf:n=%d,terms=1,width=1", n), string(concepts.ClassBoolean)
	setup := direct.Open(t, c, seed).Setup()
	setup.Target, setup.Rules.Size, setup.Rules.Width = target, 0, 0
	if concepts.Monotone(target) {
		setup.Rules.Class = concepts.ClassMonotone
	}
	return direct.New(t, setup, adversary.Builtin())
}

func play(t *testing.T, lesson *direct.Lesson, seed uint64) concepts.Cost {
	t.Helper()
	steps, err := suite.Play(t.Context(), lesson, diagram.Learner.Learn, seed)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return steps
}

// size returns the nodes of c's reduced diagram in the given order, with both constants.
func size(t *testing.T, n int, c concepts.Concept) int {
	t.Helper()
	table := dd.NewFunctions(inOrder(n))
	f, err := table.Restrict(t.Context(), concepts.High, c)
	if err != nil {
		t.Fatal(err)
	}
	return int(table.Diagram(f).Len())
}

func inOrder(n int) []int {
	order := make([]int, n)
	for v := range order {
		order[v] = v
	}
	return order
}

// None of these costs enough to start a search, so the bound of one tree holds.
func TestSmallFunctionsStayWithinTheBound(t *testing.T) {
	for seed := range 300 {
		n := 1 + seed%7
		d := concepttest.New(concepts.Variables(n), seed)
		target := []concepts.Concept{d.DNF(5, min(n, 4), true), d.DNF(5, min(n, 4), false), d.Diagram(20)}[seed%3]
		nodes := size(t, n, target)
		for _, style := range []string{"random", "minimal", "maximal"} {
			steps := play(t, open(t, n, target, challenge.Challenge{Counterexample: style}, uint64(seed)), 0)
			if steps.Equivalence > nodes-1 || steps.Membership > 4*nodes*nodes*(1+bits.Len(uint(n))) {
				t.Errorf("seed %d, %s: took %+v for %d nodes", seed, style, steps, nodes)
			}
		}
	}
}

// A family makes a function of two operands, whose diagram is small if they are
// interleaved, and exponential if one follows the other.
type family func(b *concepts.Builder, so concepts.Wire, x, y concepts.Wire) concepts.Wire

var families = map[string]family{
	"carry": func(b *concepts.Builder, so, x, y concepts.Wire) concepts.Wire {
		return b.Or(b.And(x, y), b.And(so, b.Or(x, y)))
	},
	"unequal": func(b *concepts.Builder, so, x, y concepts.Wire) concepts.Wire { return b.Or(so, b.Xor(x, y)) },
	"product": func(b *concepts.Builder, so, x, y concepts.Wire) concepts.Wire { return b.Xor(so, b.And(x, y)) },
}

// of returns the function in which bit i of the operands is at places 2i and 2i+1.
func (f family) of(places []int) concepts.Concept {
	var b concepts.Builder
	out := concepts.Low
	for i := 0; i < len(places); i += 2 {
		out = f(&b, out, b.Var(places[i]), b.Var(places[i+1]))
	}
	return b.Circuit(out)
}

func apart(n int) []int {
	places := make([]int, n)
	for i := range places {
		places[i] = i/2 + i%2*n/2
	}
	return places
}

// In the given order each has over 16,000 nodes, and each node costs several queries.
func TestAPoorOrderIsReplaced(t *testing.T) {
	const n = 28
	for name, f := range families {
		for _, oracle := range []string{"mq", "imq:p=0.2", "mmq:lies=4"} {
			lesson := open(t, n, f.of(apart(n)), challenge.Challenge{Oracle: oracle}, 1)
			if cost := play(t, lesson, 1).Total(1); cost > 1500*n {
				t.Errorf("%s under %s: cost %d, want at most %d", name, oracle, cost, 1500*n)
			}
		}
	}
}

// plant returns a fault tree in which eight pairs of trains share four supplies.
func plant() (n int, top concepts.Concept) {
	var b concepts.Builder
	event := func() concepts.Wire {
		n++
		return b.Var(n - 1)
	}
	supplies := []concepts.Wire{event(), event(), event(), event()}
	out := concepts.Low
	for i := range 8 {
		train := func(j int) concepts.Wire { return b.Or(b.Or(event(), event()), supplies[j%4]) }
		out = b.Or(b.And(out, b.Or(event(), event())), b.And(train(i), train(i+1)))
	}
	return n, b.Circuit(out)
}

func TestMonotonicitySavesQueriesUnderEveryFault(t *testing.T) {
	n, target := plant()
	for _, oracle := range []string{"mq", "mmq:lies=4", "lmq:omissions=8", "imq:p=0.2"} {
		c := challenge.Challenge{Oracle: oracle}
		told, untold := open(t, n, target, c, 1), open(t, n, target, c, 1)
		untold.Rules.Class = concepts.ClassBoolean
		with, without := play(t, told, 1), play(t, untold, 1)
		if 3*with.Membership > 2*without.Membership || with.Equivalence >= without.Equivalence {
			t.Errorf("%s: %+v with the promise and %+v without, want a third saved", oracle, with, without)
		}
	}
}

// Inference spreads each fault, and the lessons are small enough for faults to be dense.
func TestAMonotoneTargetIsLearnedWhateverTheFaults(t *testing.T) {
	for seed := range 200 {
		n := 1 + seed%9
		target := concepttest.New(concepts.Variables(n), seed).DNF(8, min(n, 4), true)
		for _, oracle := range []string{"mmq:lies=6,rate=0.3", "mmq:lies=3,adversary=poison,silence=0.3", "lmq:omissions=6,rate=0.5", "imq:p=0.7"} {
			play(t, open(t, n, target, challenge.Challenge{Oracle: oracle}, uint64(seed)), uint64(seed))
		}
	}
}

// onlyGiven is a teacher that can decide a diagram in the given order alone.
type onlyGiven struct {
	*direct.Lesson
	refused int
}

func (o *onlyGiven) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	for level, v := range h.(*concepts.Diagram).Order() {
		if v != level {
			o.refused++
			return "", false, learners.ErrUndecided
		}
	}
	return o.Lesson.Guess(ctx, h)
}

func TestAnUndecidedChallengerDropsOut(t *testing.T) {
	const n = 16
	o := &onlyGiven{Lesson: open(t, n, families["product"].of(apart(n)), challenge.Challenge{}, 1)}
	if _, err := diagram.Learner.Learn(t.Context(), o, o.Rules, 1); err != nil || o.refused == 0 {
		t.Errorf("got %v after %d refusals, want a result after some", err, o.refused)
	}
}

// The budgets run out in the given order, in the survey and in a challenge.
func TestASpentBudgetEndsEveryStage(t *testing.T) {
	const n = 28
	for budget := 500; budget < 4000; budget += 500 {
		lesson := open(t, n, families["unequal"].of(apart(n)), challenge.Challenge{Budget: budget}, 1)
		if h, err := diagram.Learner.Learn(t.Context(), lesson, lesson.Rules, 1); h != nil || !errors.Is(err, learners.ErrBudget) {
			t.Errorf("budget %d: got %v, want that it is spent", budget, err)
		}
	}
}

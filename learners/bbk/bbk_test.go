package bbk_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/regions"
	"github.com/fallible/fallible/server/challenge"
)

var split = bbk.Split(bbk.Schedule{})

// A stubborn teacher is the worst that §6 allows. It repeats each of its false
// counterexamples for as long as it can, and returns one truthfully only when the
// hypothesis is right everywhere else.
type stubborn struct {
	*direct.Lesson
	lies []concepts.Point
}

func (s *stubborn) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	wrong := func(p concepts.Point) bool { return h.Eval(p) != s.Target.Eval(p) }
	if i := slices.IndexFunc(s.lies, func(p concepts.Point) bool { return !wrong(p) }); i >= 0 {
		return s.lies[i], false, nil
	}
	for _, p := range concepttest.Points(s.Rules.Domain) {
		if wrong(p) && !slices.Contains(s.lies, p) {
			return p, false, nil
		}
	}
	x, equal, err := s.Lesson.Guess(ctx, h)
	s.lies = slices.DeleteFunc(s.lies, func(p concepts.Point) bool { return p == x })
	return x, equal, err
}

func TestClaim20(t *testing.T) {
	for _, s := range append(subjects, clauses, subject{automata.KV, "dfa:states=4"}) {
		for seed := range uint64(5) {
			teacher := &stubborn{Lesson: direct.Open(t, challenge.Challenge{Target: s.target}, seed)}
			rules, points := teacher.Rules, concepttest.Points(teacher.Rules.Domain)
			for _, i := range concepts.Rand(seed, "lies").Perm(len(points))[:3] {
				teacher.lies = append(teacher.lies, points[i])
			}
			rules.FalseCounterexamples = 3
			h, err := split.Wrap(s.Learner)(t.Context(), teacher, rules, 0)
			if err != nil || concepttest.Table(rules.Domain, h) != concepttest.Table(rules.Domain, teacher.Target) || len(teacher.lies) > 0 {
				t.Errorf("%s, seed %d: error %v, or a wrong result, with the lies %q left", s.Name, seed, err, teacher.lies)
			}
		}
	}
}

func TestCellsShareBatches(t *testing.T) {
	for r := range runs(t, affine, bbk.Partition(cells.Isolating(n, "00000000")), challenge.Challenge{NoEquivalence: true}) {
		r.atMost(t, "batches", r.batches, 1)
	}
}

// An EQ changes one cell, or the few that it was just split into.
func TestHypothesesShareStructure(t *testing.T) {
	s := subject{monotone.Angluin, "mdnf:n=24,terms=6,width=4"}
	for r := range runs(t, s, split, challenge.Challenge{Oracle: "mmq:lies=6,adversary=boundary"}) {
		for i := 1; i < len(r.guesses); i++ {
			r.atMost(t, "edits in one EQ", len(concepts.Diff(r.guesses[i-1], r.guesses[i])), 1)
			r.atMost(t, "new nodes in one EQ", fresh(r.guesses[i-1], r.guesses[i]), 2*24+1)
		}
	}
}

// fresh counts the nodes of next that are not in the same place in old.
func fresh(old, next concepts.Concept) int {
	if old == next {
		return 0
	}
	count := 1
	if b, ok := next.(*concepts.Branch); ok {
		before := []concepts.Concept{nil, nil}
		if a, ok := old.(*concepts.Branch); ok {
			before = a.Parts()
		}
		count += fresh(before[0], b.Parts()[0]) + fresh(before[1], b.Parts()[1])
	}
	return count
}

func TestAnHonestTeacherCostsLittleExtra(t *testing.T) {
	cost := func(s subject, w learners.Wrapper, c challenge.Challenge) (sum int) {
		for r := range runs(t, s, w, c) {
			sum += r.lesson.Cost().Total(1)
		}
		return sum
	}
	s := subject{monotone.Angluin, "mdnf:n=32,terms=12,width=4"}
	alone := cost(s, bbk.Partition(cells.Isolating(32)), challenge.Challenge{})
	for _, w := range []learners.Wrapper{bbk.Isolate, split} {
		if got := cost(s, w, challenge.Challenge{}); got != alone {
			t.Errorf("%s costs %d, and the learner alone %d", w.Name, got, alone)
		}
	}
	s.Bound = nil
	if got := cost(s, split, challenge.Challenge{Oracle: "mmq:lies=1,adversary=random,rate=0", HideBounds: true}); got > 3*alone {
		t.Errorf("guessing t costs %d, and the learner alone %d", got, alone)
	}
}

// Over one letter each level has one cone, so no level ever looks too full.
func TestDoublingLeavesAnEndlessChainOfCells(t *testing.T) {
	s := subject{automata.KV, "dfa:states=300,letters=1"}
	s.Bound = nil
	r := run{lesson: direct.Open(t, challenge.Challenge{Target: s.target, Oracle: "mmq:lies=1,adversary=random,rate=0"}, 1)}
	r.play(t, s.Learner, split)
	if r.copies < 2 || r.copies > 20 {
		t.Errorf("%d copies ran, want a short chain and then a new stage", r.copies)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	const mdnf, mixed = "mdnf:n=16,terms=4,width=3", "dnf:n=16,terms=4,width=3"
	for _, c := range []struct {
		wrapper   learners.Wrapper
		challenge challenge.Challenge
		is        error
		says      string
	}{
		{split, challenge.Challenge{Target: mixed, Oracle: "mmq:lies=1"}, learners.ErrStuck, "in more places than the teacher may lie"},
		{bbk.Isolate, challenge.Challenge{Target: mixed}, learners.ErrStuck, ""},
		{bbk.Split(bbk.Schedule{Steps: 5}), challenge.Challenge{Target: mdnf, Oracle: "mmq:lies=2"}, learners.ErrStuck, "needs more than 5 steps"},
		{bbk.Region(regions.F(1)), challenge.Challenge{Target: mdnf, Oracle: "lmq:region=parity:n=16"}, learners.ErrStuck, "region is not of class=F,k=1"},
		{bbk.Region(regions.M(1)), challenge.Challenge{Target: mdnf, Oracle: "lmq:region=x1|x2"}, learners.ErrStuck, "region is not of class=M,k=1"},
		{bbk.Region(regions.Points(1)), challenge.Challenge{Target: mdnf, Oracle: "lmq:omissions=2,adversary=first"}, learners.ErrStuck, "region is not of class=points,k=1"},
		{split, challenge.Challenge{Target: mdnf, Oracle: "mmq:lies=4,adversary=boundary", Budget: 100}, learners.ErrBudget, ""},
		{bbk.Isolate, challenge.Challenge{Target: mdnf, Oracle: "lmq:omissions=4,adversary=first", Budget: 100}, learners.ErrBudget, ""},
		{bbk.Region(regions.F(0)), challenge.Challenge{Target: mdnf, Oracle: "lmq:region=!x1", Budget: 3}, learners.ErrBudget, ""},
	} {
		c.challenge.Counterexample = "maximal"
		lesson := direct.Open(t, c.challenge, 1)
		h, err := c.wrapper.Wrap(monotone.Angluin)(t.Context(), lesson, lesson.Rules, 0)
		if h != nil || !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s on %+v: %v, want %q with %q", c.wrapper.Name, c.challenge, err, c.is, c.says)
		}
	}
}

// These learners overrun before their first query, so no budget would end the splitting.
func TestTooFewStepsEndEvenIfTheLiesAreSecret(t *testing.T) {
	if testing.Short() {
		t.Skip("starts 50,000 copies")
	}
	greedy := automata.KV
	greedy.Learn = func(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
		_, err := o.Ask(ctx, "", "")
		return nil, err
	}
	for _, s := range []subject{{affine.Learner, "parity:n=64"}, {greedy, "dfa:letters=1"}} {
		lesson := direct.Open(t, challenge.Challenge{Target: s.target, Oracle: "mmq:lies=1", HideBounds: true}, 1)
		if _, err := bbk.Split(bbk.Schedule{Steps: 1}).Wrap(s.Learner)(t.Context(), lesson, lesson.Rules, 0); !errors.Is(err, learners.ErrStuck) {
			t.Errorf("%s: %v, want ErrStuck", s.target, err)
		}
	}
}

func TestOnlySplitForgivesAPanic(t *testing.T) {
	brittle := monotone.Angluin
	brittle.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		h, err := monotone.Angluin.Learn(ctx, o, rules, seed)
		if errors.Is(err, learners.ErrStuck) {
			panic("impossible")
		}
		return h, err
	}
	splits := 0
	for r := range runs(t, subject{brittle, angluin.target}, split, challenge.Challenge{FalseCounterexamples: 2}) {
		splits += len(levels(r.h, 0, map[int]int{}))
	}
	if splits == 0 {
		t.Error("the learner never panicked")
	}
	defer func() {
		if p := recover(); p != "impossible" {
			t.Errorf("under isolate the panic is %v", p)
		}
	}()
	lesson := direct.Open(t, challenge.Challenge{Target: "x1&!x2", Counterexample: "minimal"}, 1)
	_, _ = bbk.Isolate.Wrap(brittle)(t.Context(), lesson, lesson.Rules, 0)
}

package automata_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/server/challenge"
)

// lastLetter returns an automaton whose states come in pairs that only the empty
// suffix tells apart, as in one made from a Mealy machine.
func lastLetter(n int32) *concepts.DFA {
	states := make([]concepts.State, 2*n)
	for q := range 2 * n {
		states[q] = concepts.State{Accepting: q%2 == 1, Next: []int32{(q/2+1)%n*2 + min(q/2, 1), q / 2 * 2, q/2*2 + q/2%2}}
	}
	d, _ := concepts.NewDFA(states)
	return d
}

// total returns the cost of four lessons.
func total(t *testing.T, l learners.Learner, c challenge.Challenge, target *concepts.DFA) (cost float64) {
	t.Helper()
	for seed := range uint64(4) {
		cost += float64(solve(t, l.Learn, open(t, c, target, seed)))
	}
	return cost
}

func TestHunchAgainstKV(t *testing.T) {
	const random = "dfa:states=50,letters=6"
	for _, test := range []struct {
		name      string
		challenge challenge.Challenge
		target    *concepts.DFA
		most      float64
	}{
		{"interleaving", challenge.Challenge{}, interleaving(3, 4), 0.8},
		{"interleaving, long counterexamples", challenge.Challenge{Counterexample: "maximal"}, interleaving(3, 4), 0.8},
		{"interleaving, dear counterexamples", challenge.Challenge{Price: 100}, interleaving(3, 4), 1.15},
		{"counters", challenge.Challenge{}, counters(3, 4, 5), 0.8},
		{"two letters", challenge.Challenge{Target: "dfa:states=100,letters=2"}, nil, 1},
		{"short counterexamples", challenge.Challenge{Target: random, Counterexample: "minimal"}, nil, 0.95},
		{"long counterexamples", challenge.Challenge{Target: random, Counterexample: "maximal"}, nil, 1.05},
		{"dear counterexamples", challenge.Challenge{Target: random, Price: 50}, nil, 0.8},
		{"Mealy", challenge.Challenge{Target: "mealy:states=30,letters=4"}, nil, 0.9},
		{"Moore", challenge.Challenge{Target: "moore:states=30,letters=4"}, nil, 0.85},
	} {
		t.Run(test.name, func(t *testing.T) {
			ratio := total(t, automata.Hunch, test.challenge, test.target) / total(t, automata.KV, test.challenge, test.target)
			if ratio > test.most {
				t.Errorf("hunch costs %.3f of kv, want at most %v", ratio, test.most)
			}
		})
	}
}

func TestFaultsCostLittle(t *testing.T) {
	const dfa, mealy = "dfa:states=30,letters=2", "mealy:states=20,letters=4"
	for _, test := range []struct {
		target, oracle, style string
		most                  float64
	}{
		{"dfa:states=100,letters=2", "mmq:lies=16,rate=0.04", "minimal", 1.15},
		{dfa, "mmq:lies=16,rate=0.1", "random", 2.5},
		{dfa, "mmq:lies=64,rate=0.1", "random", 3},
		{dfa, "mmq:lies=16,rate=0.1", "maximal", 4.5},
		{dfa, "lmq:omissions=16,rate=0.1", "random", 1.4},
		{dfa, "imq:p=0.5", "random", 3.5},
		{dfa, "imq:p=0.9", "random", 12},
		{dfa, "mmq:lies=16,rate=0.1,silence=0.2", "random", 3},
		{mealy, "mmq:lies=8,rate=0.1", "minimal", 1.5},
		{mealy, "mmq:lies=8,rate=0.1", "random", 1.6},
		{mealy, "imq:p=0.2", "minimal", 1.5},
	} {
		t.Run(test.target+"/"+test.oracle, func(t *testing.T) {
			c := challenge.Challenge{Target: test.target, Counterexample: test.style}
			honest := total(t, automata.Hunch, c, nil)
			c.Oracle = test.oracle
			if ratio := total(t, automata.Hunch, c, nil) / honest; ratio > test.most {
				t.Errorf("%.2f times the honest cost, want at most %v", ratio, test.most)
			}
		})
	}
}

// Each false state beside the sink would cost most transitions a query.
func TestLiesBesideASinkHaveNoLongTail(t *testing.T) {
	target := interleaving(3, 4)
	for seed := range uint64(10) {
		honest := solve(t, automata.Hunch.Learn, open(t, challenge.Challenge{}, target, seed))
		faulty := solve(t, automata.Hunch.Learn, open(t, challenge.Challenge{Oracle: "mmq:lies=16"}, target, seed))
		if faulty > 3*honest {
			t.Errorf("seed %d costs %d, against %d", seed, faulty, honest)
		}
	}
}

func TestHunchSurvivesAnyFaults(t *testing.T) {
	targets := []*concepts.DFA{nil, nil, nil, nil, nil, nil, counters(1), counters(2, 3), interleaving(2, 3), lastLetter(4)}
	for _, oracle := range []string{
		"mmq:lies=%d,adversary=first", "mmq:lies=%d,rate=0.4", "mmq:lies=%d,adversary=mixed", "mmq:lies=%d,rate=0.2,silence=0.3",
		"lmq:omissions=%d,adversary=first", "lmq:omissions=%d,rate=0.4", "imq:p=0.3%02d",
	} {
		for _, style := range styles {
			t.Run(oracle+"/"+style, func(t *testing.T) {
				for seed := range 50 {
					lesson := open(t, challenge.Challenge{
						Target: small(seed), Oracle: fmt.Sprintf(oracle, 1+seed%13), Counterexample: style, HideBounds: seed%7 == 0 && oracle[0] != 'i', Budget: 500_000,
					}, targets[seed%len(targets)], uint64(seed))
					if _, err := automata.Hunch.Learn(t.Context(), lesson, lesson.Rules, 0); err != nil {
						t.Errorf("seed %d: %v", seed, err)
					}
				}
			})
		}
	}
}

// Here nearly every blame is shared by most of the transitions.
func TestSharedBlamesMakeFewFalseStates(t *testing.T) {
	c := challenge.Challenge{Oracle: "imq:p=0.7", Counterexample: "maximal", Budget: 8000}
	for seed := range uint64(2) {
		solve(t, automata.Hunch.Learn, open(t, c, lastLetter(4), seed))
	}
}

func TestFaultsLeaveHunchDeterministic(t *testing.T) {
	c := challenge.Challenge{Target: "dfa:states=30,letters=3", Oracle: "mmq:lies=8,silence=0.3"}
	var first, second spy
	solve(t, first.on(automata.Hunch.Learn), open(t, c, nil, 0))
	solve(t, second.on(automata.Hunch.Learn), open(t, c, nil, 0))
	if !slices.Equal(first.words, second.words) || !slices.Equal(first.hypotheses, second.hypotheses) {
		t.Error("two runs differ")
	}
}

func TestErrorsComeBackUnderSilence(t *testing.T) {
	for budget := 1; budget < 150; budget++ {
		lesson := open(t, challenge.Challenge{Target: "dfa:states=40", Oracle: "imq:p=0.3", Budget: budget}, nil, 0)
		if h, err := automata.Hunch.Learn(t.Context(), lesson, lesson.Rules, 0); h != nil || !errors.Is(err, learners.ErrBudget) {
			t.Errorf("with a budget of %d: %v, %v", budget, h, err)
		}
	}
}

func TestHunchLearnsFromCounterexamplesAlone(t *testing.T) {
	for _, style := range styles[:2] {
		for seed := range 12 {
			c := challenge.Challenge{Target: small(seed), Oracle: "imq:p=0.999", Counterexample: style, Budget: 200_000}
			solve(t, automata.Hunch.Learn, open(t, c, nil, uint64(seed)))
		}
	}
}

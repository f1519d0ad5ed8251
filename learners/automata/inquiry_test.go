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

var styles = []string{"minimal", "random", "maximal"}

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

func TestHunchSurvivesSilence(t *testing.T) {
	targets := []*concepts.DFA{nil, nil, nil, counters(1), counters(2, 3), interleaving(2, 2), lastLetter(3)}
	for _, p := range []float64{0.1, 0.5, 0.7} {
		for _, style := range styles {
			for seed := range 35 {
				solve(t, automata.Hunch.Learn, open(t, challenge.Challenge{
					Target:         fmt.Sprintf("dfa:states=%d,letters=%d", 1+seed%11, 1+seed%4),
					Oracle:         fmt.Sprintf("imq:p=%v", p),
					Counterexample: style,
					Budget:         50_000,
				}, targets[seed%len(targets)], uint64(seed)))
			}
		}
	}
}

func TestHunchSurvivesAnyOmissions(t *testing.T) {
	targets := []*concepts.DFA{nil, nil, nil, counters(1), counters(2, 3), interleaving(2, 3), lastLetter(4)}
	for _, adversary := range []string{"first", "random,rate=0.4", "mixed"} {
		for _, style := range styles {
			for seed := range 70 {
				lesson := open(t, challenge.Challenge{
					Target:         fmt.Sprintf("dfa:states=%d,letters=%d", 1+seed%11, 1+seed%4),
					Oracle:         fmt.Sprintf("lmq:omissions=%d,adversary=%s", 1+seed%23, adversary),
					Counterexample: style,
					Budget:         4000, // ends before the fallback has a turn
				}, targets[seed%len(targets)], uint64(seed))
				if _, err := automata.Hunch.Learn(t.Context(), lesson, lesson.Rules, 0); err != nil {
					t.Errorf("%s, %s, seed %d: %v", adversary, style, seed, err)
				}
			}
		}
	}
}

// Under omissions too, solve demands the very language of the target.
func TestMissingAnswersCostLittle(t *testing.T) {
	for oracle, most := range map[string]float64{"lmq:omissions=16": 1.4, "imq:p=0.2": 2.5, "imq:p=0.5": 7} {
		for _, style := range styles {
			var honest, faulty int
			for seed := range uint64(3) {
				c := challenge.Challenge{Target: "dfa:states=100", Counterexample: style}
				honest += solve(t, automata.Hunch.Learn, open(t, c, nil, seed))
				c.Oracle = oracle
				faulty += solve(t, automata.Hunch.Learn, open(t, c, nil, seed))
			}
			if float64(faulty) > most*float64(honest) {
				t.Errorf("%s, %s: cost %d, against %d", oracle, style, faulty, honest)
			}
		}
	}
}

func TestSilenceLeavesHunchDeterministic(t *testing.T) {
	c := challenge.Challenge{Target: "dfa:states=30,letters=3", Oracle: "imq:p=0.5"}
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

// No query is answered, and no counterexample comes twice or is short.
func TestHunchEndsWithNoAnswersAtAll(t *testing.T) {
	target, r, rounds := counters(2, 1), concepts.Rand(0, "long"), 0
	rules := binary
	rules.Membership, rules.P = concepts.IMQ, 1
	_, err := automata.Hunch.Learn(t.Context(), script{
		func(concepts.Point) concepts.Answer { return concepts.Unanswered },
		func(h concepts.Concept) (concepts.Point, bool) {
			if rounds++; rounds > 100 {
				t.Fatal("the census should have come to two states by now")
			}
			for range 1000 {
				var w concepts.Point
				for range 20 + r.IntN(20) {
					w += concepts.Letter(r.IntN(2))
				}
				if h.Eval(w) != target.Eval(w) {
					return w, true
				}
			}
			return "", false
		},
	}, rules, 0)
	if err != nil {
		t.Error(err)
	}
}

package automata_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/repair"
	"github.com/fallible/fallible/server/challenge"
)

var all = []learners.Learner{automata.LStar, automata.KV, automata.Hunch}

// open returns a lesson on the challenge, with another target if one is given.
func open(tb testing.TB, c challenge.Challenge, target *concepts.DFA, seed uint64) *direct.Lesson {
	tb.Helper()
	if target == nil {
		return direct.Open(tb, c, seed)
	}
	c.Target = fmt.Sprintf("dfa:states=%d,letters=%d", target.Len(), target.Letters())
	recipe, err := challenge.Compile(c, challenge.Env{})
	if err != nil {
		tb.Fatal(err)
	}
	setup := recipe.Draw(seed)
	setup.Target = target
	return direct.New(tb, setup, recipe.Adversaries)
}

// solve returns the cost of learning the lesson's target exactly.
func solve(tb testing.TB, learn learners.Func, lesson *direct.Lesson) int {
	tb.Helper()
	h, err := learn(tb.Context(), lesson, lesson.Rules, 0)
	if err != nil {
		tb.Fatal(err)
	}
	k := len(lesson.Rules.Domain.(concepts.Words).Letters)
	if concepts.Automaton(h, k).Minimal().Shape() != concepts.Automaton(lesson.Target, k).Minimal().Shape() {
		tb.Fatal("the result is another language")
	}
	return lesson.Cost().Total(lesson.Rules.Price)
}

// interleaving returns the prefixes of the runs of independent processes, each
// of which goes round a cycle of letters of its own.
func interleaving(processes, steps int) *concepts.DFA {
	positions := counters(slices.Repeat([]int{steps}, processes)...)
	sink := int32(positions.Len())
	states := make([]concepts.State, sink+1)
	for q := range states {
		states[q].Next = slices.Repeat([]int32{sink}, processes*steps)
	}
	for q := range positions.Len() {
		states[q].Accepting = true
		for p, rest := 0, q; p < processes; p, rest = p+1, rest/steps {
			states[q].Next[p*steps+rest%steps] = positions.State(q).Next[p]
		}
	}
	d, _ := concepts.NewDFA(states)
	return d
}

// A spy notes a learner's queries.
type spy struct {
	learners.Oracle
	words      []concepts.Point
	hypotheses []concepts.Shape
	largest    int
}

func (s *spy) Ask(ctx context.Context, words ...concepts.Point) ([]concepts.Answer, error) {
	s.words = append(s.words, words...)
	return s.Oracle.Ask(ctx, words...)
}

func (s *spy) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	s.hypotheses, s.largest = append(s.hypotheses, h.Shape()), max(s.largest, h.(*concepts.DFA).Len())
	return s.Oracle.Guess(ctx, h)
}

func (s *spy) on(learn learners.Func) learners.Func {
	return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		s.Oracle = o
		return learn(ctx, s, rules, seed)
	}
}

func TestExactDeterministicAndWithinBounds(t *testing.T) {
	for _, l := range all {
		for _, style := range []string{"minimal", "random", "maximal"} {
			t.Run(l.Name+"/"+style, func(t *testing.T) {
				structured := []*concepts.DFA{counters(1), counters(7), counters(2, 3, 4), interleaving(3, 2), interleaving(2, 4)}
				for seed, target := range append(structured, make([]*concepts.DFA, 60)...) {
					c := challenge.Challenge{Target: fmt.Sprintf("dfa:states=%d,letters=%d", 1+seed%20, 1+seed%7), Counterexample: style}
					var first, second spy
					lesson := open(t, c, target, uint64(seed))
					solve(t, first.on(l.Learn), lesson)
					solve(t, second.on(l.Learn), open(t, c, target, uint64(seed)))

					if !slices.Equal(first.words, second.words) || !slices.Equal(first.hypotheses, second.hypotheses) {
						t.Errorf("seed %d: two runs differ", seed)
					}
					bound, _ := l.Bound(lesson.Rules)
					if cost := lesson.Cost(); cost.Membership > bound.Membership || cost.Equivalence > bound.Equivalence {
						t.Errorf("seed %d: cost %+v, bound %+v", seed, cost, bound)
					} else if cost.Membership != len(first.words) {
						t.Errorf("seed %d: %d queries for %d words", seed, len(first.words), cost.Membership)
					}
					if first.largest != lesson.Rules.Size {
						t.Errorf("seed %d: the largest hypothesis has %d states, the target %d", seed, first.largest, lesson.Rules.Size)
					}
				}
			})
		}
	}
}

func TestHunchAgainstKV(t *testing.T) {
	const random = "dfa:states=100,letters=10"
	for _, test := range []struct {
		name      string
		challenge challenge.Challenge
		target    *concepts.DFA
		most      float64
	}{
		{"interleaving", challenge.Challenge{}, interleaving(3, 5), 0.8},
		{"interleaving, long counterexamples", challenge.Challenge{Counterexample: "maximal"}, interleaving(3, 5), 0.7},
		{"two letters", challenge.Challenge{Target: "dfa:states=100,letters=2"}, nil, 0.95},
		{"counters", challenge.Challenge{}, counters(3, 4, 5), 0.8},
		{"short counterexamples", challenge.Challenge{Target: random, Counterexample: "minimal"}, nil, 0.97},
		{"long counterexamples", challenge.Challenge{Target: random, Counterexample: "maximal"}, nil, 1.02},
		{"dear counterexamples", challenge.Challenge{Target: random, Counterexample: "minimal", Price: 50}, nil, 1.02},
	} {
		t.Run(test.name, func(t *testing.T) {
			var hunch, kv int
			for seed := range uint64(4) {
				hunch += solve(t, automata.Hunch.Learn, open(t, test.challenge, test.target, seed))
				kv += solve(t, automata.KV.Learn, open(t, test.challenge, test.target, seed))
			}
			ratio := float64(hunch) / float64(kv)
			if t.Logf("hunch costs %.3f of kv", ratio); ratio > test.most {
				t.Errorf("want at most %v", test.most)
			}
		})
	}
}

func TestPoorBetsDoNotGrowWithTheAlphabet(t *testing.T) {
	lesson := open(t, challenge.Challenge{Target: "dfa:states=60,letters=40", Counterexample: "minimal"}, nil, 0)
	if solve(t, automata.Hunch.Learn, lesson); lesson.Cost().Equivalence > 9*60 {
		t.Errorf("cost %+v", lesson.Cost())
	}
}

func TestSixteenLiesCostLittle(t *testing.T) {
	for _, test := range []struct {
		name, style string
		learn       learners.Func
		target      *concepts.DFA
		most        float64
	}{
		{"alone", "minimal", automata.Hunch.Learn, nil, 1.15},
		{"alone, on a sink", "minimal", automata.Hunch.Learn, interleaving(3, 5), 1.15},
		{"alone, with long counterexamples", "random", automata.Hunch.Learn, nil, 1.5},
		{"under repair", "minimal", repair.Wrapper.Wrap(automata.Hunch), nil, 1.15},
		{"under repair, on a sink", "minimal", repair.Wrapper.Wrap(automata.Hunch), interleaving(3, 5), 1.15},
	} {
		for seed := range uint64(3) {
			c := challenge.Challenge{Target: "dfa:states=200,letters=2", Counterexample: test.style}
			honest := solve(t, automata.Hunch.Learn, open(t, c, test.target, seed))
			c.Oracle = "mmq:lies=16"
			lesson := open(t, c, test.target, seed)
			faulty := solve(t, test.learn, lesson)
			if lies := len(lesson.Told().Lies); lies < 16 || float64(faulty) > test.most*float64(honest) {
				t.Errorf("%s, seed %d: %d lies cost %d, against %d", test.name, seed, lies, faulty, honest)
			}
		}
	}
}

// Each false state beside the sink would cost most transitions a query.
func TestLiesBesideASinkHaveNoLongTail(t *testing.T) {
	target, worst := interleaving(3, 4), 0.0
	for seed := range uint64(20) {
		honest := solve(t, automata.Hunch.Learn, open(t, challenge.Challenge{}, target, seed))
		faulty := solve(t, automata.Hunch.Learn, open(t, challenge.Challenge{Oracle: "mmq:lies=16"}, target, seed))
		worst = max(worst, float64(faulty)/float64(honest))
	}
	if t.Logf("the worst seed costs %.2f of honest", worst); worst > 4 {
		t.Error("want at most 4")
	}
}

func TestHunchSurvivesAnyLies(t *testing.T) {
	targets := []*concepts.DFA{nil, nil, nil, counters(1), counters(2, 3), interleaving(2, 3), interleaving(3, 2)}
	for _, adversary := range []string{"first", "random,rate=0.05", "random,rate=0.4", "mixed"} {
		for _, style := range []string{"minimal", "random", "maximal"} {
			for seed := range 70 {
				solve(t, automata.Hunch.Learn, open(t, challenge.Challenge{
					Target:         fmt.Sprintf("dfa:states=%d,letters=%d", 1+seed%11, 1+seed%4),
					Oracle:         fmt.Sprintf("mmq:lies=%d,adversary=%s", 1+seed%13, adversary),
					Counterexample: style,
					Budget:         50_000,
				}, targets[seed%len(targets)], uint64(seed)))
			}
		}
	}
}

// A script is an oracle made of two functions.
type script struct {
	answer         func(concepts.Point) concepts.Answer
	counterexample func(concepts.Concept) (concepts.Point, bool)
}

func (s script) Ask(_ context.Context, words ...concepts.Point) (answers []concepts.Answer, _ error) {
	for _, w := range words {
		answers = append(answers, s.answer(w))
	}
	return answers, nil
}

func (s script) Guess(_ context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	w, found := s.counterexample(h)
	return w, !found, nil
}

var binary = concepts.Rules{Domain: concepts.Words{Letters: []string{"a", "b"}}, Price: 1}

func TestNonsenseEndsInStuck(t *testing.T) {
	for _, l := range all {
		for seed := range uint64(200) {
			r, rules := concepts.Rand(seed, "nonsense"), binary
			if seed >= 100 {
				rules.Membership, rules.Faults = concepts.MMQ, concepts.Undisclosed
			}
			_, err := l.Learn(t.Context(), script{
				func(concepts.Point) concepts.Answer { return concepts.AnswerOf(r.Uint64N(20) < seed%20) },
				func(concepts.Concept) (w concepts.Point, _ bool) {
					for range r.IntN(6) {
						w += concepts.Letter(r.IntN(2))
					}
					return w, true
				},
			}, rules, 0)
			if !errors.Is(err, learners.ErrStuck) {
				t.Fatalf("%s, seed %d: %v", l.Name, seed, err)
			}
		}
	}
}

func TestErrorsComeBack(t *testing.T) {
	for _, l := range all {
		for budget := 1; budget < 40; budget++ {
			lesson := open(t, challenge.Challenge{Budget: budget}, counters(3, 4), 0)
			if h, err := l.Learn(t.Context(), lesson, lesson.Rules, 0); h != nil || !errors.Is(err, learners.ErrBudget) {
				t.Errorf("%s with a budget of %d: %v, %v", l.Name, budget, h, err)
			}
		}
		lesson := open(t, challenge.Challenge{Oracle: "imq:p=0.5"}, counters(3, 4), 0)
		if _, err := l.Learn(t.Context(), lesson, lesson.Rules, 0); l.Tolerates == 0 && !errors.Is(err, learners.ErrUnanswered) {
			t.Errorf("%s under IMQ: %v", l.Name, err)
		}
	}
}

// The telling letters of this counterexample are far from both ends.
func TestLongCounterexamplesAreBisected(t *testing.T) {
	padding := concepts.Point(strings.Repeat("\x00", 10_000))
	doubleB := func(w concepts.Point) bool { return strings.Contains(string(w), "\x01\x01") }
	for _, l := range all {
		asked, w := 0, padding+"\x01\x01"+padding
		h, err := l.Learn(t.Context(), script{
			func(w concepts.Point) concepts.Answer { asked++; return concepts.AnswerOf(doubleB(w)) },
			func(h concepts.Concept) (concepts.Point, bool) { return w, !h.Eval(w) },
		}, binary, 0)
		if err != nil || !h.Eval(w) || asked > 80 {
			t.Errorf("%s: %d queries, %v", l.Name, asked, err)
		}
	}
}

func BenchmarkLearn(b *testing.B) {
	for name, target := range map[string]*concepts.DFA{"random": nil, "interleaving": interleaving(4, 5)} {
		for _, l := range all {
			b.Run(name+"/"+l.Name, func(b *testing.B) {
				c := challenge.Challenge{Target: "dfa:states=500,letters=2", Counterexample: "minimal"}
				for b.Loop() {
					b.ReportMetric(float64(solve(b, l.Learn, open(b, c, target, 1))), "queries")
				}
			})
		}
	}
}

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
	"github.com/fallible/fallible/server/challenge"
)

var (
	all    = []learners.Learner{automata.LStar, automata.KV, automata.Hunch}
	styles = []string{"minimal", "random", "maximal"}
)

// small returns a generator of small machines, of a kind and size that vary with the seed.
func small(seed int) string {
	kind := []string{"dfa", "moore", "mealy"}[seed%3]
	return fmt.Sprintf("%s:states=%d,letters=%d", kind, 1+seed%11, 1+seed%4)
}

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
	if h.(*concepts.Machine).Minimal().Shape() != lesson.Target.(*concepts.Machine).Minimal().Shape() {
		tb.Fatal("the result is another machine")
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
	s.hypotheses, s.largest = append(s.hypotheses, h.Shape()), max(s.largest, h.(*concepts.Machine).Len())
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
		for _, style := range styles {
			t.Run(l.Name+"/"+style, func(t *testing.T) {
				structured := []*concepts.DFA{counters(1), counters(7), counters(2, 3, 4), interleaving(3, 2), interleaving(2, 4)}
				for seed, target := range append(structured, make([]*concepts.DFA, 66)...) {
					c := challenge.Challenge{Target: small(seed), Counterexample: style}
					var first, second spy
					lesson := open(t, c, target, uint64(seed))
					solve(t, first.on(l.Learn), lesson)
					solve(t, second.on(l.Learn), open(t, c, target, uint64(seed)))

					if !slices.Equal(first.words, second.words) || !slices.Equal(first.hypotheses, second.hypotheses) {
						t.Errorf("seed %d: two runs differ", seed)
					}
					domain, n := lesson.Rules.Domain.(concepts.Words), lesson.Rules.Size
					bound := concepts.Cost{Membership: len(first.words), Equivalence: len(domain.Letters)*n*n + 1}
					if l.Bound != nil {
						bound, _ = l.Bound(lesson.Rules)
					}
					if len(first.words) > bound.Membership || len(first.hypotheses) > bound.Equivalence {
						t.Errorf("seed %d: %d words and %d hypotheses, bound %+v", seed, len(first.words), len(first.hypotheses), bound)
					}
					if cost := lesson.Cost(); !concepts.HasOutputs(domain) && cost.Membership != len(first.words) {
						t.Errorf("seed %d: %d queries for %d words", seed, len(first.words), cost.Membership)
					}
					if first.largest != n {
						t.Errorf("seed %d: the largest hypothesis has %d states, the target %d", seed, first.largest, n)
					}
				}
			})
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

package culprit_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/culprit"
)

func theory(seed uint64, test func(concepts.Point) concepts.Answer) *culprit.Theory {
	return &culprit.Theory{
		Noise: culprit.Flaky(), Random: concepts.Rand(seed, "theory"),
		Test: func(_ context.Context, points ...concepts.Point) (answers []concepts.Answer, _ error) {
			for _, p := range points {
				answers = append(answers, test(p))
			}
			return answers, nil
		},
	}
}

// The 17th and 100th of 256 switches fail together, in half of the runs.
func ExampleTheory() {
	coins := rand.New(rand.NewPCG(1, 2))
	t := theory(1, func(p concepts.Point) concepts.Answer {
		return concepts.AnswerOf(p.Bit(16) && p.Bit(99) && coins.IntN(2) == 0)
	})
	err := t.Refine(context.Background(), concepts.Variables(256).Fill(true))
	fmt.Println(t.Causes(), err)
	// Output: x17&x100 <nil>
}

// True counterexamples lead to any function, even if the tests answer at random.
func TestRefiningEnds(t *testing.T) {
	const n, mostCounterexamples = 4, 500
	for seed := range uint64(60) {
		random := concepts.Rand(seed, "tables")
		var points []concepts.Point
		truth, said := map[concepts.Point]bool{}, map[concepts.Point]concepts.Answer{}
		for i := range 1 << n {
			p := concepts.Point(fmt.Sprintf("%0*b", n, i))
			points, truth[p] = append(points, p), random.IntN(2) == 0
			said[p] = []concepts.Answer{concepts.AnswerOf(truth[p]), concepts.AnswerOf(!truth[p]), concepts.Unanswered}[random.Uint64N(1+seed%3)]
		}
		theory := theory(seed, func(p concepts.Point) concepts.Answer { return said[p] })
		for counterexamples, wrong := 0, true; wrong; {
			wrong = false
			for _, p := range points {
				if theory.Causes().Eval(p) == truth[p] {
					continue
				}
				wrong, counterexamples = true, counterexamples+1
				if err := theory.Refine(t.Context(), p); err != nil || counterexamples > mostCounterexamples {
					t.Fatalf("seed %d: %v after %d counterexamples", seed, err, counterexamples)
				}
			}
		}
	}
}

func TestAFalseCounterexampleIsOutweighed(t *testing.T) {
	theory := theory(1, func(p concepts.Point) concepts.Answer { return concepts.AnswerOf(p.Bit(60)) })
	theory.Monotone = true
	all, none := concepts.Variables(256).Fill(true), concepts.Variables(256).Fill(false)
	for _, x := range []concepts.Point{all, none.Flip(60), all} {
		if err := theory.Refine(t.Context(), x); err != nil {
			t.Fatal(err)
		}
	}
	if got := theory.Causes().String(); got != "x61" {
		t.Errorf("the causes are %s, want x61", got)
	}
}

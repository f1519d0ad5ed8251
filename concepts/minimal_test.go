package concepts_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/fallible/fallible/concepts"
)

// wordsUpTo returns every word of at most the given length.
func wordsUpTo(length, letters int) []concepts.Point {
	words := []concepts.Point{""}
	for i := 0; i < len(words) && len(words[i]) < length; i++ {
		for a := range letters {
			words = append(words, words[i]+concepts.Letter(a))
		}
	}
	return words
}

func drawAutomaton(t *testing.T, r *rand.Rand, n, letters int) *concepts.DFA {
	t.Helper()
	states := make([]concepts.State, n)
	for q := range states {
		states[q].Accepting = r.IntN(3) == 0
		for range letters {
			states[q].Next = append(states[q].Next, int32(r.IntN(n)))
		}
	}
	d, err := concepts.NewDFA(states)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestMinimalHasOneStateForEachResidual(t *testing.T) {
	r := concepts.Rand(1, "minimal")
	for range 500 {
		n, letters := 1+r.IntN(8), 1+r.IntN(2)
		d := drawAutomaton(t, r, n, letters)
		m, words := d.Minimal(), wordsUpTo(n, letters)
		reached := map[[2]int]bool{}
		for _, w := range words {
			reached[[2]int{d.Run(0, w), m.Run(0, w)}] = true
		}
		residuals := map[string]bool{}
		for pair := range reached {
			var residual []byte
			for _, w := range words {
				accepts := d.State(d.Run(pair[0], w)).Accepting
				if accepts != m.State(m.Run(pair[1], w)).Accepting {
					t.Fatalf("states %v differ on %q", pair, w)
				}
				residual = append(residual, concepts.Digit(accepts))
			}
			residuals[string(residual)] = true
		}
		if m.Len() != len(residuals) {
			t.Fatalf("got %d states for %d residual languages", m.Len(), len(residuals))
		}
	}
}

func TestMinimalIsCanonical(t *testing.T) {
	r := concepts.Rand(2, "minimal")
	for range 100 {
		// Three copies of each state, with transitions into any copy.
		const n, letters = 40, 3
		d := drawAutomaton(t, r, n, letters)
		copies := make([]concepts.State, 3*n)
		for q := range copies {
			copies[q].Accepting = d.State(q % n).Accepting
			for _, to := range d.State(q % n).Next {
				copies[q].Next = append(copies[q].Next, to+int32(n*r.IntN(3)))
			}
		}
		inflated, err := concepts.NewDFA(copies)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := inflated.Minimal(), d.Minimal(); got.Shape() != want.Shape() {
			t.Fatalf("one language, two results: %d and %d states", got.Len(), want.Len())
		}
	}
}

func TestAutomatonFlattensTrees(t *testing.T) {
	r := concepts.Rand(3, "flatten")
	parts := []concepts.Concept{concepts.Const(false), concepts.Const(true), drawAutomaton(t, r, 4, 2), drawAutomaton(t, r, 5, 2)}
	pick := func() concepts.Concept { return parts[r.IntN(len(parts))] }
	for range 60 {
		parts = append(parts, concepts.NewPrefix(pick(), pick(), pick()))
	}
	for i, c := range parts {
		d := concepts.Automaton(c, 2)
		for _, w := range wordsUpTo(8, 2) {
			if d.Eval(w) != c.Eval(w) {
				t.Fatalf("concept %d differs from its automaton on %q", i, w)
			}
		}
	}
}

func ExampleDFA_Minimal() {
	// Words of even length, counted modulo 4.
	d, _ := concepts.NewDFA([]concepts.State{
		{Accepting: true, Next: []int32{1}}, {Next: []int32{2}},
		{Accepting: true, Next: []int32{3}}, {Next: []int32{0}},
	})
	fmt.Println(d.Minimal().Len())
	// Output: 2
}

package concepts_test

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
)

func TestExceptDiffersAtItsWordsAlone(t *testing.T) {
	r := concepts.Rand(1, "except")
	for range 200 {
		letters := 1 + r.IntN(2)
		d, short := drawAutomaton(t, r, 1+r.IntN(5), letters), wordsUpTo(3, letters)
		words := make([]concepts.Point, r.IntN(5))
		for i := range words {
			words[i] = short[r.IntN(len(short))]
		}
		e := d.Except(words...)
		for _, w := range wordsUpTo(6, letters) {
			if differs := e.Eval(w) != d.Eval(w); differs != slices.Contains(words, w) {
				t.Fatalf("with the exceptions %q, a difference at %q is %t", words, w, differs)
			}
		}
	}
}

func TestMinimalKeepsTheOutputsAndLeavesNoTwinStates(t *testing.T) {
	for _, domain := range concepttest.Machines() {
		for seed := range 200 {
			draw := concepttest.New(domain, seed)
			m := draw.DFA(1 + seed%6)
			minimal := m.Minimal()
			if concepttest.Table(domain, minimal) != concepttest.Table(domain, m) {
				t.Fatalf("seed %d: the minimal %v answers differently", seed, m.Kind())
			}
			behaviours := map[string]bool{}
			for q := range minimal.Len() {
				behaviour := ""
				for _, w := range concepttest.Points(domain) {
					at, output := q, minimal.Output(q)
					for _, a := range []byte(w) {
						at, output = minimal.Step(at, int(a))
					}
					behaviour += string(output)
				}
				behaviours[behaviour] = true
			}
			if len(behaviours) != minimal.Len() {
				t.Fatalf("seed %d: %d states behave in %d ways", seed, minimal.Len(), len(behaviours))
			}
		}
	}
}

func TestADomainAdmitsOnlyItsKindOfMachine(t *testing.T) {
	domains := append(concepttest.Machines(), concepts.Words{Letters: []string{"a", "b"}})
	for i, d := range domains {
		for j, other := range domains {
			if err := d.Admit(concepttest.New(other, 0).DFA(2)); (err == nil) != (i == j) {
				t.Errorf("domain %d, machine %d: %v", i, j, err)
			}
		}
		if err := d.Admit(concepts.Const(true)); (err != nil) != concepts.HasOutputs(d) {
			t.Errorf("domain %d, a constant: %v", i, err)
		}
	}
}

func TestAStateMustFitItsKind(t *testing.T) {
	next, output := []int32{0}, concepts.Output("x")
	for kind, states := range map[concepts.Kind][]concepts.State{
		concepts.Acceptor: {{Next: next, Output: output}, {Next: next, Outputs: []concepts.Answer{output}}},
		concepts.Moore:    {{Next: next}, {Next: next, Output: concepts.Unanswered}, {Next: next, Output: output, Accepting: true}},
		concepts.Mealy:    {{Next: next}, {Next: next, Outputs: []concepts.Answer{concepts.True}}},
	} {
		for _, s := range states {
			if _, err := concepts.NewMachine(kind, []concepts.State{s}); err == nil {
				t.Errorf("a %v took the state %+v", kind, s)
			}
		}
	}
}

func TestATraceTreeIsAMapOfPrefixes(t *testing.T) {
	domain := concepttest.Machines()[0]
	draw := concepttest.New(domain, 1)
	var tree concepts.TraceTree
	want := map[concepts.Point]concepts.Answer{}
	for range 2000 {
		w := domain.Draw(draw.Rand)
		for i, got := range tree.Trace(w) {
			if got != want[w[:i]] || tree.Answer(w[:i]) != got {
				t.Fatalf("at %q the tree has %q, want %q", w[:i], got, want[w[:i]])
			}
		}
		trace, overrule := draw.DFA(3).Trace(w), draw.Coin()
		for i, a := range trace {
			if overrule || want[w[:i]] == "" {
				want[w[:i]] = a
			}
		}
		if overrule {
			tree.Overrule(w, trace)
		} else {
			tree.Add(w, trace)
		}
	}
}

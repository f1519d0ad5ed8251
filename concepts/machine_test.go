package concepts_test

import (
	"reflect"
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

func TestMissingWordsAreTheFewestToRun(t *testing.T) {
	domain := concepts.Words{Letters: []string{"a", "b"}, Kind: concepts.Mealy}
	tree, x := concepts.NewTraceTree(domain), concepts.Output("x")
	tree.Add(must(domain.Parse("ab")), concepts.Trace{concepts.Blank, x, x})
	asked := must(concepts.ParsePoints(domain, []string{"bb", "-", "a", "aba", "b", "bba", "ab", "aba", "ba"}))
	if got, want := tree.Missing(asked), must(concepts.ParsePoints(domain, []string{"aba", "bba", "ba"})); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATreeOfMachinesFlattensToItsOwnAnswers(t *testing.T) {
	for _, domain := range concepttest.Machines() {
		for seed := range 100 {
			c := concepttest.New(domain, seed).Concept(3)
			m := concepts.Automaton(c, 2)
			if domain.Admit(c) != nil || domain.Admit(m) != nil || concepttest.Table(domain, m) != concepttest.Table(domain, c) {
				t.Fatalf("seed %d: the flat %v is another function", seed, m.Kind())
			}
		}
	}
}

func TestATraceIsWrittenWithoutAmbiguity(t *testing.T) {
	trace := concepts.Trace{concepts.Output("idle"), concepts.Unanswered, concepts.Output("*"), concepts.Output(""), concepts.Output("-"), concepts.Output("1.0 ok")}
	for kind, want := range map[concepts.Kind]string{concepts.Moore: "idle.*.%2A.-.%2D.1%2E0%20ok", concepts.Mealy: "*.%2A.-.%2D.1%2E0%20ok"} {
		if got := (concepts.Words{Kind: kind}).FormatTrace(trace); got != want {
			t.Errorf("%v: got %s, want %s", kind, got, want)
		}
	}
}

func TestARevisionLeavesItsBaseAloneAndItsChangesAreFound(t *testing.T) {
	r := concepts.Rand(1, "revise")
	for range 50 {
		size := 1 + r.IntN(400) // up to several pages
		base := drawAutomaton(t, r, size, 2)
		before := base.Minimal().Shape().Digest
		edits, added := map[int]concepts.State{}, r.IntN(140)
		for q := range size + added {
			if q >= size || r.IntN(40) == 0 {
				edits[q] = concepts.State{Accepting: q >= size || !base.State(q).Accepting, Next: []int32{0, int32(r.IntN(size + added))}}
			}
		}
		revised, err := base.With(edits)
		if err != nil {
			t.Fatal(err)
		}
		if got := revised.Changes(base); !reflect.DeepEqual(got, edits) || revised.Len() != size+added {
			t.Fatalf("%d states, %d added: the changes are %v, want %v", size, added, got, edits)
		}
		if base.Len() != size || base.Minimal().Shape().Digest != before {
			t.Fatal("the revision changed its base")
		}
	}
}

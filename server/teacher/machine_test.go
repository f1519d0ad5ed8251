package teacher_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/server/teacher"
)

// A tally holds the teacher of a machine to the rules, by brute force.
type tally struct {
	*testing.T
	teacher.Setup
	said            map[concepts.Point]concepts.Answer
	unasked         map[concepts.Point]bool // said only with a counterexample
	resets, symbols int
}

func (m *tally) heard(w concepts.Point, trace concepts.Trace) {
	for i, a := range trace {
		if old, ok := m.said[w[:i]]; ok && old != a {
			m.Fatalf("at %q it said %q, and then %q", w[:i], old, a)
		}
		m.said[w[:i]] = a
	}
}

func (m *tally) asked(words []concepts.Point, traces []concepts.Trace) {
	longestFirst := slices.Clone(words)
	slices.SortFunc(longestFirst, func(v, w concepts.Point) int { return len(w) - len(v) })
	for _, w := range longestFirst {
		if _, ok := m.said[w]; !ok {
			m.resets, m.symbols = m.resets+1, m.symbols+len(w)
		}
		m.heard(w, traces[slices.Index(words, w)])
	}
}

func (m *tally) refuted(h concepts.Concept, v concepts.Verdict) {
	w := v.Counterexample
	m.resets, m.symbols = m.resets+1, m.symbols+len(w)
	for i, a := range v.Trace {
		differs := h.Answer(w[:i]) != a
		switch {
		case m.Region != nil && !m.Region.Eval(w[:i]) && m.Target.Answer(w[:i]) != concepts.Blank:
			if a != concepts.Unanswered {
				m.Fatalf("the counterexample %q reveals step %d, which is outside the region", w, i)
			}
		case a != m.Target.Answer(w[:i]):
			m.Fatalf("the counterexample %q comes with a false output at step %d", w, i)
		case i == len(w) && !differs, i < len(w) && differs && m.Rules.Membership != concepts.LMQ:
			m.Fatalf("the counterexample %q is not cut at its first difference", w)
		}
		if _, ok := m.said[w[:i]]; !ok {
			m.said[w[:i]], m.unasked[w[:i]] = a, true
		}
	}
}

// faults returns the points that got a wrong answer, and those that got none.
func (m *tally) faults() (lies, silences int) {
	outputs := concepts.Automaton(m.Target, 2).Outputs()
	for p, a := range m.said {
		switch {
		case m.unasked[p]:
		case a == concepts.Unanswered:
			silences++
		case a != m.Target.Answer(p) && !slices.Contains(outputs, a):
			m.Fatalf("the lie %q is none of the machine's outputs", a)
		case a != m.Target.Answer(p):
			lies++
		}
	}
	return lies, silences
}

func TestAMachineIsTaughtByTheRulesAndItsLogRebuildsIt(t *testing.T) {
	allLies, allSilences := 0, 0
	for _, domain := range concepttest.Machines() {
		for seed := range 150 {
			d := concepttest.New(domain, seed)
			m := tally{T: t, Setup: anySetup(d), said: map[concepts.Point]concepts.Answer{}, unasked: map[concepts.Point]bool{}}
			m.FalseCounterexamples = 0
			if m.Region != nil {
				m.Region = concepttest.New(concepts.Boolean(domain), seed).DFA(2)
			}
			if domain.(concepts.Words).Kind == concepts.Mealy {
				m.said[""] = concepts.Blank
			}
			live, rebuilt := start(t, m.Setup), start(t, m.Setup)
			for step := 0; step < 12 && live.State() == teacher.Open; step++ {
				words := []concepts.Point{domain.Draw(d.Rand), domain.Draw(d.Rand)}
				words = append(words, words[0][:len(words[0])/2], words[1])
				_, r, err := live.Ask(t.Context(), words)
				if err != nil {
					t.Fatal(err)
				}
				m.asked(words, live.Traces(words))
				if r != nil {
					rebuilt.Replay(*r)
				}
				h := d.Concept(1)
				judged, err := live.Guess(t.Context(), h)
				if err != nil {
					t.Fatal(err)
				}
				if judged.Verdict.Outcome == concepts.Different {
					m.refuted(h, judged.Verdict)
				}
				rebuilt.Replay(judged)
				if !reflect.DeepEqual(rebuilt.Traces(words), live.Traces(words)) {
					t.Fatalf("seed %d: the rebuilt teacher answers otherwise", seed)
				}
			}
			lies, silences := m.faults()
			told, cost := live.Told(), live.Cost()
			switch {
			case cost.Resets != m.resets || cost.Symbols != m.symbols:
				t.Fatalf("seed %d: charged %+v, want %d resets and %d symbols", seed, cost, m.resets, m.symbols)
			case len(told.Lies) != lies || len(told.Unanswered) != silences || lies > m.Faults:
				t.Fatalf("seed %d: it admits %+v, but told %d lies of %d and kept %d silences", seed, told, lies, m.Faults, silences)
			case rebuilt.Cost() != cost || !reflect.DeepEqual(rebuilt.Told(), told):
				t.Fatalf("seed %d: the rebuilt teacher has cost %+v and faults %+v", seed, rebuilt.Cost(), rebuilt.Told())
			}
			allLies, allSilences = allLies+lies, allSilences+silences
		}
	}
	if allLies < 50 || allSilences < 50 {
		t.Errorf("only %d lies and %d silences were tried", allLies, allSilences)
	}
}

func TestAMachinesBudgetCountsResetsAndSymbols(t *testing.T) {
	d := concepttest.New(concepttest.Machines()[1], 1)
	setup := honest(d.Domain, d.DFA(3))
	setup.Rules.Price, setup.Rules.Budget, setup.Rules.Limits.WordLength = 0, 4, 5
	lesson := start(t, setup)
	for _, step := range []struct {
		words []concepts.Point
		want  error
	}{
		{[]concepts.Point{"\x00\x00\x00", "\x01\x01\x01"}, teacher.ErrLimit},
		{[]concepts.Point{"\x00\x00\x00\x00"}, teacher.ErrBudget},
		{[]concepts.Point{"\x00", "\x00\x00\x00"}, nil},
		{[]concepts.Point{"\x00\x00"}, nil},
		{[]concepts.Point{"\x01"}, teacher.ErrBudget},
	} {
		if _, _, err := lesson.Ask(t.Context(), step.words); !errors.Is(err, step.want) {
			t.Fatalf("%q: got %v, want %v", step.words, err, step.want)
		}
	}
	// The last of the budget still buys a yes, but a counterexample ends the lesson.
	if r, err := lesson.Guess(t.Context(), d.DFA(2)); err != nil || r.State != teacher.BudgetSpent {
		t.Errorf("after a wrong guess the lesson is %s: %v", r.State, err)
	}
}

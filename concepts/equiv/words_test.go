package equiv_test

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
)

var ab = concepts.Words{Letters: []string{"a", "b"}}

func dfa(states []concepts.State) *concepts.DFA {
	d, err := concepts.NewDFA(states)
	if err != nil {
		panic(err)
	}
	return d
}

// after returns the language that is left of c after letter a.
func after(c concepts.Concept, a int) concepts.Concept {
	switch c := c.(type) {
	case *concepts.Prefix:
		return c.Parts()[1+a]
	case *concepts.DFA:
		states := []concepts.State{c.State(int(c.State(0).Next[a]))}
		for q := range c.Len() {
			states = append(states, c.State(q))
		}
		for q, s := range states {
			states[q].Next = []int32{s.Next[0] + 1, s.Next[1] + 1}
		}
		return dfa(states)
	default: // a constant
		return c
	}
}

// graft returns c with change applied to what follows the prefix.
func graft(c concepts.Concept, prefix concepts.Point, change func(concepts.Concept) concepts.Concept) concepts.Concept {
	if prefix == "" {
		return change(c)
	}
	parts := []concepts.Concept{concepts.Const(c.Eval("")), after(c, 0), after(c, 1)}
	parts[1+prefix[0]] = graft(parts[1+prefix[0]], prefix[1:], change)
	return concepts.NewPrefix(parts...)
}

func flipEmpty(c concepts.Concept) concepts.Concept {
	return concepts.NewPrefix(concepts.Const(!c.Eval("")), after(c, 0), after(c, 1))
}

// firstDifference is the plain search of the product: it skips a word only if
// an earlier one led to the same three states and neither starts an ignored word.
func firstDifference(target, h concepts.Concept, s equiv.Search) (concepts.Point, bool) {
	automata := []*concepts.DFA{concepts.Automaton(target, 2), concepts.Automaton(h, 2), concepts.Automaton(s.Within, 2)}
	longest, seen := 0, map[[3]int]bool{}
	for _, w := range s.Ignore {
		longest = max(longest, len(w))
	}
	for queue := []concepts.Point{""}; len(queue) > 0; queue = queue[1:] {
		w := queue[0]
		if target.Eval(w) != h.Eval(w) && s.Within.Eval(w) && !slices.Contains(s.Ignore, w) {
			return w, true
		}
		at := [3]int{automata[0].Run(0, w), automata[1].Run(0, w), automata[2].Run(0, w)}
		if len(w) <= longest || !seen[at] {
			queue, seen[at] = append(queue, w+"\x00", w+"\x01"), len(w) > longest || seen[at]
		}
	}
	return "", false
}

func TestWordsAgainstTheProduct(t *testing.T) {
	short := concepttest.Points(ab)[:15]
	for seed := range rounds(400) {
		r := concepttest.New(ab, seed)
		var target concepts.Concept = r.DFA(1 + r.IntN(8))
		h, checker, s := target, equiv.New(ab, target), equiv.Search{Within: concepts.Const(true)}
		for step := range 10 {
			switch word := short[r.IntN(len(short))]; r.IntN(8) {
			case 0:
				s.Within = r.DFA(3)
			case 1:
				h = concepts.Automaton(h, 2).Minimal()
			case 2:
				h = graft(h, word, func(concepts.Concept) concepts.Concept { return r.DFA(1 + r.IntN(8)) })
			case 3:
				h, s.Ignore = target, nil
			case 4:
				h, s.Ignore = graft(h, word, flipEmpty), append(s.Ignore, word)
			default:
				h = graft(h, word, flipEmpty)
			}
			first, want := firstDifference(target, h, s)
			for _, s.Style = range styles {
				s.Rand = stream(step)
				w, found := find(t, checker, h, s)
				differs := target.Eval(w) != h.Eval(w) && s.Within.Eval(w) && !slices.Contains(s.Ignore, w)
				if found != want || found && !differs || s.Style == equiv.Minimal && w != first {
					t.Fatalf("seed %d, step %d, style %d: got %q, %v; the first is %q, %v", seed, step, s.Style, w, found, first, want)
				}
				s.Rand = stream(step)
				if other, _ := find(t, equiv.New(ab, target), concepts.Automaton(h, 2).Minimal(), s); other != w {
					t.Fatalf("seed %d, step %d: got %q, but %q for the minimal automaton", seed, step, w, other)
				}
			}
		}
	}
}

// Most words fall into a sink here, so padding has to keep clear of it.
func TestLengthsOfWords(t *testing.T) {
	target := dfa([]concepts.State{{Accepting: true, Next: []int32{1, 2}}, {Next: []int32{2, 0}}, {Next: []int32{2, 2}}}) // (ab)*
	checker, lengths := equiv.New(ab, target), map[int]bool{}
	for seed := range 100 {
		w, _ := find(t, checker, concepts.Const(false), equiv.Search{Rand: stream(seed)})
		lengths[len(w)] = true
		if w, _ := find(t, checker, concepts.Const(false), equiv.Search{Style: equiv.Maximal, Rand: stream(seed)}); len(w) < 64 {
			t.Fatalf("the maximal word %s is not padded", ab.Format(w))
		}
	}
	if len(lengths) < 10 {
		t.Errorf("random words had only the lengths %v", lengths)
	}
}

func counter(n int) *concepts.DFA {
	states := make([]concepts.State, n)
	for q := range states {
		states[q] = concepts.State{Accepting: true, Next: []int32{int32((q + 1) % n), int32(q)}}
	}
	return dfa(states)
}

// The product of these two has four hundred million states.
func TestEqualAutomataNeedNoProduct(t *testing.T) {
	if equal, err := equiv.Equal(t.Context(), ab, counter(20000), counter(20001)); !equal || err != nil {
		t.Errorf("got %v, %v for two automata that accept everything", equal, err)
	}
}

func TestInterruptionProvesNothingOfWords(t *testing.T) {
	for seed := range rounds(50) {
		r := concepttest.New(ab, seed)
		target := r.DFA(6)
		h := graft(target, "\x01\x00", func(concepts.Concept) concepts.Concept { return r.DFA(3) })
		interrupted(t, ab, equiv.New(ab, target), target, h, equiv.Search{})
	}
}

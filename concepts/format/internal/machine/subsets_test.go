package machine_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/machine"
)

// accepts searches the runs of m on a word, one at a time.
func accepts(m *machine.Machine, state, word string, tried map[[2]string]bool) bool {
	if tried[[2]string{state, word}] {
		return false
	}
	tried[[2]string{state, word}] = true
	return word == "" && m.Accepting[state] || slices.ContainsFunc(m.Edges, func(e machine.Edge) bool {
		n := len(e.Letter)
		return e.From == state && n <= len(word) && word[:n] == e.Letter && accepts(m, e.To, word[n:], tried)
	})
}

func TestDeterminisingKeepsTheLanguage(t *testing.T) {
	for seed := range uint64(200) {
		random := concepts.Rand(seed, "nfa")
		state := func() string { return strconv.Itoa(random.IntN(6)) }
		m := &machine.Machine{Starts: []string{state(), state()}, Accepting: map[string]bool{state(): true}}
		for i := range 3 + random.IntN(10) {
			m.Edges = append(m.Edges, machine.Edge{From: state(), To: state(), Letter: []string{"a", "b", ""}[i%3]})
		}
		domain, c, err := m.DFA()
		if err != nil {
			t.Fatal(err)
		}
		for words := []string{""}; len(words[0]) <= 6; words = append(words[1:], words[0]+"a", words[0]+"b") {
			want := slices.ContainsFunc(m.Starts, func(s string) bool { return accepts(m, s, words[0], map[[2]string]bool{}) })
			if p, err := domain.Parse(words[0]); err != nil || c.Eval(p) != want {
				t.Fatalf("%+v: want %v at %q: %v", m, want, words[0], err)
			}
		}
	}
}

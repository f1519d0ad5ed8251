package generate

import (
	"math/rand/v2"
	"strconv"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

func dfa(s *spec.Spec) Generator {
	letters := s.Int("letters", 2, 1, concepts.MaxLetters)
	states := s.Int("states", 20, 1, MaxSize/letters)
	draw := func(r *rand.Rand) concepts.Concept {
		for { // most connected automata are minimal
			if d := connected(r, states, letters).Minimal(); d.Len() == states {
				return d
			}
		}
	}
	return Generator{Domain: alphabet(letters), Class: concepts.ClassDFA, Size: states, Draw: draw}
}

// alphabet returns a, b, c… if they suffice, and otherwise a1, a2, a3…
func alphabet(size int) concepts.Words {
	letters := make([]string, size)
	for a := range letters {
		if letters[a] = string(rune('a' + a)); size > 26 {
			letters[a] = "a" + strconv.Itoa(a+1)
		}
	}
	return concepts.Words{Letters: letters}
}

// connected hangs each state on a random free transition of the earlier ones,
// so that all are reachable. The other transitions and the labels are uniform.
func connected(r *rand.Rand, size, letters int) *concepts.DFA {
	states := make([]concepts.State, size)
	var free []*int32
	for q := range states {
		if q > 0 {
			i := r.IntN(len(free))
			*free[i] = int32(q)
			free[i], free = free[len(free)-1], free[:len(free)-1]
		}
		states[q] = concepts.State{Accepting: coin(r), Next: make([]int32, letters)}
		for a := range letters {
			free = append(free, &states[q].Next[a])
		}
	}
	for _, to := range free {
		*to = int32(r.IntN(size))
	}
	d, err := concepts.NewDFA(states)
	if err != nil {
		panic(err) // every transition is in range
	}
	return d
}

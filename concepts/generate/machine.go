package generate

import (
	"math/rand/v2"
	"strconv"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

// machines returns the family of minimal machines of a kind.
func machines(kind concepts.Kind) func(*spec.Spec) Generator {
	return func(s *spec.Spec) Generator {
		domain := alphabet(s.Int("letters", 2, 1, concepts.MaxLetters))
		domain.Kind = kind
		states := s.Int("states", 20, 1, MaxSize/len(domain.Letters))
		output := func(r *rand.Rand) concepts.Answer { return concepts.AnswerOf(coin(r)) }
		if kind != concepts.Acceptor {
			outputs := s.Int("outputs", 3, 2, MaxSize) // with one output, no two states would differ
			output = func(r *rand.Rand) concepts.Answer { return concepts.Output("o" + strconv.Itoa(1+r.IntN(outputs))) }
		}
		draw := func(r *rand.Rand) concepts.Concept {
			for { // most connected machines are minimal
				if m := connected(r, domain, states, output).Minimal(); m.Len() == states {
					return m
				}
			}
		}
		return Generator{Domain: domain, Class: kind.Class(), Size: states, Draw: draw}
	}
}

// alphabet returns a, b, c… if they suffice, and otherwise a1, a2, a3…
func alphabet(size int) concepts.Words {
	letters := make([]string, size)
	for a := range letters {
		letters[a] = string(rune('a' + a))
		if size > 26 {
			letters[a] = "a" + strconv.Itoa(a+1)
		}
	}
	return concepts.Words{Letters: letters}
}

// connected hangs each state on a random free transition of the earlier ones,
// so that all are reachable. The other transitions and the outputs are uniform.
func connected(r *rand.Rand, d concepts.Words, size int, output func(*rand.Rand) concepts.Answer) *concepts.Machine {
	letters := len(d.Letters)
	states := make([]concepts.State, size)
	var free []*int32
	for q := range states {
		if q > 0 {
			i := r.IntN(len(free))
			*free[i] = int32(q)
			free[i], free = free[len(free)-1], free[:len(free)-1]
		}
		outputs := []concepts.Answer{output(r)}
		for d.Kind == concepts.Mealy && len(outputs) < letters {
			outputs = append(outputs, output(r))
		}
		states[q] = d.Kind.State(make([]int32, letters), outputs...)
		for a := range letters {
			free = append(free, &states[q].Next[a])
		}
	}
	for _, to := range free {
		*to = int32(r.IntN(size))
	}
	m, err := concepts.NewMachine(d.Kind, states)
	if err != nil {
		panic(err) // every transition is in range
	}
	return m
}

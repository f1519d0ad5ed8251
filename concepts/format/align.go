package format

import (
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// Align returns c, a concept over from, as one over to. Variables and letters are
// matched by name; failing that, x1…xk stand for the first k variables. A word
// with a letter that from lacks is rejected, which only a DFA can do.
func Align(from concepts.Domain, c concepts.Concept, to concepts.Domain) (concepts.Concept, error) {
	switch from := from.(type) {
	case concepts.Assignments:
		if to, ok := to.(concepts.Assignments); ok {
			return alignVariables(from, c, to)
		}
	case concepts.Words:
		if to, ok := to.(concepts.Words); ok && from.Kind != to.Kind {
			return nil, fmt.Errorf("found a %v, want a %v", from.Kind, to.Kind)
		} else if ok {
			return alignLetters(from, concepts.Automaton(c, len(from.Letters)), to)
		}
	case concepts.Addresses:
		if from == to {
			return c, nil
		}
	}
	return nil, fmt.Errorf("found a function of %v, want one of %v", from, to)
}

// match returns the place of each name among the others, or one that has none.
func match(names, others []string) (places []int, missing string) {
	index := make(map[string]int, len(others))
	for i, name := range others {
		index[name] = i
	}
	for _, name := range names {
		i, ok := index[name]
		if !ok {
			return nil, name
		}
		places = append(places, i)
	}
	return places, ""
}

func alignVariables(from concepts.Assignments, c concepts.Concept, to concepts.Assignments) (concepts.Concept, error) {
	places, missing := match(from.Names, to.Names)
	switch {
	case missing == "":
		return rename(c, places), nil
	case from.N() <= to.N() && slices.Equal(from.Names, concepts.Variables(from.N()).Names):
		return c, nil
	}
	return nil, fmt.Errorf("%.40q is not one of the %v", missing, to)
}

// rename returns c with each variable v replaced by places[v].
func rename(c concepts.Concept, places []int) concepts.Concept {
	switch c := c.(type) {
	case *concepts.CNF:
		return concepts.Excluding(rename(c.Excluded(), places).(*concepts.DNF))
	case *concepts.DNF:
		var terms []concepts.Term
		for t := range c.Terms() {
			renamed := make(concepts.Term, len(t))
			for i, l := range t {
				renamed[i] = concepts.Lit(places[l.Var()], l.Value())
			}
			slices.Sort(renamed)
			terms = append(terms, renamed)
		}
		return concepts.NewDNF(terms...)
	default:
		var b concepts.Builder
		return b.Circuit(b.Substitute(c, func(v int) concepts.Wire { return b.Var(places[v]) }))
	}
}

func alignLetters(from concepts.Words, m *concepts.Machine, to concepts.Words) (concepts.Concept, error) {
	if _, missing := match(from.Letters, to.Letters); missing != "" {
		return nil, fmt.Errorf("the letter %.40q is not in the alphabet", missing)
	}
	if _, lacking := match(to.Letters, from.Letters); lacking != "" && to.Kind != concepts.Acceptor {
		return nil, fmt.Errorf("the %v has no output for the letter %.40q", to.Kind, lacking)
	}
	return over(to, from, m)
}

// over returns m, a machine over from, with the letters of to. Those that it lacks
// lead to a sink that rejects, and so only a DFA may lack any.
func over(to, from concepts.Words, m *concepts.Machine) (concepts.Concept, error) {
	sink := slices.Repeat([]int32{int32(m.Len())}, len(to.Letters))
	states := make([]concepts.State, m.Len())
	for q := range states {
		states[q] = m.State(q)
		states[q].Next, states[q].Outputs = slices.Clone(sink), nil
	}
	for b, letter := range to.Letters {
		a := slices.Index(from.Letters, letter)
		for q := 0; q < m.Len() && a >= 0; q++ {
			states[q].Next[b] = m.State(q).Next[a]
			if to.Kind == concepts.Mealy {
				states[q].Outputs = append(states[q].Outputs, m.State(q).Outputs[a])
			}
		}
	}
	if to.Kind == concepts.Acceptor {
		states = append(states, concepts.State{Next: sink})
	}
	aligned, err := concepts.NewMachine(to.Kind, states)
	if err != nil {
		return nil, err
	}
	return aligned.Minimal(), nil
}

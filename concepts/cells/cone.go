package cells

import "github.com/fallible/fallible/concepts"

// A cone is the words that start with a prefix or, if single, the prefix alone.
// An inner point is the rest of a word, so a projection is the same machine with
// another start, and needs no more states.
//
// A Mealy machine's answer at the prefix belongs to the step before that start. So
// there a cone holds only the longer words, and the prefix is always a cell apart.
type cone struct {
	prefix  concepts.Point
	letters int
	kind    concepts.Kind
	single  bool
}

func (c cone) Narrow(rules concepts.Rules) concepts.Rules { return rules }
func (c cone) Project(p concepts.Point) concepts.Point    { return p[len(c.prefix):] }
func (c cone) Single() bool                               { return c.single }

func (c cone) Lift(inner concepts.Point) concepts.Point {
	if c.kind == concepts.Mealy && !c.single && inner == "" {
		return "" // blank, as the projection is there
	}
	return c.prefix + inner
}

func (c cone) alone() cone {
	c.single = true
	return c
}

func (c cone) after(a int) cone {
	c.prefix += concepts.Letter(a)
	return c
}

// Split gives the words that the start state decides, each alone, and then one
// cone for each next letter. Those words are the prefix or, for a Mealy machine,
// the prefix and one letter more.
func (c cone) Split() Split {
	parts, decided := []Cell{c.alone()}, len(c.prefix)
	if c.kind == concepts.Mealy {
		parts, decided = nil, decided+1
		for a := range c.letters {
			parts = append(parts, c.after(a).alone())
		}
	}
	singles := len(parts)
	for a := range c.letters {
		parts = append(parts, c.after(a))
	}
	return Split{
		Parts: parts,
		Route: func(w concepts.Point) int {
			switch {
			case len(w) > decided:
				return singles + int(w[len(c.prefix)])
			case c.kind == concepts.Mealy:
				return int(w[len(c.prefix)])
			}
			return 0
		},
		Join: func(h []concepts.Concept) concepts.Concept {
			return concepts.NewPrefix(append([]concepts.Concept{c.start(h[:singles])}, h[singles:]...)...)
		},
	}
}

// start returns the first part of a [concepts.Prefix], given those of its single cells.
func (c cone) start(singles []concepts.Concept) concepts.Concept {
	if c.kind == concepts.Acceptor {
		return singles[0]
	}
	outputs := make([]concepts.Answer, len(singles))
	for i, single := range singles {
		outputs[i] = single.Answer("")
	}
	return oneState(c.kind, c.letters, outputs...)
}

// Saying returns the label of a single cell at which a machine gives the output.
func Saying(output concepts.Answer) concepts.Concept { return oneState(concepts.Moore, 0, output) }

func oneState(kind concepts.Kind, letters int, outputs ...concepts.Answer) *concepts.Machine {
	m, err := concepts.NewMachine(kind, []concepts.State{kind.State(make([]int32, letters), outputs...)})
	if err != nil {
		panic(err) // a single cell was labelled with no output
	}
	return m
}

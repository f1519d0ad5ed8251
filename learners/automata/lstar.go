package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// LStar is Angluin's L* (1987), with Rivest and Schapire's use of
// counterexamples (1993). It asks every state and transition about every suffix,
// and sends a transition to the state whose row of answers is the same.
//
// It needs honest answers, and asks at most n equivalence queries and
// O(kn² + n log m) membership queries, in few and large batches.
var LStar = thrifty(declare("lstar", "DFA, by an observation table (Angluin; Rivest and Schapire)", 0, onePerState,
	func(ctx context.Context, m *machine, _ concepts.Rules) (concepts.Concept, error) {
		return learn(ctx, m, &table{m, []word{""}, map[word][]byte{"": {concepts.Digit(m.labels[""])}}})
	}))

// dearEQPerLetter is the price of an EQ, for each letter, past which a table pays
// for itself by the equivalence queries that it saves.
const dearEQPerLetter = 6

// thrifty declares that l asks few equivalence queries.
func thrifty(l learners.Learner) learners.Learner {
	l.Rank = func(rules concepts.Rules) learners.Rank {
		return learners.Cheap.If(learners.FaultsOf(rules) == 0 && rules.Price > dearEQPerLetter*letters(rules))
	}
	return l
}

// A table is an observation table. The rows of its states are all different, so
// it is always consistent in Angluin's sense.
type table struct {
	*machine
	suffixes []word
	rows     map[word][]byte // for each state and transition, a digit for each suffix
}

// separate adds a column, in which t differs from the one state that had its row.
func (o *table) separate(_ context.Context, _ transition, suffix word) error {
	o.suffixes = append(o.suffixes, suffix)
	return nil
}

// close makes a state of each transition whose row no state has.
func (o *table) close(ctx context.Context) error {
	stateOf := map[string]int{}
	for done := 0; done < len(o.states); {
		transitions := o.leaving(done)
		if err := o.fill(ctx, transitions); err != nil {
			return err
		}
		for ; done < len(o.states); done++ {
			stateOf[string(o.rows[o.access[done]])] = done
		}
		for _, t := range transitions {
			row := o.rows[o.word(t)]
			if q, ok := stateOf[string(row)]; ok {
				o.point(t, q)
			} else {
				stateOf[string(row)] = o.promote(t)
			}
		}
	}
	return nil
}

// fill completes the rows of the empty word and of the transitions.
func (o *table) fill(ctx context.Context, transitions []transition) error {
	prefixes := []word{""}
	for _, t := range transitions {
		prefixes = append(prefixes, o.word(t))
	}
	var cells []word
	for _, u := range prefixes {
		for _, v := range o.suffixes[len(o.rows[u]):] {
			cells = append(cells, u+v)
		}
	}
	if err := o.ask(ctx, cells...); err != nil {
		return err
	}
	for _, u := range prefixes {
		for _, v := range o.suffixes[len(o.rows[u]):] {
			o.rows[u] = append(o.rows[u], concepts.Digit(o.labels[u+v]))
		}
	}
	return nil
}

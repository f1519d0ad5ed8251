package automata

import (
	"context"
	"encoding/binary"
)

// LStar is Angluin's L* (1987), with Rivest and Schapire's use of
// counterexamples (1993). It asks every state and transition about every suffix,
// and sends a transition to the state whose row of answers is the same.
//
// It needs honest answers, and asks at most n equivalence queries and
// O(kn² + n log m) membership queries, in few and large batches.
var LStar = classic("lstar", "automata, by an observation table (Angluin; Rivest and Schapire)", func(m *machine) classifier {
	return &table{m, []word{""}, map[*node]*row{m.root: {}}}
})

// A table is an observation table. The rows of its states are all different, so
// it is always consistent in Angluin's sense.
type table struct {
	*machine
	suffixes []word
	rows     map[*node]*row // of the empty word and of each transition
}

// A row has the outputs after the first suffixes, in a form that can key a map.
type row struct {
	columns int
	outputs []byte
}

// separate adds a column, in which the jump differs from the one state that had its row.
func (o *table) separate(j jump) { o.suffixes = append(o.suffixes, j.suffix) }

// close makes a state of each transition whose row no state has.
func (o *table) close(ctx context.Context) error {
	stateOf := map[string]*state{}
	for done := 0; done < len(o.states); {
		states := o.states[done:]
		done = len(o.states)
		if err := o.fill(ctx, states); err != nil {
			return err
		}
		for _, q := range states {
			stateOf[string(o.rows[q.node].outputs)] = q
		}
		for _, q := range states {
			for a := range q.transitions {
				t := &q.transitions[a]
				outputs := o.rows[t.node].outputs
				if to := stateOf[string(outputs)]; to != nil {
					o.point(t, to)
				} else {
					stateOf[string(outputs)] = o.promote(t)
				}
			}
		}
	}
	return nil
}

// fill completes the rows of the empty word and of the states' transitions.
func (o *table) fill(ctx context.Context, states []*state) error {
	nodes, cells := []*node{o.root}, append([]word(nil), o.suffixes[o.rows[o.root].columns:]...)
	for _, q := range states {
		for _, t := range q.transitions {
			if o.rows[t.node] == nil {
				o.rows[t.node] = new(row)
			}
			nodes = append(nodes, t.node)
			for _, suffix := range o.suffixes[o.rows[t.node].columns:] {
				cells = append(cells, t.word()+suffix)
			}
		}
	}
	if err := o.ask(ctx, cells...); err != nil {
		return err
	}
	for _, n := range nodes {
		for r := o.rows[n]; r.columns < len(o.suffixes); r.columns++ {
			r.outputs = binary.AppendUvarint(r.outputs, uint64(o.cell(n, o.suffixes[r.columns])))
		}
	}
	return nil
}

package automata

import "context"

// evidence is an observation table with holes. It holds only real answers.
type evidence struct {
	*machine
	columns []column
	numbers map[word]int // of the columns, by suffix
	basis   []*row       // by state
}

// A mark says what a row has in a column.
type mark uint8

const (
	unasked mark = iota
	mute
	no
	yes
)

// A row is a word, and what is known of its labels after suffixes.
type row struct {
	word  word
	state bool   // it is in the basis
	marks []mark // by column
	known []int  // the columns in which it has a label
}

func (r *row) at(column int) mark {
	if column < len(r.marks) {
		return r.marks[column]
	}
	return unasked
}

// A column is a suffix, and how many states have each label there.
type column struct {
	suffix word
	counts [yes + 1]int
}

// chance estimates how likely a state is to have the label m in the column.
func (c *column) chance(m mark) float64 {
	return float64(c.counts[m]+1) / float64(c.counts[no]+c.counts[yes]+2)
}

// A cell is a place in the table.
type cell struct {
	row    *row
	column int
}

// column returns the number of the suffix's column, which it adds if need be.
func (e *evidence) column(suffix word) int {
	if _, ok := e.numbers[suffix]; !ok {
		e.numbers[suffix], e.columns = len(e.columns), append(e.columns, column{suffix: suffix})
	}
	return e.numbers[suffix]
}

// enrol makes r the row of the next state.
func (e *evidence) enrol(r *row) {
	r.state, e.basis = true, append(e.basis, r)
	for _, c := range r.known {
		e.columns[c].counts[r.marks[c]]++
	}
}

// fill asks for the cells in one batch, and enters the answers.
func (e *evidence) fill(ctx context.Context, cells ...cell) error {
	words := make([]word, len(cells))
	for i, c := range cells {
		words[i] = c.row.word + e.columns[c.column].suffix
	}
	if err := e.ask(ctx, words...); err != nil {
		return err
	}
	for i, c := range cells {
		r, m := c.row, e.mark(words[i])
		if r.at(c.column) == m {
			continue
		}
		r.marks = append(r.marks, make([]mark, max(0, c.column+1-len(r.marks)))...)
		if r.marks[c.column] = m; m != mute {
			r.known = append(r.known, c.column)
		}
		if r.state {
			e.columns[c.column].counts[m]++
		}
	}
	return nil
}

// mark returns the label of w, or mute if it has none.
func (e *evidence) mark(w word) mark {
	switch label, known := e.labels[w]; {
	case !known:
		return mute
	case label:
		return yes
	}
	return no
}

// differ reports whether both marks are labels, and not the same.
func differ(a, b mark) bool { return a >= no && b >= no && a != b }

// likeness says how much likelier the labels of r are if it leads to state q than
// if it leads to a new one. It is 0 just if an answer tells the two apart.
func (e *evidence) likeness(r *row, q int) float64 {
	const certain = 1e100 // leaves room to add and multiply
	likeness := 1.0
	for _, c := range r.known {
		if m := e.basis[q].at(c); m == r.marks[c] {
			likeness /= e.columns[c].chance(m)
		} else if m >= no {
			return 0
		}
	}
	return min(likeness, certain)
}

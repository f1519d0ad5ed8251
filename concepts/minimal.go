package concepts

import (
	"slices"
	"unique"
)

// Automaton returns c as one automaton over the given number of letters. The
// words over that alphabet must admit c. A [*Machine] is returned as it is; parts
// that a tree shares are copied once.
func Automaton(c Concept, letters int) *Machine {
	if d, ok := c.(*Machine); ok {
		return d
	}
	f := flattener{letters: letters, starts: map[Concept]int32{}}
	f.start(c)
	return sound(f.kind, f.states)
}

// A flattener lays the parts of a tree side by side in one list of states.
type flattener struct {
	letters int
	kind    Kind
	states  []State
	starts  map[Concept]int32
}

// start returns the state that behaves as c.
func (f *flattener) start(c Concept) int32 {
	if q, ok := f.starts[c]; ok {
		return q
	}
	q := int32(len(f.states))
	f.starts[c] = q
	switch c := c.(type) {
	case Const:
		f.states = append(f.states, State{Accepting: bool(c), Next: slices.Repeat([]int32{q}, f.letters)})
	case *Prefix:
		next := make([]int32, f.letters)
		f.states = append(f.states, Automaton(c.parts[0], f.letters).states.at(0).leadingTo(next))
		for a := range next {
			next[a] = f.start(c.parts[1+a])
		}
	case *Machine:
		f.kind = c.kind
		for _, s := range c.states.all {
			next := slices.Clone(s.Next)
			for a := range next {
				next[a] += q
			}
			f.states = append(f.states, s.leadingTo(next))
		}
	case *DNF, *CNF, *Circuit, *Diagram, *Branch, *And, *Address:
		panic("concepts: not a function of words")
	}
	return q
}

// Minimal returns the smallest machine with the answers of d. Its states are
// numbered breadth first, letters in order, so machines with the same answers
// give results that are written alike.
func (d *Machine) Minimal() *Machine {
	class := d.classes()
	number := slices.Repeat([]int32{-1}, d.Len()) // by class
	number[class[0]] = 0
	members := []int32{0} // by number
	var states []State
	for i := 0; i < len(members); i++ {
		s := d.states.at(int(members[i]))
		next := make([]int32, len(s.Next))
		for a, to := range s.Next {
			if number[class[to]] < 0 {
				number[class[to]] = int32(len(members))
				members = append(members, to)
			}
			next[a] = number[class[to]]
		}
		states = append(states, s.leadingTo(next))
	}
	return sound(d.kind, states)
}

// classes numbers the states so that two get the same number just if no word
// tells them apart. This is Hopcroft's algorithm (1971): every block that is
// split off is used once to split the others, and being the smaller half, holds
// each state at most log n times. So it takes O(kn log n) steps for k letters.
func (d *Machine) classes() []int32 {
	p := newRefinement(d.Len())
	alike := map[unique.Handle[string]][]int32{} // the states, by their outputs
	for q, s := range d.states.all {
		alike[s.outputs] = append(alike[s.outputs], int32(q))
	}
	for _, states := range alike { // the order changes only the classes' numbers
		for _, q := range states {
			p.mark(q)
		}
		p.split()
	}

	// The states that go to q on letter a form a list from head[q*k+a] through
	// link, which is indexed likewise. It ends with -1.
	k := d.Letters()
	head, link := slices.Repeat([]int32{-1}, d.Len()*k), make([]int32, d.Len()*k)
	for q, s := range d.states.all {
		for a, to := range s.Next {
			link[q*k+a], head[int(to)*k+a] = head[int(to)*k+a], int32(q)
		}
	}

	var splitter []int32
	for b := 1; b < len(p.blocks); b++ {
		splitter = append(splitter[:0], p.members[p.blocks[b].start:p.blocks[b].end]...)
		for a := range k {
			for _, to := range splitter {
				for q := head[int(to)*k+a]; q >= 0; q = link[int(q)*k+a] {
					p.mark(q)
				}
			}
			p.split()
		}
	}
	return p.blockOf
}

// A refinement is a partition of 0…n-1 whose blocks split in time proportional
// to the members that were marked.
type refinement struct {
	members []int32 // block by block, the marked ones of each block first
	place   []int32 // the inverse of members
	blockOf []int32
	blocks  []block
	touched []int32 // the blocks with a marked member
}

type block struct{ start, unmarked, end int32 }

func newRefinement(n int) *refinement {
	members := make([]int32, n)
	for i := range members {
		members[i] = int32(i)
	}
	return &refinement{members: members, place: slices.Clone(members), blockOf: make([]int32, n), blocks: []block{{end: int32(n)}}}
}

// mark marks x, which must not be marked yet.
func (p *refinement) mark(x int32) {
	b := &p.blocks[p.blockOf[x]]
	if b.unmarked == b.start {
		p.touched = append(p.touched, p.blockOf[x])
	}
	y := p.members[b.unmarked]
	p.members[p.place[x]], p.members[b.unmarked] = y, x
	p.place[y], p.place[x] = p.place[x], b.unmarked
	b.unmarked++
}

// split parts the marked members of each block from the others, and clears the
// marks. The smaller half becomes a new block, after all the old ones.
func (p *refinement) split() {
	for _, i := range p.touched {
		b := p.blocks[i]
		small, large := block{b.start, b.start, b.unmarked}, block{b.unmarked, b.unmarked, b.end}
		if small.end-small.start > large.end-large.start {
			small, large = large, small
		}
		p.blocks[i] = large
		if small.start < small.end {
			for _, x := range p.members[small.start:small.end] {
				p.blockOf[x] = int32(len(p.blocks))
			}
			p.blocks = append(p.blocks, small)
		}
	}
	p.touched = p.touched[:0]
}

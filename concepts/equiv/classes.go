package equiv

// classes is a union-find structure on the states of a leaf and of the target,
// each taken together with a state of the scope. With state 0 of the scope,
// where nearly all the work is done, members are numbered without a lookup.
type classes struct {
	parent []int32
	joined []int32            // the members that are not their own parents
	offset int32              // of the target's states, after the leaf's
	others map[[2]int32]int32 // numbers by state and state of the scope; copies share it
	fixed  int32              // how many members need no lookup
}

// reset puts each state of a leaf and of the target in a class of its own. That
// costs no more than the merges did.
func (c *classes) reset(leaf, target int) {
	for _, i := range c.joined {
		c.parent[i] = i
	}
	*c = classes{parent: c.parent, joined: c.joined[:0], offset: int32(leaf), fixed: int32(leaf + target), others: map[[2]int32]int32{}}
	c.grow(c.fixed - 1)
}

// copy gives c the classes of d.
func (c *classes) copy(d *classes) {
	*c = classes{append(c.parent[:0], d.parent...), append(c.joined[:0], d.joined...), d.offset, d.others, d.fixed}
}

// grow makes room for member i.
func (c *classes) grow(i int32) {
	for n := int32(len(c.parent)); n <= i; n++ {
		c.parent = append(c.parent, n)
	}
}

func (c *classes) member(state, within int32) int32 {
	i, ok := c.others[[2]int32{state, within}]
	if !ok {
		i = c.fixed + int32(len(c.others))
		c.others[[2]int32{state, within}] = i
	}
	c.grow(i)
	return i
}

func (c *classes) root(i int32) int32 {
	for c.parent[i] != i {
		c.parent[i] = c.parent[c.parent[i]]
		i = c.parent[i]
	}
	return i
}

func (c *classes) roots(s states) (int32, int32) {
	i, j := s.h, c.offset+s.target
	if s.within != 0 {
		i, j = c.member(i, s.within), c.member(j, s.within)
	}
	return c.root(i), c.root(j)
}

func (c *classes) same(s states) bool {
	i, j := c.roots(s)
	return i == j
}

// skip returns the first letter, from a on, whose successors may be in two classes.
// It is a quick pass over the usual case, in which they have one parent.
func (c *classes) skip(a int, leaf, target, within []int32) int {
	ofLeaf, ofTarget := c.parent, c.parent[c.offset:]
	target, within = target[:len(leaf)], within[:len(leaf)] // spares the loop two checks of bounds
	for a < len(leaf) && ofLeaf[leaf[a]] == ofTarget[target[a]] && within[a] == 0 {
		a++
	}
	return a
}

// merge joins the classes of the two states, and reports whether they were two.
func (c *classes) merge(s states) bool {
	i, j := c.roots(s)
	if i != j {
		c.parent[i], c.joined = j, append(c.joined, i)
	}
	return i != j
}

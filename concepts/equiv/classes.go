package equiv

import "slices"

// classes is a union-find structure on the states of a leaf and of the target,
// each taken together with a state of the scope. With state 0 of the scope,
// where nearly all the work is done, members are numbered without a lookup.
type classes struct {
	parent []int32
	offset int32              // of the target's states, after the leaf's
	others map[[2]int32]int32 // numbers by state and state of the scope; clones share it
	fixed  int32              // how many members need no lookup
}

func newClasses(leaf, target int) classes {
	c := classes{offset: int32(leaf), fixed: int32(leaf + target), others: map[[2]int32]int32{}}
	c.grow(c.fixed - 1)
	return c
}

func (c *classes) clone() classes {
	d := *c
	d.parent = slices.Clone(c.parent)
	return d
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

// merge joins the classes of the two states, and reports whether they were two.
func (c *classes) merge(s states) bool {
	i, j := c.roots(s)
	c.parent[i] = j
	return i != j
}

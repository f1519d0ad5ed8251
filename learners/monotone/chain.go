package monotone

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A chain is the points that result from dropping ever more variables from a true
// point, in a fixed order. Along it the target falls from 1 to 0 at most once.
type chain struct {
	top  concepts.Point
	vars []int
	kept []bool // vars[i] is not to be dropped
	// chances[i] is the posterior chance that vars[i] is the first needed variable
	// that is not kept. The last entry stands for none.
	chances []float64
	// heard[i] says that the evidence tells vars[i] from the variable before it.
	heard []bool
}

func newChain(top concepts.Point, vars []int, chances []float64) *chain {
	return &chain{top, vars, make([]bool, len(vars)), chances, make([]bool, len(chances))}
}

// at returns the top without vars[:cut], except those kept.
func (c *chain) at(cut int) concepts.Point {
	dropped := make([]int, 0, cut)
	for i, v := range c.vars[:cut] {
		if !c.kept[i] {
			dropped = append(dropped, v)
		}
	}
	return c.top.Flip(dropped...)
}

// median returns the cut, not spent, that divides the chances most evenly. It returns
// 0 if every such cut has at most the given doubt on one side.
func (c *chain) median(doubt float64, spent []bool) (cut int) {
	scale(c.chances, 1/sum(c.chances))
	before := 0.0
	for i, chance := range c.chances {
		if smaller := min(before, 1-before); smaller > doubt && !spent[i] {
			cut, doubt = i, smaller
		}
		before += chance
	}
	return cut
}

// update is Bayes' rule, for an answer about the point at a cut.
func (c *chain) update(cut int, ifFalse, ifTrue float64) {
	c.heard[cut] = true
	scale(c.chances[:cut], ifFalse)
	scale(c.chances[cut:], ifTrue)
}

// keep takes vars[i] for needed. Variables kept after it rest on answers that it
// explains, so they are released, and what followed from them falls to the first.
// Then its own chance passes to the later ones, by next(the number now kept).
//
// All other chances stay, so later answers can still show that vars[i] was a mistake.
func (c *chain) keep(i int, next func(kept int) []float64) {
	if j := slices.Index(c.kept[i:], true); j >= 0 {
		c.chances[i+j] = sum(c.chances[i+j:])
		clear(c.chances[i+j+1:])
		clear(c.kept[i:])
	}
	c.kept[i], c.heard[i], c.heard[i+1] = true, true, true
	for j, chance := range next(len(c.at(len(c.vars)).Ones())) {
		c.chances[i+1+j] += chance * c.chances[i]
	}
	c.chances[i] = 0
}

// alike returns the variables on both sides of a cut that no evidence tells apart.
func (c *chain) alike(cut int) []int {
	from, to := cut, cut
	for from > 0 && !c.heard[from] {
		from--
	}
	for to < len(c.vars) && !c.heard[to] {
		to++
	}
	return c.vars[from:to]
}

func likeliest(chances []float64) int { return slices.Index(chances, slices.Max(chances)) }

func scale(chances []float64, factor float64) {
	for i := range chances {
		chances[i] *= factor
	}
}

func sum(chances []float64) (total float64) {
	for _, chance := range chances {
		total += chance
	}
	return total
}

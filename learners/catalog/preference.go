package catalog

import (
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/learners/elimination"
	"github.com/fallible/fallible/learners/exhaustive"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
)

// Builtin returns the algorithms of this module, the cheapest first. Each call
// returns new lists, which the caller may extend.
func Builtin() Catalog {
	return Catalog{
		Learners: []learners.Learner{
			monotone.Angluin,
			monotone.Simon,
			parity.Learner,
			cdnf.Learner,
			elimination.Learner,
			automata.KV,
			automata.LStar,
			addressing.Learner,
			addressing.Parity,
		},
		Wrappers: []Wrapper{
			{Wrapper: None},
			{Wrapper: bbk.Isolate},
			split,
			region,
			{Wrapper: exhaustive.Wrapper},
		},
	}
}

// preferred returns every pair of c, sound or not, in the order in which [Auto]
// tries them. A learner comes under [None] before it comes under any wrapper.
func (c Catalog) preferred(concepts.Rules) []Pair {
	var pairs []Pair
	for _, l := range c.Learners {
		for _, w := range c.Wrappers {
			pairs = append(pairs, Pair{l, w.Wrapper})
		}
	}
	return pairs
}

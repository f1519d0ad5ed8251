package catalog

import (
	"cmp"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/causes"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/learners/diagram"
	"github.com/fallible/fallible/learners/elimination"
	"github.com/fallible/fallible/learners/exhaustive"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/learners/race"
	"github.com/fallible/fallible/learners/repair"
)

// Builtin returns the algorithms of this module, the cheapest first. Each call
// returns new lists, which the caller may extend.
func Builtin() Catalog {
	return Catalog{
		Learners: []learners.Learner{
			causes.Learner,
			monotone.Group,
			monotone.Angluin,
			monotone.Simon,
			parity.Learner,
			parity.Gauss,
			cdnf.Learner,
			diagram.Learner,
			elimination.Learner,
			automata.Hunch,
			automata.KV,
			automata.LStar,
			addressing.Learner,
			addressing.Parity,
		},
		Wrappers: []Wrapper{
			{Wrapper: None},
			{Wrapper: race.Fallback},
			{Wrapper: repair.Wrapper},
			{Wrapper: bbk.Isolate},
			split,
			region,
			{Wrapper: exhaustive.Wrapper},
			partition,
		},
	}
}

// preferred returns every pair of c, sound or not, in the order in which [Auto]
// tries them: by rank, and within a rank in the order of the lists.
func (c Catalog) preferred(rules concepts.Rules) []Pair {
	var pairs []Pair
	for _, l := range c.Learners {
		for _, w := range c.Wrappers {
			pairs = append(pairs, Pair{l, w.Wrapper})
		}
	}
	slices.SortStableFunc(pairs, func(p, q Pair) int { return cmp.Compare(p.rank(rules), q.rank(rules)) })
	return pairs
}

// rank puts first the learners that call themselves cheap, then those made for the
// class, then those that learn anything, and last a pair of which either half
// calls itself dear. Within each of the first three, a cheap wrapper comes first.
func (p Pair) rank(rules concepts.Rules) int {
	const cheap, special, general, dear = 0, 2, 4, 6
	var learner, wrapper learners.Rank
	if p.Learner.Rank != nil && learns(p.Learner, rules) {
		learner = p.Learner.Rank(rules)
	}
	if p.Wrapper.Rank != nil {
		wrapper = p.Wrapper.Rank(p.Learner, rules)
	}
	switch {
	case learner == learners.Dear || wrapper == learners.Dear:
		return dear
	case learner == learners.Cheap:
		return cheap + int(wrapper)
	case rules.Class != concepts.ClassBoolean && slices.Contains(p.Learner.Classes, rules.Class):
		return special + int(wrapper)
	}
	return general + int(wrapper)
}

package catalog

import (
	"cmp"
	"slices"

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
	"github.com/fallible/fallible/learners/repair"
)

// Builtin returns the algorithms of this module, the cheapest first. Each call
// returns new lists, which the caller may extend.
func Builtin() Catalog {
	return Catalog{
		Learners: []learners.Learner{
			monotone.Group,
			monotone.Angluin,
			monotone.Simon,
			parity.Learner,
			parity.Gauss,
			cdnf.Learner,
			elimination.Learner,
			automata.Hunch,
			automata.KV,
			automata.LStar,
			addressing.Learner,
			addressing.Parity,
		},
		Wrappers: []Wrapper{
			{Wrapper: None},
			{Wrapper: repair.Fallback},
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

// Past these prices of an EQ, a learner that asks fewer tends to cost less: cdnf
// than elimination, and lstar, whose table grows with the alphabet, than hunch.
const dearEQ, dearEQPerLetter = 8, 6

// rank puts learners that are made for the class before those that learn
// anything, and among the former those that need no wrapper first.
func (p Pair) rank(rules concepts.Rules) int {
	const first, bare, wrapped, last = 0, 1, 2, 3
	special := rules.Class != concepts.ClassBoolean && slices.Contains(p.Learner.Classes, rules.Class)
	checkable := rules.Membership == concepts.MQ || rules.Membership == concepts.LMQ
	words, _ := rules.Domain.(concepts.Words)
	switch learner, wrapper := p.Learner.Name, p.Wrapper.Name; {
	case learner == monotone.Group.Name && wrapper == repair.Fallback.Name:
		return first // where this fits, group alone would have no proved bound
	case learner == automata.LStar.Name && wrapper == None.Name && rules.Price > dearEQPerLetter*len(words.Letters):
		return first
	case learner == elimination.Learner.Name && rules.Width == 0 && rules.Size != 1:
		return last // with no bound on the width, it strikes out one point at a time
	case learner == elimination.Learner.Name && rules.Price > dearEQ:
		return last
	case wrapper == repair.Wrapper.Name && !p.Learner.Membership && !checkable:
		return last // nothing would tell repair which counterexample is false
	case !special:
		return last
	case wrapper == None.Name:
		return bare
	}
	return wrapped
}

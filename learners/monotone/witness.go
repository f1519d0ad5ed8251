package monotone

import (
	"context"
	"hash/fnv"
	"iter"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// patience bounds the points tried for the sake of one answer. It matters only
// against a teacher who hardly ever answers.
const patience = 1024

// A witness is the teacher as [Group] hears it, with what is known already.
//
// A point keeps its answer, so asking again is no use. But a twin of the point,
// which sets a few dummy variables more, gets an answer of its own. If the twin
// is false, so is the point. If it is true, the point most likely is.
type witness struct {
	oracle  learners.Oracle
	honest  bool
	lies    int           // how many to expect
	h       *concepts.DNF // the hypothesis
	refuted *concepts.DNF // true at the negative counterexamples and below

	asked int
	said  map[concepts.Point]concepts.Answer // in this descent
	yeses map[int]int                        // how many true twins each dummy was set in, in this descent
	noes  map[uint64]int32                   // how often a 0 that may be a lie was heard, by the point's hash
}

func newWitness(o learners.Oracle, rules concepts.Rules) *witness {
	faults := learners.FaultsOf(rules)
	w := &witness{
		oracle:  o,
		honest:  faults&^learners.FalseCounterexamples == 0,
		h:       concepts.NewDNF(),
		refuted: concepts.NewDNF(),
		said:    map[concepts.Point]concepts.Answer{},
		yeses:   map[int]int{},
		noes:    map[uint64]int32{},
	}
	if faults&learners.Lies != 0 {
		if w.lies = rules.Faults; w.lies == concepts.Undisclosed {
			w.lies = 16
		}
	}
	return w
}

// suspicion is 1 while lies can be frequent, and falls towards 0 as a long
// lesson spreads them thin.
func (w *witness) suspicion() float64 { return min(1, 32*float64(w.lies)/float64(w.asked+1)) }

// ask returns what is known of p, or else what the teacher says.
func (w *witness) ask(ctx context.Context, p concepts.Point) (concepts.Answer, error) {
	if a, ok := w.said[p]; ok {
		return a, ctx.Err()
	}
	if w.refuted.Eval(p) {
		return concepts.False, ctx.Err()
	}
	answers, err := w.oracle.Ask(ctx, p)
	if err != nil {
		return "", err
	}
	if w.asked++; !w.honest {
		w.said[p] = answers[0]
	}
	return answers[0], nil
}

// stale counts a 0 at p, and reports whether so many descents have now turned on
// it that it needs checking. A lie there would divert them all.
func (w *witness) stale(p concepts.Point) bool {
	hash := fnv.New64a()
	hash.Write([]byte(p))
	w.noes[hash.Sum64()]++
	times := w.noes[hash.Sum64()]
	return times > 1 && times&(times-1) == 0 && float64(times)*w.suspicion() >= oddAnswer
}

// twin returns the first answer at a twin of p that is new to this descent, or
// [concepts.Unanswered] if there is none. It tries the dummies in order, singly
// first, but puts off those that have had a 1: one that completes another term
// must not mislead twice. A twin that the hypothesis covers says nothing about p.
func (w *witness) twin(ctx context.Context, p concepts.Point, dummies []int) (concepts.Answer, error) {
	slices.SortStableFunc(dummies, func(u, v int) int { return w.yeses[u] - w.yeses[v] })
	tries := 0
	for some := range subsets(dummies) {
		if tries++; tries > patience {
			break
		}
		q := p.Flip(some...)
		if _, old := w.said[q]; old || w.h.Eval(q) {
			continue
		}
		a, err := w.ask(ctx, q)
		if a == concepts.True {
			for _, v := range some {
				w.yeses[v]++
			}
		}
		if err != nil || a != concepts.Unanswered {
			return a, err
		}
	}
	return concepts.Unanswered, nil
}

// confirm returns a, the answer at p, unless two twins in a row deny it.
func (w *witness) confirm(ctx context.Context, p concepts.Point, a concepts.Answer, dummies []int) (concepts.Answer, error) {
	if w.refuted.Eval(p) {
		return concepts.False, nil
	}
	for range 2 {
		if b, err := w.twin(ctx, p, dummies); err != nil || b == a || b == concepts.Unanswered {
			return a, err
		}
	}
	return concepts.AnswerOf(a == concepts.False), nil
}

// subsets yields the non-empty subsets of the items, the smallest first.
func subsets(items []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var extend func(chosen, rest []int, more int) bool
		extend = func(chosen, rest []int, more int) bool {
			if more == 0 {
				return yield(slices.Clone(chosen))
			}
			for i := 0; i+more <= len(rest); i++ {
				if !extend(append(chosen, rest[i]), rest[i+1:], more-1) {
					return false
				}
			}
			return true
		}
		for size := 1; size <= len(items); size++ {
			if !extend(nil, items, size) {
				return
			}
		}
	}
}

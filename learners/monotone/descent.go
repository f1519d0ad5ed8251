package monotone

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// Below these chances, a fault is a likelier explanation than luck.
const (
	oddAnswer = 1.0 / 4  // of one answer
	oddRun    = 1.0 / 24 // of an unbroken run of 0s, which a false 1 would cause
	oddSize   = 1.0 / 8  // of a term's size, which a false 0 would raise
)

// A descent walks from a positive counterexample x down to a term.
//
// It sorts the ones of x into three runs: vars[:dropped] are dropped, in that
// order, vars[dropped:open] are undecided, and the rest are needed. If answers
// are true, x stays true without the dropped ones, and turns false if it loses a
// needed one too.
type descent struct {
	*witness
	model  *model
	random *rand.Rand
	x      concepts.Point
	vars   []int
	position
	// suspects, unless 0, says that a needed variable is among that many
	// undecided ones, the first.
	suspects int
	backups  int // moves taken back
	trail    []move
	luck     float64 // the chance of the 0s since the last 1
}

type position struct{ dropped, open int }

// A move dropped some variables, on the strength of a 1.
type move struct {
	from position
	sure bool
}

func descend(ctx context.Context, w *witness, m *model, random *rand.Rand, x concepts.Point) (concepts.Term, error) {
	clear(w.said)
	clear(w.yeses)
	w.said[x] = concepts.True
	d := descent{witness: w, model: m, random: random, x: x, vars: x.Ones(), luck: 1}
	d.open = len(d.vars)
	d.shuffle(d.open)
	// Real targets reuse their variables, so those used least are the first to go.
	slices.SortStableFunc(d.vars, func(u, v int) int { return m.uses[u] - m.uses[v] })
	for d.dropped < d.open {
		if err := d.step(ctx); err != nil {
			return nil, err
		}
		if err := d.review(ctx); err != nil {
			return nil, err
		}
	}
	if w.lies > 0 && m.share(len(d.vars)-d.dropped) < oddSize*w.suspicion() {
		if err := d.retest(ctx); err != nil {
			return nil, err
		}
	}
	return concepts.Above(d.without(0)), nil
}

// without returns the present point less the next size variables.
func (d *descent) without(size int) concepts.Point { return d.x.Flip(d.vars[:d.dropped+size]...) }

// shuffle reorders the next size variables.
func (d *descent) shuffle(size int) {
	next := d.vars[d.dropped:][:size]
	d.random.Shuffle(size, func(i, j int) { next[i], next[j] = next[j], next[i] })
}

// dummies lists the variables that twins may set when vars[from:to] is the group
// in question, those least likely to matter first: the dropped ones, latest
// first, then the zeros of x, and in the end all but one of the group itself.
func (d *descent) dummies(from, to int) []int {
	dropped := slices.Clone(d.vars[:from])
	slices.Reverse(dropped)
	return slices.Concat(dropped, zeros(d.x), d.vars[from:to-1])
}

// step tests one group, and drops it or narrows the suspects to it.
func (d *descent) step(ctx context.Context) error {
	size, chance := d.model.split(d.dropped, d.open-d.dropped, len(d.vars)-d.open, d.suspects)
	spare, sure, err := d.test(ctx, size, chance)
	if err != nil {
		return err
	}
	if spare {
		d.trail, d.luck = append(d.trail, move{d.position, sure}), 1
		d.dropped, d.suspects = d.dropped+size, max(0, d.suspects-size)
	} else {
		d.suspects, d.luck = size, d.luck*(1-chance)
	}
	if d.suspects == 1 {
		if d.open == len(d.vars) {
			d.model.noteFirst(d.dropped, d.open-d.dropped)
		}
		needed := d.vars[d.dropped]
		copy(d.vars[d.dropped:], d.vars[d.dropped+1:d.open])
		d.open, d.suspects = d.open-1, 0
		d.vars[d.open] = needed
	}
	return nil
}

// test reports whether the point stays true without the next size variables, as
// it will with the given chance, and whether a yes is sure. For a missing answer
// it tries other groups of that size, then twins, and at last takes a 1 on trust.
func (d *descent) test(ctx context.Context, size int, chance float64) (spare, sure bool, err error) {
	p := d.without(size)
	a, err := d.ask(ctx, p)
	for tries := 0; a == concepts.Unanswered && tries < patience; tries++ {
		if d.suspects > 0 {
			d.shuffle(d.suspects)
		} else {
			d.shuffle(d.open - d.dropped)
		}
		if p = d.without(size); d.said[p] == concepts.Unanswered {
			break
		}
		a, err = d.ask(ctx, p)
	}
	if a == concepts.False {
		chance = 1 - chance
	}
	switch {
	case err != nil:
		return false, false, err
	case a == concepts.Unanswered:
		a, err = d.standIn(ctx, p, d.dummies(d.dropped, d.dropped+size))
	case d.lies == 0:
		return a == concepts.True, true, nil
	case a == concepts.False && d.stale(p), chance < oddAnswer*d.suspicion():
		a, err = d.confirm(ctx, p, a, d.dummies(d.dropped, d.dropped+size))
	}
	return a != concepts.False, false, err
}

// standIn returns the twins' answer for p. One 0 decides. Where the teacher does
// not lie, a move that was taken back shows that dummies complete other terms
// here, so each makes it take one 1 more.
func (d *descent) standIn(ctx context.Context, p concepts.Point, dummies []int) (a concepts.Answer, err error) {
	yeses := 1
	if d.lies == 0 {
		yeses += d.backups
	}
	for range yeses {
		if a, err = d.twin(ctx, p, dummies); a != concepts.True {
			break
		}
	}
	return a, err
}

// review backs up, after too many 0s, to the last point that has a true twin.
// Each step back uses up a twin, so the descent ends whatever the answers.
func (d *descent) review(ctx context.Context) error {
	odd := oddRun
	if d.lies > 0 {
		odd *= d.suspicion()
	}
	if d.luck >= odd {
		return nil
	}
	for d.luck = 1; len(d.trail) > 0 && !d.trail[len(d.trail)-1].sure; {
		from, p := d.trail[len(d.trail)-1].from, d.without(0)
		if a, err := d.standIn(ctx, p, d.dummies(from.dropped, d.dropped)); a != concepts.False {
			return err
		}
		d.said[p] = concepts.False
		d.backups++
		d.position, d.suspects, d.trail = from, 0, d.trail[:len(d.trail)-1]
		d.shuffle(d.open - d.dropped)
	}
	return nil
}

// retest gives each variable of the finished term a second chance to be dropped.
func (d *descent) retest(ctx context.Context) error {
	for i := d.dropped; i < len(d.vars); i++ {
		d.vars[d.dropped], d.vars[i] = d.vars[i], d.vars[d.dropped]
		a, err := d.confirm(ctx, d.without(1), concepts.False, d.dummies(d.dropped, d.dropped+1))
		if err != nil {
			return err
		}
		if a == concepts.True {
			d.dropped++
		}
	}
	return nil
}

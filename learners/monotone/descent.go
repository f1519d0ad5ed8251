package monotone

import (
	"context"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A search stops when the chance that it is wrong, on either side, is below a doubt.
const (
	// finalDoubt is for the verdict on a variable. A wrong one costs about two descents
	// of 20 queries, so one query more pays for itself down to 1 in 40.
	finalDoubt = 1.0 / 40
	// passingDoubt is for a step on the way, which the next steps check for nothing.
	passingDoubt = 0.2
	// noDoubt is for an honest teacher. It only allows for rounding.
	noDoubt = 1e-9
)

// A descent walks from a positive counterexample down to a term. It searches a
// [chain] for the first needed variable, keeps it, and searches on.
//
// Say the order is a b c d, the term is c alone, and one answer in ten is a lie:
//
//	dropped  answer  chance of a    b    c    d
//	                         .25  .25  .25  .25
//	a b      0, a lie        .45  .45  .05  .05
//	a        1               .08  .75  .08  .08
//	a b      1, at a twin    .04  .32  .32  .32
type descent struct {
	*lesson
	n     int // the counterexample's ones
	asked map[concepts.Point]bool
	heard []observation
}

func (l *lesson) descend(ctx context.Context, x concepts.Point) (concepts.Term, error) {
	vars := x.Ones()
	d := &descent{lesson: l, n: len(vars), asked: map[concepts.Point]bool{x: true}}
	d.shuffle(vars)
	// Real targets reuse their variables, so those used least are the first to go.
	slices.SortStableFunc(vars, func(u, v int) int { return l.prior.uses[u] - l.prior.uses[v] })
	c := newChain(x, vars, l.prior.next(d.n, 0, d.n))
	if err := d.walk(ctx, c); err != nil {
		return nil, err
	}
	if first := slices.Index(c.kept, true); first >= 0 {
		l.prior.noteFirst(first, d.n)
	}
	return d.prune(ctx, c.at(d.n))
}

// walk keeps variables until no other is needed. It ends whatever the answers: each
// step makes the kept ones a larger binary number.
func (d *descent) walk(ctx context.Context, c *chain) error {
	doubt := passingDoubt
	if d.noise.honest {
		doubt = noDoubt
	}
	for {
		end := c.at(d.n)
		if d.refuted.Eval(end) {
			c.chances[d.n] = 0
		}
		i, err := d.search(ctx, c, doubt)
		switch {
		case err != nil:
			return err
		case i < d.n:
			c.keep(i, func(kept int) []float64 { return d.prior.next(d.n, kept, d.n-i-1) })
		case d.asked[end]:
			return nil
		default: // one query at the end checks all steps together
			if _, err := d.test(ctx, c, d.n); err != nil {
				return err
			}
		}
	}
}

// prune returns the term at p, less the variables that only lies spoke for. For each
// it searches a chain of that one variable, which is Wald's sequential probability
// ratio test. The test starts from all that has been heard.
func (d *descent) prune(ctx context.Context, p concepts.Point) (concepts.Term, error) {
	for _, v := range p.Ones() {
		if d.noise.honest || d.refuted.Eval(p.Flip(v)) {
			continue
		}
		rest := concepts.Above(p.Flip(v))
		in, out := len(rest), d.n-len(rest)
		// The prior may accuse a variable, but not vouch for it, or wrong sizes would confirm themselves.
		logOdds := min(0, d.prior.logChance(in+1, out-1, 0)-d.prior.logChance(in, out, 0))
		for _, o := range d.heard {
			if !o.point.Bit(v) && rest.Eval(o.point) {
				ifFalse, ifTrue := d.noise.likelihoods(o)
				logOdds += math.Log(ifFalse / ifTrue)
			}
		}
		needless := 1 / (1 + math.Exp(logOdds))
		i, err := d.search(ctx, newChain(p, []int{v}, []float64{1 - needless, needless}), finalDoubt)
		if err != nil {
			return nil, err
		}
		if i == 1 {
			p = p.Flip(v)
		}
	}
	return concepts.Above(p), nil
}

// search tests at the median until little doubt is left, or nothing to ask. It
// returns the likeliest place of the first needed variable.
func (d *descent) search(ctx context.Context, c *chain, doubt float64) (int, error) {
	spent := make([]bool, len(c.chances))
	for cut := c.median(doubt, spent); cut > 0; cut = c.median(doubt, spent) {
		asked, err := d.test(ctx, c, cut)
		if err != nil {
			return 0, err
		}
		spent[cut] = !asked
	}
	return likeliest(c.chances), ctx.Err()
}

// test asks the point at a cut or, if that has been asked, a twin of it, and takes in
// the answer. It reports whether there was anything new to ask.
func (d *descent) test(ctx context.Context, c *chain, cut int) (bool, error) {
	o := observation{point: c.at(cut)}
	if d.asked[o.point] {
		o = d.twin(o.point, c.vars[likeliest(c.chances[:cut])])
	}
	if d.asked[o.point] {
		return false, nil
	}
	d.asked[o.point] = true
	a := concepts.False
	if !d.refuted.Eval(o.point) {
		answers, err := d.oracle.Ask(ctx, o.point)
		if err != nil {
			return false, err
		}
		a = d.noise.filter(o.point, answers[0])
	}
	if a == concepts.Unanswered {
		d.shuffle(c.alike(cut)) // the same cut then drops another group
		return true, nil
	}
	o.one = a == concepts.True
	d.heard = append(d.heard, o)
	ifFalse, ifTrue := d.noise.likelihoods(o)
	c.update(cut, ifFalse, ifTrue)
	return true, nil
}

// twin sets dummies in p until it is a point that has not been asked, if it can. A
// point that sets the suspect, or that the hypothesis covers, would say nothing.
func (d *descent) twin(p concepts.Point, suspect int) observation {
	dummies := 0
	for _, v := range d.random.Perm(len(p)) {
		if p.Bit(v) || v == suspect || d.h.Eval(p.Flip(v)) {
			continue
		}
		p, dummies = p.Flip(v), dummies+1
		if !d.asked[p] {
			break
		}
	}
	return observation{point: p, dummies: dummies}
}

func (d *descent) shuffle(vars []int) {
	d.random.Shuffle(len(vars), func(i, j int) { vars[i], vars[j] = vars[j], vars[i] })
}

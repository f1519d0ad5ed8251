package equiv

import (
	"errors"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/concepts/internal/sat"
)

// easyCheckpoints is how long the SAT solver may search while a diagram could still be
// built in its place. That is a few hundredths of the time that the build may take.
const easyCheckpoints = 8

// postpone tries to answer the question of [prover.seek] without the target's diagram.
// If it reports false, o has its table or is unfit, or the search has ended.
//
// A long list of terms often has no small diagram. Finding that out takes a second, in which
// the SAT solver answers hundreds of easy questions. But it may never finish a hard one, which
// a diagram settles at once. So this is ski rental. Each question earns as many steps of building
// as it is large, and a build that runs out of them is not tried again before it can have twice
// as many. With questions of size 10,000, builds of 10,000, 20,000 and 40,000 steps are tried at
// the first, third and seventh. A hard question gets all steps at once.
func (p *prover) postpone(o *ordered, value bool, demand cube) (point concepts.Point, found, ok bool) {
	p.earned += p.size()
	if list, _ := termsOf(p.target.Concept); list == nil {
		p.build(o, dd.MaxSteps) // few questions about a circuit are easy
	} else if p.earned >= 2*p.wasted {
		p.build(o, p.earned)
	}
	if o.table != nil || o.unfit || p.err != nil {
		return "", false, false
	}
	p.checkpoints = easyCheckpoints
	point, found = p.dissect(value, demand)
	p.checkpoints = sat.Unlimited
	if !errors.Is(p.err, sat.ErrUnsettled) {
		return point, found, true
	}
	p.err = nil
	p.build(o, dd.MaxSteps)
	return "", false, false
}

// build gives o its table, if that takes at most so many steps.
func (p *prover) build(o *ordered, steps int) {
	built := ordered{order: o.order, table: dd.NewFunctions(o.order)}
	built.table.Limit(steps)
	switch err := built.build(p.ctx, p.target.Concept, p.scope.within); {
	case err == nil:
		built.table.Limit(dd.MaxSteps)
		*o = built
	case errors.Is(err, dd.ErrTooLarge):
		o.unfit = steps >= dd.MaxSteps
		p.earned, p.wasted = 0, min(steps, dd.MaxSteps)
	default:
		p.err = err
	}
}

package equiv

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
)

// keptOrders is for how many orders of the variables a prover keeps the target's
// diagram. A learner that looks for a better order switches between two.
const keptOrders = 2

// An ordered holds the target as a diagram in the order of a hypothesis that is one.
// Where the two differ is then a walk through pairs of their nodes.
type ordered struct {
	order []int
	// table is nil until the target's diagram has been built, and for good if the order
	// is unfit: if that diagram, or a walk, has proved too large.
	table *dd.Functions
	unfit bool
	// goals has, by value, the points that count and at which the target has it.
	goals   [2]dd.Ref
	ignored int // how many of the scope's ignored points they leave out
	walks   [2]pairing
}

// ordered returns what is kept for the order of h.
func (p *prover) ordered(h *concepts.Diagram) *ordered {
	i := slices.IndexFunc(p.orders, func(o *ordered) bool { return slices.Equal(o.order, h.Order()) })
	if i < 0 {
		i, p.orders = 0, slices.Insert(p.orders[:min(len(p.orders), keptOrders-1)], 0, &ordered{order: h.Order()})
	}
	p.orders[0], p.orders[i] = p.orders[i], p.orders[0]
	return p.orders[0]
}

// giveUp leaves an order to the SAT solver if err says that it is too much work.
// Any other error ends the search.
func (p *prover) giveUp(o *ordered, err error) {
	if errors.Is(err, dd.ErrTooLarge) {
		*o = ordered{order: o.order, unfit: true}
	} else {
		p.err = err
	}
}

func (o *ordered) build(ctx context.Context, target, within concepts.Concept) error {
	defer o.table.Forget()
	f, err := o.table.Restrict(ctx, concepts.High, target)
	if err != nil {
		return err
	}
	o.goals = [2]dd.Ref{f.Not(), f}
	return o.restrict(ctx, cmp.Or[concepts.Concept](within, concepts.Const(true)))
}

func (o *ordered) ignore(ctx context.Context, p concepts.Point) error {
	err := o.restrict(ctx, concepts.Excluding(concepts.NewDNF(concepts.Only(p))))
	if err == nil {
		o.ignored++
	}
	return err
}

func (o *ordered) restrict(ctx context.Context, c concepts.Concept) error {
	for i, goal := range o.goals {
		narrowed, err := o.table.Restrict(ctx, goal, c)
		if err != nil {
			return err
		}
		o.goals[i] = narrowed
	}
	return nil
}

// walk is [prover.seek] for a hypothesis that is a diagram. It reports false if the
// target does not fit its order.
func (p *prover) walk(h *concepts.Diagram, value bool, demand cube) (point concepts.Point, found, ok bool) {
	o := p.ordered(h)
	if o.table == nil && !o.unfit {
		if point, found, ok := p.postpone(o, value, demand); ok {
			return point, found, true
		}
	}
	for o.table != nil && o.ignored < len(p.scope.ignore) && p.err == nil {
		p.giveUp(o, o.ignore(p.ctx, p.scope.ignore[o.ignored]))
	}
	if o.table == nil || p.err != nil {
		return "", false, p.err != nil
	}
	if demand == nil {
		demand = p.path
	}
	w := &o.walks[index(value)]
	point, found, err := w.find(p.ctx, o.table, h, value, o.goals[index(value)], demand, p.hint)
	p.giveUp(o, err)
	return point, found, o.table != nil
}

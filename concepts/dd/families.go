package dd

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// The two terminals, as sets of terms.
const (
	noTerm    = concepts.Low
	emptyTerm = concepts.High
)

// families is a table of sets of terms. A node has the terms of low, and those of
// high with the literal of its level. That is the variable at half the level in
// some order, negated if the level is odd.
type families struct{ table }

func (t *families) node(level int32, without, with Ref) Ref {
	if with == noTerm {
		return without
	}
	return t.intern(node{level, without, with})
}

// split returns the terms of f that lack the literal of a level, and the rest of
// those that have it.
func (t *families) split(f Ref, level int32) (without, with Ref) {
	if n := t.nodes[f.Gate()]; n.level == level {
		return n.low, n.high
	}
	return f, noTerm
}

// apply combines two sets of minimal terms into a third (Rauzy 1993).
func (t *families) apply(op operator, a, b Ref) Ref {
	if op != prune {
		a, b = min(a, b), max(a, b)
	}
	switch {
	case t.err != nil, op == prune && (a == noTerm || a == b || b == emptyTerm):
		return noTerm
	case op == prune && (b == noTerm || a == emptyTerm), a == b, op == and && a == noTerm, op == or && a == emptyTerm:
		return a
	case a <= emptyTerm:
		return b
	}
	if f, ok := t.recall(operation{op, a, b}); ok {
		return f
	}
	level := min(t.Level(a), t.Level(b))
	a0, a1 := t.split(a, level)
	b0, b1 := t.split(b, level)
	without, with := t.apply(op, a0, b0), noTerm
	switch op {
	case or:
		with = t.apply(prune, t.apply(or, a1, b1), without)
	case and:
		with = t.apply(prune, t.apply(and, t.apply(or, a0, a1), t.apply(or, b0, b1)), without)
	case prune:
		with = t.apply(prune, t.apply(prune, a1, b1), b0)
	}
	return t.remember(operation{op, a, b}, t.node(level, without, with))
}

// ErrNegation says that a concept is not known to be monotone.
var ErrNegation = errors.New("the function is not monotone as it is written")

// MinimalTerms returns the minimal terms of c: for a fault tree, its minimal cut
// sets. A diagram has to be a monotone function. Any other form has to be without
// negation as a circuit.
func MinimalTerms(ctx context.Context, c concepts.Concept) (*Terms, error) {
	if d, ok := c.(*concepts.Diagram); ok {
		if err := checkMonotone(ctx, d); err != nil {
			return nil, err
		}
		return MinimalPoints(ctx, d)
	}
	circuit := concepts.Lower(c)
	if !concepts.Monotone(circuit) {
		return nil, ErrNegation
	}
	t, order := families{newTable(ctx)}, NewFunctions(depthFirst(circuit))
	done := map[concepts.Wire]Ref{concepts.Low: noTerm, concepts.High: emptyTerm}
	var of func(w concepts.Wire) Ref
	of = func(w concepts.Wire) Ref {
		f, ok := done[w]
		switch g := circuit.Gates()[w.Gate()]; {
		case ok || t.err != nil:
		case g.Op == concepts.OpVar:
			f = t.node(2*order.level(int(g.Var)), noTerm, emptyTerm)
		case w.Negated():
			f = t.apply(or, of(g.A.Not()), of(g.B.Not()))
		default:
			f = t.apply(and, of(g.A), of(g.B))
		}
		done[w] = f
		return f
	}
	return t.terms(of(circuit.Output()), order.order)
}

// ListMinimalTerms lists the [MinimalTerms] of c. It reports false if those cannot be
// had, or if with their literals they are more than limit.
func ListMinimalTerms(ctx context.Context, c concepts.Concept, limit int) ([]concepts.Term, bool, error) {
	terms, err := MinimalTerms(ctx, c)
	if err != nil || !terms.Within(limit) {
		return nil, false, ctx.Err()
	}
	return slices.Collect(terms.All()), true, nil
}

// checkMonotone uses that a function is monotone just if each node's low successor
// implies its high one.
func checkMonotone(ctx context.Context, d *concepts.Diagram) error {
	t := NewFunctions(d.Order())
	t.ctx = ctx
	concepts.Fold(d, concepts.Low, concepts.High, func(id int32, low, high Ref) Ref {
		if t.and(low, high.Not()) != concepts.Low {
			t.err = cmp.Or(t.err, ErrNegation)
		}
		return t.node(d.Level(id), low, high)
	})
	return t.err
}

// Circuit returns d as a circuit. That has no negation if d can be shown to be monotone.
func Circuit(ctx context.Context, d *concepts.Diagram) *concepts.Circuit {
	if checkMonotone(ctx, d) != nil {
		return concepts.Lower(d)
	}
	var b concepts.Builder
	return b.Circuit(concepts.Fold(d, concepts.Low, concepts.High, func(id int32, low, high concepts.Wire) concepts.Wire {
		return b.Or(low, b.And(b.Var(int(d.Node(id).Var)), high))
	}))
}

// MinimalPoints returns the true points of d that have no true point below them, each
// as the term of its ones. Those of a node are those of its low successor, and with its
// variable those of the high one that include none of them.
func MinimalPoints(ctx context.Context, d *concepts.Diagram) (*Terms, error) {
	t := families{newTable(ctx)}
	root := concepts.Fold(d, noTerm, emptyTerm, func(id int32, low, high Ref) Ref {
		return t.node(2*d.Level(id), low, t.apply(prune, high, low))
	})
	return t.terms(root, d.Order())
}

// Cover returns prime implicants that make up c, none of which can be left out.
//
// This is the algorithm of Minato and Morreale. It covers some function between
// a lower and an upper one in three parts: what only terms with ¬x can cover, what
// only terms with x can, and with neither literal the rest.
func Cover(ctx context.Context, c concepts.Concept) (*Terms, error) {
	fs, f, err := build(ctx, c)
	if err != nil {
		return nil, err
	}
	type cover struct{ function, terms Ref }
	t, done := families{newTable(ctx)}, map[[2]Ref]cover{}
	var between func(lower, upper Ref) cover
	between = func(lower, upper Ref) cover {
		if lower == concepts.Low || fs.err != nil {
			return cover{concepts.Low, noTerm}
		} else if upper == concepts.High {
			return cover{concepts.High, emptyTerm}
		} else if k, ok := done[[2]Ref{lower, upper}]; ok {
			return k
		}
		level := min(fs.Level(lower), fs.Level(upper))
		l0, l1 := fs.Split(lower, level)
		u0, u1 := fs.Split(upper, level)
		zero, one := between(fs.and(l0, u1.Not()), u0), between(fs.and(l1, u0.Not()), u1)
		rest := between(fs.or(fs.and(l0, zero.function.Not()), fs.and(l1, one.function.Not())), fs.and(u0, u1))
		k := cover{
			fs.node(level, fs.or(zero.function, rest.function), fs.or(one.function, rest.function)),
			t.node(2*level, t.node(2*level+1, rest.terms, zero.terms), one.terms),
		}
		done[[2]Ref{lower, upper}] = k
		return k
	}
	root := between(f, f)
	t.err = fs.err
	return t.terms(root.terms, fs.order)
}

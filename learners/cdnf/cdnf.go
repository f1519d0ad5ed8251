// Package cdnf learns any Boolean function through its monotone extensions.
package cdnf

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner is the CDNF algorithm of Bshouty, "Exact Learning Boolean Functions
// via the Monotone Theory" (1995).
var Learner = learners.Learner{
	Name:        "cdnf",
	Summary:     "any Boolean function, at a cost polynomial in its DNF and CNF sizes (Bshouty 1995)",
	Classes:     []concepts.Class{concepts.ClassBoolean},
	Membership:  true,
	Equivalence: true,
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		n, s := rules.Domain.(concepts.Assignments).N(), rules.Size
		return concepts.Cost{Membership: s * s * n * n, Equivalence: s*s + s + 1}, rules.Class == concepts.ClassTree && s > 0
	},
	Learn: learn,
}

type learner struct {
	oracle    learners.Oracle
	labels    map[concepts.Point]bool
	positives []concepts.Point
	basis     []concepts.Point
	parts     []concepts.Concept
}

func learn(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
	l := learner{oracle: o, labels: map[concepts.Point]bool{}}
	for {
		h := concepts.NewAnd(slices.Clone(l.parts)...)
		x, equal, err := o.Guess(ctx, h)
		if err != nil {
			return nil, err
		}
		if equal {
			return h, nil
		}
		positive := !h.Eval(x)
		if label, ok := l.labels[x]; ok && label != positive {
			return nil, learners.ErrStuck
		}
		l.labels[x] = positive
		if positive {
			l.positives = append(l.positives, x)
			for i := range l.basis {
				if err := l.cover(ctx, i, x); err != nil {
					return nil, err
				}
			}
			continue
		}
		l.basis, l.parts = append(l.basis, x), append(l.parts, concepts.NewDNF())
		for _, p := range l.positives {
			if err := l.cover(ctx, len(l.basis)-1, p); err != nil {
				return nil, err
			}
		}
	}
}

func (l *learner) cover(ctx context.Context, i int, x concepts.Point) error {
	if l.parts[i].Eval(x) {
		return nil
	}
	a := l.basis[i]
	for moved := true; moved; {
		moved = false
		for v := range len(x) {
			if x[v] == a[v] {
				continue
			}
			y := x.Flip(v)
			label, ok := l.labels[y]
			if !ok {
				var err error
				if label, err = learners.Label(ctx, l.oracle, y); err != nil {
					return err
				}
				l.labels[y] = label
			}
			if label {
				x, moved = y, true
			}
		}
	}
	var t concepts.Term
	for v := range len(x) {
		if x[v] != a[v] {
			t = append(t, concepts.Lit(v, x.Bit(v)))
		}
	}
	l.parts[i] = l.parts[i].(*concepts.DNF).With(t)
	return ctx.Err()
}

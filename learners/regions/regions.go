// Package regions learns the region in which a limited teacher answers. These
// are the algorithms B of Corollaries 12 to 14 in Bisht, Bshouty and Khoury,
// "Learning with Errors in Answers to Membership Queries".
//
// The paper only cites the learners for F_k and M_k. Ours grow a decision tree
// that tests, in each cube, only a variable that matters there. Such a variable
// occurs in one of the k terms or clauses, and one of its values settles that
// one. So there are at most C(n,0) + … + C(n,k) leaves.
package regions

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/learners"
)

// A Class is a family of regions and a way to learn them.
type Class struct {
	Name string
	// Covers says which kinds of limited teacher keep to such a region.
	Covers learners.Faults
	// Underestimates says that a hypothesis may miss a part of the region, which
	// only the teacher's equivalence queries can show.
	Underestimates bool
	// Learn learns the function that is true in the region. Its hypotheses are
	// disjoint DNFs: no point satisfies two terms.
	Learn learners.Func
}

// Points returns the regions that lack at most k points, or any number if k is 0.
// Its learner asks no membership query. It guesses the region that lacks just
// the counterexamples so far, in at most nk terms (Lemma 5).
func Points(k int) Class {
	learn := func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
		root := cells.Leaf(whole(rules))
		g := concepts.NewDNF(concepts.Term{})
		for found := 0; ; found++ {
			x, equal, err := o.Guess(ctx, g)
			switch {
			case equal || err != nil:
				return g, err
			case !g.Eval(x) || found == k && k > 0:
				return nil, learners.ErrStuck
			}
			leaf := root.Locate(x)
			single := leaf.Isolate(x)
			g = g.Without(term(leaf)).With(terms(leaf.Leaves())...).Without(term(single))
		}
	}
	return Class{Name: name("points", k), Covers: learners.Omissions, Learn: learn}
}

// F returns F_k: any function of k terms and clauses. With k = 0 it is every
// region, at a cost that follows the least k that fits. For s leaves its learner
// asks at most s equivalence and 1 + s⌈log₂ n⌉ membership queries.
//
// Each leaf keeps a witness, a point whose label it takes. A counterexample in
// the leaf has the other label, so between the two lie neighbours that differ.
func F(k int) Class {
	learn := func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
		all := whole(rules)
		root := cells.Leaf(all)
		witness := map[*cells.Node]concepts.Point{root: all.Corner(true)}
		g := concepts.NewDNF()
		if inside, err := learners.Label(ctx, o, witness[root]); err != nil {
			return nil, err
		} else if inside {
			g = g.With(all.Term())
		}
		for {
			x, equal, err := o.Guess(ctx, g)
			if equal || err != nil {
				return g, err
			}
			for label := !g.Eval(x); g.Eval(x) != label; {
				leaf := root.Locate(x)
				if x == witness[leaf] || k > 0 && float64(len(witness)) >= Leaves(len(all), k) {
					return nil, learners.ErrStuck
				}
				y, v, err := bisect(ctx, o, x, label, witness[leaf])
				if err != nil {
					return nil, err
				}
				leaf.Divide(leaf.Cell().(cells.Cube).SplitOn(v))
				like, unlike := leaf.Locate(y), leaf.Locate(y.Flip(v))
				delete(witness, leaf)
				witness[like], witness[unlike] = y, y.Flip(v)
				if label {
					g = g.With(term(like))
				} else {
					g = g.Without(term(leaf)).With(term(unlike))
				}
			}
		}
	}
	return Class{Name: name("F", k), Covers: learners.Region | learners.Omissions, Underestimates: true, Learn: learn}
}

// bisect walks from x, which has the label, towards w, which has not. It returns
// a point with the label, and a variable whose flip takes the label away.
func bisect(ctx context.Context, o learners.Oracle, x concepts.Point, label bool, w concepts.Point) (concepts.Point, int, error) {
	var apart []int
	for v := range len(x) {
		if x[v] != w[v] {
			apart = append(apart, v)
		}
	}
	for len(apart) > 1 {
		half := len(apart) / 2
		middle := x.Flip(apart[:half]...)
		l, err := learners.Label(ctx, o, middle)
		if err != nil {
			return "", 0, err
		}
		if l == label {
			x, apart = middle, apart[half:]
		} else {
			apart = apart[:half]
		}
	}
	return x, apart[0], nil
}

// M returns M_k: any function of k monotone terms. Its learner asks membership
// queries alone, and at most [Leaves] of them in each node of the tree.
//
// Where z variables have been fixed to 0, at most k−z terms can still be true,
// and one more 0 in each makes any choice of them false. So the cube is constant
// just if its points with up to k−z more zeros all agree with its top point.
func M(k int) Class {
	learn := func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
		terms, err := grow(ctx, o, whole(rules), k)
		return concepts.NewDNF(terms...), err
	}
	return Class{Name: name("M", k), Covers: learners.Region, Learn: learn}
}

// grow returns the true leaves of a tree for the cube c, in which k terms are live.
func grow(ctx context.Context, o learners.Oracle, c cells.Cube, k int) ([]concepts.Term, error) {
	top := c.Corner(true)
	label, err := learners.Label(ctx, o, top)
	if err != nil {
		return nil, err
	}
	free := slices.DeleteFunc(top.Ones(), func(v int) bool { return !c.Free(v) })
	for zeros := 1; zeros <= min(k, len(free)); zeros++ {
		v, err := dissent(ctx, o, top, label, free, zeros)
		if err != nil {
			return nil, err
		}
		if v < 0 {
			continue
		}
		// No fewer zeros disagree, so each of these matters.
		low, err := grow(ctx, o, c.Fix(v, false), k-1)
		if err != nil {
			return nil, err
		}
		high, err := grow(ctx, o, c.Fix(v, true), k)
		return append(low, high...), err
	}
	if label {
		return []concepts.Term{c.Term()}, nil
	}
	return nil, nil
}

// dissent looks for so many free variables that p loses its label when they are
// flipped. It returns one of them, or -1. Choices that differ only in their last
// variable share a batch.
func dissent(ctx context.Context, o learners.Oracle, p concepts.Point, label bool, free []int, zeros int) (int, error) {
	if zeros > 1 {
		for i, v := range free {
			if found, err := dissent(ctx, o, p.Flip(v), label, free[i+1:], zeros-1); found >= 0 || err != nil {
				return found, err
			}
		}
		return -1, nil
	}
	points := make([]concepts.Point, len(free))
	for i, v := range free {
		points[i] = p.Flip(v)
	}
	labels, err := learners.Labels(ctx, o, points...)
	if i := slices.Index(labels, !label); i >= 0 {
		return free[i], nil
	}
	return -1, err
}

// Leaves returns C(n,0) + … + C(n,k), which bounds the leaves of the trees that
// the learners of [F] and [M] grow, and so the terms of their hypotheses.
func Leaves(n, k int) float64 {
	sum, choose := 1.0, 1.0
	for j := 1; j <= min(k, n); j++ {
		choose = math.Round(choose * float64(n-j+1) / float64(j))
		sum += choose
	}
	return sum
}

func name(class string, k int) string {
	if k == 0 {
		return "class=" + class
	}
	return fmt.Sprintf("class=%s,k=%d", class, k)
}

func whole(rules concepts.Rules) cells.Cube {
	return cells.CubeOf(rules.Domain.(concepts.Assignments).N(), nil)
}

func term(leaf *cells.Node) concepts.Term { return leaf.Cell().(cells.Cube).Term() }

func terms(leaves []*cells.Node) []concepts.Term {
	all := make([]concepts.Term, len(leaves))
	for i, leaf := range leaves {
		all[i] = term(leaf)
	}
	return all
}

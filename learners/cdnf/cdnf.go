// Package cdnf learns any Boolean function through its monotone extensions.
//
// Fix a point a, and call y above x if y differs from a wherever x does. The
// extension Mₐ(f) is true at and above the true points of f. It has a DNF no
// longer than that of f, and is learned as a monotone function is, by walking
// from true points towards a. If each clause of some CNF for f is false at one of
// the points a₁…aₜ, a basis, then f is the conjunction of their extensions.
package cdnf

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner is the CDNF algorithm of Bshouty, "Exact Learning Boolean Functions
// via the Monotone Theory" (1995). Its hypothesis has one part for each point of
// the basis so far, and each part implies its extension.
//
// So a negative counterexample lies in all the extensions, breaks a clause that no
// earlier one did, and joins the basis. A positive one adds a term to each part
// that lacks it. If the target has a DNF of d terms and a CNF of c clauses, there
// are at most cd+c+1 equivalence queries, and cd walks of at most n²+2n membership
// queries. A decision tree has no more terms and clauses together than leaves.
//
// Two departures save queries. A new part is made to cover the earlier positive
// counterexamples, which the teacher would otherwise return again. And a walk
// starts with a leap over the variables that no walk from its point has needed, those
// that other walks needed least first.
//
// A lie makes the target look like one with an exception, until a counterexample
// or two neighbours overrule it. Under lies the cost has no proved bound.
var Learner = learners.Learner{
	Name:        "cdnf",
	Summary:     "any Boolean function; cheap if it has both a short DNF and a short CNF (Bshouty 1995)",
	Classes:     []concepts.Class{concepts.ClassBoolean},
	Membership:  true,
	Equivalence: true,
	Proper:      true,
	Tolerates:   learners.Lies,
	Unbounded:   learners.Lies,
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		n, leaves := rules.Domain.(concepts.Assignments).N(), rules.Size
		walks := leaves * leaves / 4
		return concepts.Cost{Membership: walks * n * (n + 2), Equivalence: walks + leaves + 1}, rules.Class == concepts.ClassTree && leaves > 0
	},
	Learn: learn,
}

type learner struct {
	oracle    *learners.Cache
	positives []positive
	basis     []concepts.Point
	parts     []concepts.Concept // a *concepts.DNF for each point of the basis
	uses      []int              // for each variable, how many positives needed it
	doubts    *doubts            // nil unless the teacher may lie
}

// A positive is a true counterexample, and for each variable whether some walk
// from it could not flip that.
type positive struct {
	point  concepts.Point
	needed []bool
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	l := learner{oracle: learners.NewCache(o), uses: make([]int, rules.Domain.(concepts.Assignments).N())}
	if learners.FaultsOf(rules)&learners.Lies != 0 {
		l.doubts = &doubts{map[concepts.Point]bool{}, map[concepts.Point]int{}}
	}
	for {
		h := concepts.NewAnd(slices.Clone(l.parts)...)
		x, equal, err := o.Guess(ctx, h)
		if err != nil {
			return nil, err
		} else if equal {
			return h, nil
		}
		if err := l.refine(ctx, x, !h.Eval(x)); err != nil {
			return nil, err
		}
	}
}

// refine takes in a counterexample, so that every part covers every positive one.
func (l *learner) refine(ctx context.Context, x concepts.Point, label bool) error {
	if err := l.record(x, label); err != nil {
		return err
	}
	if label {
		l.positives = append(l.positives, positive{x, make([]bool, len(x))})
		return l.cover(ctx, 0, len(l.positives)-1)
	}
	if l.doubts != nil {
		if explained, err := l.explain(ctx, x); err != nil {
			return err
		} else if explained { // any part may have lost a term
			return l.cover(ctx, 0, 0)
		}
	}
	l.basis, l.parts = append(l.basis, x), append(l.parts, concepts.NewDNF())
	return l.cover(ctx, len(l.parts)-1, 0)
}

// cover makes the parts from the given one on cover the positives from the given one on.
func (l *learner) cover(ctx context.Context, firstPart, firstPositive int) error {
	for i := firstPart; i < len(l.parts); i++ {
		for _, p := range l.positives[firstPositive:] {
			if l.parts[i].Eval(p.point) {
				continue
			}
			t, err := l.walk(ctx, p, l.basis[i])
			if err != nil {
				return err
			}
			l.parts[i] = l.parts[i].(*concepts.DNF).With(t)
		}
	}
	return ctx.Err()
}

// walk moves from p towards a through true points, until no single flip will do.
// It returns the term that is true there and above. Every literal of that is in
// any term of the target that holds there, so one target term yields only one.
func (l *learner) walk(ctx context.Context, p positive, a concepts.Point) (concepts.Term, error) {
	idle := slices.DeleteFunc(differences(p.point, a), func(v int) bool { return p.needed[v] })
	x, err := l.leap(ctx, p.point, l.leastUsedFirst(idle))
	for start := concepts.Point(""); x != start && err == nil; {
		start = x
		x, err = l.sweep(ctx, x, a)
		if x == start && err == nil && l.doubts != nil {
			x, err = l.appeal(ctx, x, a)
		}
	}
	for _, v := range differences(x, a) {
		if !p.needed[v] {
			p.needed[v] = true
			l.uses[v]++
		}
	}
	return above(x, a), err
}

func (l *learner) leastUsedFirst(variables []int) []int {
	slices.SortStableFunc(variables, func(u, v int) int { return l.uses[u] - l.uses[v] })
	return variables
}

// sweep flips, one at a time, each variable that takes x nearer to a and keeps it true.
func (l *learner) sweep(ctx context.Context, x, a concepts.Point) (_ concepts.Point, err error) {
	for _, v := range differences(x, a) {
		x, err = l.leap(ctx, x, []int{v})
		if err != nil {
			break
		}
	}
	return x, err
}

// above returns the term that is true at x and above, as seen from a.
func above(x, a concepts.Point) (t concepts.Term) {
	for _, v := range differences(x, a) {
		t = append(t, concepts.Lit(v, x.Bit(v)))
	}
	return t
}

// leap flips all the variables in the true point x if it stays true, and otherwise
// as many as it can of each half.
func (l *learner) leap(ctx context.Context, x concepts.Point, variables []int) (concepts.Point, error) {
	y := x.Flip(variables...)
	switch label, err := learners.Label(ctx, l.oracle, y); {
	case label:
		return y, nil
	case err != nil || len(variables) == 1:
		return x, err
	}
	half := len(variables) / 2
	x, err := l.leap(ctx, x, variables[:half])
	if err != nil {
		return x, err
	}
	return l.leap(ctx, x, variables[half:])
}

// differences returns the variables on which two assignments differ.
func differences(x, a concepts.Point) []int {
	var variables []int
	for v := range len(x) {
		if x[v] != a[v] {
			variables = append(variables, v)
		}
	}
	return variables
}

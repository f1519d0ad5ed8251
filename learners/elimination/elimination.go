// Package elimination learns formulas of bounded width from equivalence
// queries alone.
package elimination

import (
	"context"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// MaxClauses bounds the first hypothesis, which lists every clause of the
// target's width. It admits 3-CNF on 59 variables and 2-CNF on 362.
const MaxClauses = 1 << 18

// Learner is Valiant's elimination (1984), as an exact learner (Angluin 1988).
// It starts from all C(n,k)·2ᵏ clauses of k literals, of which every shorter
// clause is a conjunction, and strikes out those that a counterexample breaks.
//
// No clause that the target implies is ever struck out, so each counterexample
// is positive and removes at least one other. A conjunction is the case k = 1,
// and a k-DNF is learned as its complement. If the rules give no width, k is n.
var Learner = learners.Learner{
	Name:    "elimination",
	Summary: "conjunctions, k-CNF and k-DNF, by equivalence queries alone (Valiant 1984)",
	Classes: []concepts.Class{concepts.ClassCNF, concepts.ClassDNF, concepts.ClassBoolean},
	Requires: func(rules concepts.Rules) error {
		return formOf(rules).check()
	},
	Equivalence: true,
	Proper:      true,
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		// The first counterexample strikes out a clause for each set of k variables.
		f := formOf(rules)
		return concepts.Cost{Equivalence: f.clauses() - f.clauses()>>f.k + 2}, f.check() == nil
	},
	Rank: func(rules concepts.Rules) learners.Rank {
		// With no bound on the width, it strikes out one point at a time.
		narrow := (rules.Class == concepts.ClassCNF || rules.Class == concepts.ClassDNF) && (rules.Width > 0 || rules.Size == 1)
		return learners.Dear.If(!narrow || rules.Price > dearEQ)
	},
	Learn: learn,
}

// dearEQ is the price of an EQ past which learners that also ask membership
// queries tend to cost less.
const dearEQ = 8

// A form is a way to write the target: as a k-CNF on n variables, or a k-DNF.
type form struct {
	n, k int
	dnf  bool
}

func formOf(rules concepts.Rules) form {
	n := rules.Domain.(concepts.Assignments).N()
	dnf := rules.Class == concepts.ClassDNF || rules.Class == concepts.ClassMonotone
	switch {
	case !dnf && rules.Class != concepts.ClassCNF:
	case rules.Size == 1 && (dnf || !rules.Proper): // one term is a 1-CNF, and one clause a 1-DNF
		return form{n, min(1, n), !dnf}
	case rules.Width > 0:
		return form{n, min(rules.Width, n), dnf}
	}
	return form{n: n, k: n}
}

// clauses returns C(n,k)·2ᵏ, or some number past [MaxClauses] if that is.
func (f form) clauses() int {
	count := 1
	for i := 1; i <= f.k && count <= MaxClauses; i++ {
		count = 2 * count * (f.n - f.k + i) / i
	}
	return count
}

func (f form) check() error {
	if f.clauses() > MaxClauses {
		return fmt.Errorf("the rules allow clauses of %d literals over %d variables, and there are more than %d of those", f.k, f.n, MaxClauses)
	}
	return nil
}

// terms appends every term of k literals that extends prefix by variables from v on.
func (f form) terms(all []concepts.Term, prefix concepts.Term, v int) []concepts.Term {
	if len(prefix) == f.k {
		return append(all, slices.Clone(prefix))
	}
	for ; f.n-v >= f.k-len(prefix); v++ {
		all = f.terms(all, append(prefix, concepts.Lit(v, false)), v+1)
		all = f.terms(all, append(prefix, concepts.Lit(v, true)), v+1)
	}
	return all
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	f := formOf(rules)
	if err := f.check(); err != nil {
		return nil, err
	}
	// A clause is kept as the term that it excludes.
	left := concepts.NewDNF(f.terms(nil, nil, 0)...)
	for {
		var h concepts.Concept = concepts.Excluding(left)
		if f.dnf {
			h = left
		}
		x, equal, err := o.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case !left.Eval(x):
			return nil, learners.ErrStuck
		}
		left = left.Without(slices.Collect(left.Satisfied(x))...)
	}
}

package challenge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
)

// proofTime bounds the proof that a target is in the class named for it.
const proofTime = time.Minute

// announce puts the class that the challenge names into the rules. A learner
// relies on it, so it must be shown to hold.
func (r *Recipe) announce(Env) error {
	own, named := r.Rules.Class, concepts.Class(r.Class)
	if _, ok := r.Rules.Domain.(concepts.Addresses); ok {
		r.Rules.Proper = true
	}
	if named == "" || named == own {
		return nil
	}
	classes := []concepts.Class{own}
	d, ok := r.Rules.Domain.(concepts.Assignments)
	if ok {
		classes = []concepts.Class{concepts.ClassBoolean, concepts.ClassMonotone, concepts.ClassDNF, concepts.ClassCNF, concepts.ClassTree, concepts.ClassParity}
	}
	if !slices.Contains(classes, named) {
		return fmt.Errorf("the class %q does not fit a target over %v: choose from %v", named, r.Rules.Domain, classes)
	}
	r.Rules.Class = named
	if own != concepts.ClassMonotone || named != concepts.ClassDNF {
		r.Rules.Size, r.Rules.Width = 0, 0
	}
	if named != concepts.ClassMonotone && named != concepts.ClassParity {
		return nil // the others have every function
	}
	if r.Generated {
		return fmt.Errorf("the generator draws from the class %s, not %s", own, named)
	}
	ctx, cancel := context.WithTimeout(context.Background(), proofTime)
	defer cancel()
	member := map[concepts.Class]func(context.Context, concepts.Assignments, concepts.Concept) (bool, error){
		concepts.ClassMonotone: monotone,
		concepts.ClassParity:   affine,
	}[named]
	if ok, err := member(ctx, d, r.target.Draw(nil)); err != nil {
		return fmt.Errorf("could not prove within %v that the target is in the class %s", proofTime, named)
	} else if !ok {
		return fmt.Errorf("the target is not in the class %s", named)
	}
	return nil
}

func affine(ctx context.Context, d concepts.Assignments, f concepts.Concept) (bool, error) {
	candidate, _ := concepts.FitParity(d, f)
	return equiv.Equal(ctx, d, f, candidate)
}

// monotone checks, for each variable, that f with it cleared implies f with it set.
func monotone(ctx context.Context, d concepts.Assignments, f concepts.Concept) (bool, error) {
	for v := range d.N() {
		var b concepts.Builder
		falls := b.And(b.Given(f, concepts.Lit(v, false)), b.Given(f, concepts.Lit(v, true)).Not())
		if ok, err := equiv.Equal(ctx, d, b.Circuit(falls), concepts.Const(false)); !ok {
			return false, err
		}
	}
	return true, nil
}

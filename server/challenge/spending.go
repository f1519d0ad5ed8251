package challenge

import "github.com/fallible/fallible/concepts"

// Faults returns the bound on omissions or lies, even if the rules hide it.
func (r *Recipe) Faults() int { return r.shared.Faults }

// Adversary returns who spends them, with its settings. It is empty if they are fixed.
func (r *Recipe) Adversary() string { return r.shared.Adversary }

// SpentOn returns the recipe as it is with adversary=fixed, on at most
// [Recipe.Faults] points of its domain.
func (r *Recipe) SpentOn(points []concepts.Point) *Recipe {
	fixed := *r
	fixed.shared.Adversary, fixed.shared.Fixed = "", points
	return &fixed
}

// SpentBy returns the recipe with another adversary, or says why that does not suit it.
func (r *Recipe) SpentBy(adversary string) (*Recipe, error) {
	other := *r
	other.shared.Adversary, other.shared.Fixed = adversary, nil
	_, err := r.Adversaries.Adversary(adversary, r.scene())
	return &other, err
}

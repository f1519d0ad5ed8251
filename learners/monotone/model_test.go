package monotone

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
)

// The chance that split reports is checked by weighing every term of ten variables.
func TestSplitAgainstCounting(t *testing.T) {
	const n = 10
	m := newModel(concepts.Rules{Domain: concepts.Variables(n)})
	for _, p := range []concepts.Point{"1110000000", "0001110000", "1111100000"} {
		m.count(concepts.Above(p), +1)
	}
	ofSize := make([]float64, n+1)
	for term := range uint(1 << n) {
		ofSize[bits.OnesCount(term)]++
	}
	// weight sums the terms that lack the first variables and have the last ones.
	weight := func(dropped, needed int) (sum float64) {
		for term := range uint(1 << n) {
			if size := bits.OnesCount(term); term%(1<<dropped) == 0 && term>>(n-needed) == 1<<needed-1 {
				sum += (map[int]float64{3: 2, 5: 1}[size] + 1.0/(n+1)) / ofSize[size]
			}
		}
		return sum
	}
	for dropped := range 4 {
		for needed := range 5 {
			for _, suspects := range []int{0, 2, 3} {
				size, chance := m.split(dropped, n-dropped-needed, needed, suspects)
				excluded := 0.0
				if suspects > 0 {
					excluded = weight(dropped+suspects, needed)
				}
				want := (weight(dropped+size, needed) - excluded) / (weight(dropped, needed) - excluded)
				if math.Abs(chance-want) > 1e-9 || size < 1 || suspects > 0 && size > suspects/2 {
					t.Errorf("%d dropped, %d needed, %d suspects: drop %d at a chance of %v, which should be %v", dropped, needed, suspects, size, chance, want)
				}
			}
		}
	}
}

func TestSubsets(t *testing.T) {
	want := [][]int{{7}, {8}, {9}, {7, 8}, {7, 9}, {8, 9}, {7, 8, 9}}
	if got := slices.Collect(subsets([]int{7, 8, 9})); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

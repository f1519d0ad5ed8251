package monotone

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
)

// The chances of the next variable are checked by weighing every term of 16 variables.
func TestPriorAgainstCounting(t *testing.T) {
	const n, b = 16, 1 + 16/typicalSize
	p := newPrior(concepts.Rules{Domain: concepts.Variables(n)})
	for _, point := range []concepts.Point{"11100000", "00011100", "00000011"} {
		p.count(concepts.Above(point), +1)
	}
	weight := func(size float64) float64 {
		choose := math.Gamma(n+1) / math.Gamma(size+1) / math.Gamma(n-size+1)
		beta := b * math.Gamma(1+size) * math.Gamma(b+n-size) / math.Gamma(1+b+n)
		return map[float64]float64{3: 2, 2: 1}[size]/choose + beta
	}
	for past := range n {
		for in := min(past, 1); in <= past; in++ {
			want := make([]float64, n-past+1)
			for rest := range uint(1 << (n - past)) {
				want[min(bits.TrailingZeros(rest), n-past)] += weight(float64(in + bits.OnesCount(rest)))
			}
			scale(want, 1/sum(want))
			for i, got := range p.next(n, in, n-past) {
				if even := 1 / float64(len(want)); math.Abs(got-want[i]-(even-want[i])/evenShare) > 1e-9 {
					t.Errorf("with %d of the first %d variables, the chance of place %d is %v, want about %v", in, past, i, got, want[i])
				}
			}
		}
	}
}

// This is the case in the comment on descent.
func TestTheWorkedCase(t *testing.T) {
	c := newChain("1111", []int{0, 1, 2, 3}, []float64{1, 1, 1, 1, 0})
	for _, step := range []struct {
		cut     int
		ifFalse float64
		percent []float64
	}{
		{2, 0.9, []float64{45, 45, 5, 5, 0}},
		{1, 0.1, []float64{8, 75, 8, 8, 0}},
		{2, 0.1, []float64{4, 32, 32, 32, 0}},
	} {
		if cut := c.median(finalDoubt, make([]bool, 5)); cut != step.cut {
			t.Fatalf("the cut is %d, want %d", cut, step.cut)
		}
		c.update(step.cut, step.ifFalse, 1-step.ifFalse)
		scale(c.chances, 1/sum(c.chances))
		if !slices.EqualFunc(c.chances, step.percent, func(chance, percent float64) bool { return math.Round(100*chance) == percent }) {
			t.Fatalf("the chances are %.2f, want %v per cent", c.chances, step.percent)
		}
	}
}

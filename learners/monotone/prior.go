package monotone

import (
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// typicalSize is the mean size of a term, until some have been seen. It is what makes
	// a long run of 0s suspect.
	typicalSize = 16
	// One part in evenShare of a prediction is spread evenly. That bounds what a wrong
	// prediction can cost, and adds 0.02 queries to a right one.
	evenShare = 64
)

// A prior predicts the next term from those found so far. A wrong prediction costs
// queries, never correctness.
//
// The term is a random subset of the counterexample's ones. Its size is that of an
// earlier term or, as likely as one term more, geometric.
type prior struct {
	sizes []tally
	uses  []int // for each variable, in how many terms
	// logCrowd estimates how many terms lie below a counterexample. The descent
	// follows the one that lasts longest, so a crowd delays the first needed variable.
	logCrowd     float64
	logFactorial []float64
}

type tally struct{ size, terms int }

func newPrior(rules concepts.Rules) *prior {
	n := rules.Domain.(concepts.Assignments).N()
	p := &prior{uses: make([]int, n), logFactorial: make([]float64, 2*n+1)}
	for i := range p.logFactorial {
		p.logFactorial[i], _ = math.Lgamma(float64(i + 1))
	}
	if rules.Width > 0 {
		p.sizes = []tally{{rules.Width, 1}}
	}
	return p
}

// count takes a term into account, or with a sign of -1 out of it.
func (p *prior) count(t concepts.Term, sign int) {
	if i := slices.IndexFunc(p.sizes, func(s tally) bool { return s.size == len(t) }); i >= 0 {
		p.sizes[i].terms += sign
	} else {
		p.sizes = append(p.sizes, tally{len(t), 1})
	}
	for _, l := range t {
		p.uses[l.Var()] += sign
	}
}

// noteFirst notes that a descent over n variables dropped so many before it needed
// one. If one term lasts so long with chance s, the crowd is about e^−γ/s.
func (p *prior) noteFirst(dropped, n int) {
	const eulerGamma, recent = 0.577, 0.5 // crowds thin out, so the last descents count most
	logLasts := p.logChance(0, dropped, n-dropped) - p.logChance(0, 0, n)
	p.logCrowd += recent * (-logLasts - eulerGamma - p.logCrowd)
}

func (p *prior) logChoose(n, k int) float64 {
	return p.logFactorial[n] - p.logFactorial[k] - p.logFactorial[n-k]
}

// logChance returns, up to a constant, the logarithm of the chance that a term has
// `in` given variables, lacks `out` given ones, and has the rest among `open` others.
func (p *prior) logChance(in, out, open int) float64 {
	// A geometric size is a rate of inclusion drawn from Beta(1, b).
	n := in + out + open
	b := 1 + n/typicalSize
	largest, total := -p.logChoose(b+in+out-1, in), float64(b)/float64(b+in+out)
	for _, s := range p.sizes {
		if s.terms == 0 || s.size < in || s.size > in+open {
			continue
		}
		terms, l := float64(s.terms), p.logChoose(open, s.size-in)-p.logChoose(n, s.size)
		if l > largest {
			largest, total = l, terms+total*math.Exp(largest-l)
		} else {
			total += terms * math.Exp(l-largest)
		}
	}
	return largest + math.Log(total)
}

// next returns, for each of the last `rest` of n variables, the chance that it is the
// term's next after `in` earlier ones; and last, the chance that none is.
func (p *prior) next(n, in, rest int) []float64 {
	chances := make([]float64, rest+1)
	for i := range rest {
		open := rest - i - 1
		chances[i] = p.logChance(in+1, n-in-1-open, open)
	}
	chances[rest] = p.logChance(in, n-in, 0)
	largest := slices.Max(chances)
	for i := range chances {
		chances[i] = math.Exp(chances[i] - largest)
	}
	scale(chances, 1/sum(chances))
	crowd, before := math.Exp(p.logCrowd), 0.0
	for i, chance := range chances {
		if in == 0 && crowd > 1 { // the latest of so many first variables
			chance, before = math.Pow(before+chance, crowd)-math.Pow(before, crowd), before+chance
		}
		chances[i] = (chance*(evenShare-1) + 1/float64(len(chances))) / evenShare
	}
	return chances
}

package equiv

import (
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
)

// sweeps is how often a wandering walker offers each variable a new value.
const sweeps = 3

// A walker moves inside the difference, one variable at a time.
type walker struct {
	*prover
	at    concepts.Point
	value bool // of the target there
	// monotone says that h is. A flip to 1 cannot make it false then, nor a flip
	// to 0 true, which spares an evaluation and changes no result.
	monotone bool
}

func (p *prover) walker(at concepts.Point) *walker {
	return &walker{p, at, p.target.Eval(at), concepts.Monotone(p.h)}
}

// step flips variable v if that stays inside the difference and, unless cross
// is set, keeps the value of the target.
func (w *walker) step(v int, cross bool) bool {
	p, value := w.at.Flip(v), w.value
	if !w.target.monotone || p.Bit(v) != value {
		value = w.target.Eval(p)
	}
	if value != w.value && !cross || !w.working() {
		return false
	}
	guess := !w.value
	if !w.monotone || p.Bit(v) != guess {
		guess = w.h.Eval(p)
	}
	if guess == value || !w.scope.has(p) {
		return false
	}
	w.at, w.value = p, value
	return true
}

// wander is Gibbs sampling. It takes away a lean towards few ones, or many.
func (w *walker) wander(random *rand.Rand) concepts.Point {
	order := random.Perm(w.n)
	for range sweeps {
		offer := uniform(w.n, random)
		for _, v := range order {
			if w.at[v] != offer[v] {
				w.step(v, true)
			}
		}
	}
	return w.at
}

// climb gives the value to one variable after another, in a seeded order, until
// none can take it.
func (w *walker) climb(value bool, random *rand.Rand) concepts.Point {
	order := random.Perm(w.n)
	// Between two monotone functions, a variable that is refused stays refused.
	once := w.monotone && w.target.monotone && w.scope.within == nil && len(w.scope.ignore) == 0
	for i, left := 0, w.n; left > 0; i, left = (i+1)%w.n, left-1 {
		if v := order[i]; w.at.Bit(v) != value && w.step(v, true) && !once {
			left = w.n
		}
	}
	return w.at
}

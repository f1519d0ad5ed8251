package switches

import (
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A draft is a setting in the making, which must keep one term true and some others
// false. A switch is off until it is fixed.
type draft struct {
	avoid []concepts.Term
	value []byte
	fixed []bool
	trail []int // the fixed switches, in order
}

func newDraft(domain concepts.Assignments, given concepts.Term, avoid []concepts.Term) *draft {
	d := &draft{avoid: avoid, value: []byte(domain.Fill(false)), fixed: make([]bool, domain.N())}
	for _, l := range given {
		d.fix(l)
	}
	d.trail = nil // so they stay
	return d
}

func (d *draft) holds(l concepts.Literal) bool { return d.value[l.Var()] == concepts.Digit(l.Value()) }

func (d *draft) satisfies(t concepts.Term) bool {
	return !slices.ContainsFunc(t, func(l concepts.Literal) bool { return !d.holds(l) })
}

// require fixes the literals, and what it takes to keep the terms false. If it
// finds no way, it changes nothing. It does not backtrack, so it may miss one.
func (d *draft) require(literals ...concepts.Literal) bool {
	mark := len(d.trail)
	for _, l := range literals {
		if d.fixed[l.Var()] && !d.holds(l) {
			d.undo(mark)
			return false
		}
		d.fix(l)
	}
	for {
		i := slices.IndexFunc(d.avoid, d.satisfies)
		if i < 0 {
			return true
		}
		free := slices.IndexFunc(d.avoid[i], func(l concepts.Literal) bool { return !d.fixed[l.Var()] })
		if free < 0 {
			d.undo(mark)
			return false
		}
		d.fix(d.avoid[i][free].Not())
	}
}

// allows reports whether require would succeed.
func (d *draft) allows(literals ...concepts.Literal) bool {
	defer d.undo(len(d.trail))
	return d.require(literals...)
}

func (d *draft) fix(l concepts.Literal) {
	if v := l.Var(); !d.fixed[v] {
		d.value[v], d.fixed[v], d.trail = concepts.Digit(l.Value()), true, append(d.trail, v)
	}
}

func (d *draft) undo(mark int) {
	for _, v := range d.trail[mark:] {
		d.value[v], d.fixed[v] = '0', false
	}
	d.trail = d.trail[:mark]
}

// fill turns on a share of the free switches, as far as the terms allow, and
// returns the setting.
func (d *draft) fill(density float64, random *rand.Rand) concepts.Point {
	for _, v := range random.Perm(len(d.value)) {
		if !d.fixed[v] && random.Float64() < density {
			d.require(concepts.Lit(v, true))
		}
	}
	return concepts.Point(d.value)
}

package equiv

import (
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A goal asks that the concept of a cell have a value.
type goal struct {
	*cell
	value bool
}

func (g goal) met(p concepts.Point) bool { return g.Eval(p) == g.value }

// addGoal appends a goal, or for a true And one for each part.
func addGoal(goals []goal, c *cell, value bool) []goal {
	if _, ok := c.Concept.(*concepts.And); !ok || !value {
		return append(goals, goal{c, value})
	}
	for i := range c.parts {
		goals = addGoal(goals, c.part(i), true)
	}
	return goals
}

// solve returns a point of the current cell that is not ignored, meets the goals
// and satisfies the terms, which must not contradict the cell or each other. It
// tries containment, monotonicity and linear algebra to refute the goals or to
// construct a point, and only then the SAT solver.
func (p *prover) solve(goals []goal, terms ...concepts.Term) (concepts.Point, bool) {
	in := append(p.in[:0], p.path...)
	for _, t := range terms {
		in.fix(t...)
	}
	p.in, p.buffer = in, in.term(p.buffer[:0])
	for _, g := range goals {
		if g.refuted(in, p.buffer) {
			return "", false
		}
	}
	equations, ok := p.eliminate(in, goals)
	if !ok {
		return "", false
	}
	for _, candidate := range []func() []byte{
		func() []byte { return equations.satisfy(p.avoid(in, in.near(p.hint), goals)) },
		func() []byte { return in.fill(len(goals) > 0 && goals[0].value) },
	} {
		point := concepts.Point(candidate())
		if !slices.ContainsFunc(goals, func(g goal) bool { return !g.met(point) }) && !p.scope.ignored[point] {
			return point, true
		}
	}
	if !p.working() {
		return "", false
	}
	if p.sat == nil {
		p.sat = newSolver(p.n, 1)
	}
	p.sat.Checkpoints = p.checkpoints
	var point concepts.Point
	point, ok, p.err = p.sat.solve(p.ctx, p.buffer, goals, equations, p.scope.ignored)
	return point, ok
}

// refuted reports whether g fails throughout a cube, given also as a term,
// because it lies within one term that g forbids or because g is monotone and
// fails at the corner that suits it best.
func (g goal) refuted(in cube, t concepts.Term) bool {
	if f, value := termsOf(g.Concept); f != nil && value != g.value {
		return f.Covers(t)
	}
	return g.monotone && !g.met(concepts.Point(in.fill(g.value)))
}

// avoid changes point, within the cube, to leave each term that a goal forbids.
// It never changes a variable twice, so it may fail; but not if there is one
// formula, with each variable in one sign, and no term of it covers the cube.
func (p *prover) avoid(in cube, point []byte, goals []goal) []byte {
	in = slices.Clone(in)
	for _, g := range goals {
		f, value := termsOf(g.Concept)
		if f == nil || value == g.value {
			continue
		}
		for again := true; again && p.working(); {
			again = false
			for t := range f.Select(func(l concepts.Literal) bool { return point[l.Var()] == concepts.Digit(l.Value()) }) {
				i := slices.IndexFunc(t, func(l concepts.Literal) bool { return in[l.Var()] == free })
				if i < 0 {
					return point
				}
				v := t[i].Var()
				in.fix(t[i].Not())
				point[v], again = in[v], true
				break
			}
		}
	}
	return point
}

package equiv

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/internal/sat"
)

// A solver is one incremental SAT solver and what has been taught to it. Every
// clause defines a gate or is switched on by a fresh input, so the clauses are
// always satisfiable and a question is a list of assumptions.
type solver struct {
	*sat.Solver
	generation int // changes when the solver starts afresh

	variables []concepts.Wire
	terms     map[string]concepts.Wire // inputs that imply a term
	scoped    concepts.Wire            // switches on the clauses that rule out ignored points
}

// An encoding is a wire that forces a goal. For a formula it also holds the
// terms that went into it, so that a few more cost only their own clauses.
type encoding struct {
	generation int
	wire       concepts.Wire
	terms      *concepts.DNF
}

func newSolver(n, generation int) *solver {
	s := &solver{Solver: sat.New(), generation: generation, terms: map[string]concepts.Wire{}}
	s.scoped = s.Fresh()
	for v := range n {
		s.variables = append(s.variables, s.Var(v))
	}
	return s
}

// bloated reports whether most of what the solver holds must belong to past
// hypotheses. A gate takes up to 12 literals, so the encoding of concepts of the
// given size is well below the limit, and fresh starts are rare.
func (s *solver) bloated(size int) bool { return s.Size() > 32*size+1<<14 }

// literal is [concepts.Builder.Literal] with no lookup.
func (s *solver) literal(l concepts.Literal) concepts.Wire { return s.variables[l.Var()].Is(l.Value()) }

// force returns a wire that implies g, and can be true wherever g is met.
func (s *solver) force(ctx context.Context, g goal) (concepts.Wire, error) {
	e := &g.side(g.value).encoding
	f, value := termsOf(g.Concept)
	current := e.generation == s.generation
	if current && e.terms == f {
		return e.wire, nil
	}
	var w concepts.Wire
	switch {
	case f == nil:
		w = s.AddContext(ctx, g.Concept).Is(g.value)
	case value == g.value:
		w = s.some(ctx, e.reuse(current, f))
	default:
		w = s.none(ctx, e.reuse(current, f))
	}
	if err := ctx.Err(); err != nil {
		*e = encoding{} // the old wire may have half of the new clauses
		return concepts.Low, err
	}
	*e = encoding{s.generation, w, f}
	return w, nil
}

// A remainder is the terms of a formula that an old wire, unless Low, leaves out.
type remainder struct {
	old   concepts.Wire
	terms []concepts.Term
}

// reuse builds on e if f has only gained terms since.
func (e *encoding) reuse(current bool, f *concepts.DNF) remainder {
	if current {
		if added, removed := f.Changes(e.terms); len(removed) == 0 {
			return remainder{e.wire, added}
		}
	}
	return remainder{concepts.Low, slices.Collect(f.Terms())}
}

// none returns a wire that forbids all the terms.
func (s *solver) none(ctx context.Context, r remainder) concepts.Wire {
	w := r.old
	if w == concepts.Low {
		w = s.Fresh()
	}
	var clause []concepts.Wire
	for i := 0; i < len(r.terms) && ctx.Err() == nil; i++ {
		clause = append(clause[:0], w.Not())
		for _, l := range r.terms[i] {
			clause = append(clause, s.literal(l.Not()))
		}
		s.Clause(clause...)
	}
	return w
}

// some returns a wire that implies one of the terms.
func (s *solver) some(ctx context.Context, r remainder) concepts.Wire {
	w := s.Fresh()
	clause := []concepts.Wire{w.Not(), r.old}
	for i := 0; i < len(r.terms) && ctx.Err() == nil; i++ {
		clause = append(clause, s.term(r.terms[i]))
	}
	s.Clause(clause...)
	return w
}

func (s *solver) term(t concepts.Term) concepts.Wire {
	key := make([]byte, 0, 2*len(t))
	for _, l := range t {
		key = append(key, byte(l>>8), byte(l)) // concepts.MaxVariables lets it fit
	}
	w, ok := s.terms[string(key)]
	if !ok {
		w = s.Fresh()
		s.terms[string(key)] = w
		for _, l := range t {
			s.Clause(w.Not(), s.literal(l))
		}
	}
	return w
}

// solve returns a point that is not ignored, satisfies the term, and meets the
// goals. Goals that are parities are left to the equations, which say the same.
func (s *solver) solve(ctx context.Context, t concepts.Term, goals []goal, equations system, ignored map[concepts.Point]bool) (concepts.Point, bool, error) {
	assumptions := append(s.Literals(t), s.scoped)
	for _, e := range equations {
		assumptions = append(assumptions, e.wire(&s.Builder).Not())
	}
	for _, g := range goals {
		if g.parity == nil {
			w, err := s.force(ctx, g)
			if err != nil {
				return "", false, err
			}
			assumptions = append(assumptions, w)
		}
	}
	for {
		if ok, err := s.Solve(ctx, assumptions...); !ok {
			return "", false, err
		}
		point, other := make([]byte, len(s.variables)), []concepts.Wire{s.scoped.Not()}
		for v, w := range s.variables {
			value := s.Value(w)
			point[v], other = concepts.Digit(value), append(other, w.Is(!value))
		}
		if !ignored[concepts.Point(point)] {
			return concepts.Point(point), true, nil
		}
		s.Clause(other...)
	}
}

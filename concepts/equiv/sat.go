package equiv

import (
	"context"
	"slices"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/fallible/fallible/concepts"
)

// A solver is one incremental SAT solver and what has been taught to it. Every
// clause defines a fresh variable or is switched on by one, so the clauses are
// always satisfiable and a question is a list of assumptions.
type solver struct {
	n          int
	generation int // changes when the solver starts afresh
	literals   int // in all its clauses

	gini    *gini.Gini
	builder concepts.Builder
	gates   []z.Lit          // by gate of builder; the variables come first
	terms   map[string]z.Lit // literals that imply a term
	scoped  z.Lit            // switches on the clauses that rule out ignored points
}

// An encoding is a literal that forces a goal. For a formula it also holds the
// terms that went into it, so that a few more cost only their own clauses.
type encoding struct {
	generation int
	literal    z.Lit
	terms      *concepts.DNF
}

func newSolver(n int) *solver {
	s := &solver{n: n}
	s.reset()
	return s
}

func (s *solver) reset() {
	*s = solver{n: s.n, generation: s.generation + 1, gini: gini.New(), terms: map[string]z.Lit{}}
	s.scoped, s.gates = s.gini.Lit(), []z.Lit{s.gini.Lit()}
	s.clause(s.gates[0].Not())
	for v := range s.n {
		s.builder.Var(v)
		s.gates = append(s.gates, s.gini.Lit())
	}
}

// bloated reports whether most of what the solver holds must belong to past
// hypotheses. A gate takes up to 12 literals, so the encoding of concepts of the
// given size is well below the limit, and resets are rare.
func (s *solver) bloated(size int) bool { return s.literals+len(s.builder.Gates()) > 32*size+1<<14 }

func (s *solver) clause(literals ...z.Lit) {
	for _, m := range literals {
		s.gini.Add(m)
	}
	s.gini.Add(z.LitNull)
	s.literals += len(literals)
}

func signed(m z.Lit, value bool) z.Lit {
	if value {
		return m
	}
	return m.Not()
}

func (s *solver) literal(l concepts.Literal) z.Lit { return signed(s.gates[1+l.Var()], l.Value()) }

// add is [concepts.Builder.Add], which takes seconds over a hypothesis of the
// largest size, in steps that heed ctx. If that ends the wire means nothing.
func (s *solver) add(ctx context.Context, c concepts.Concept) concepts.Wire {
	b := &s.builder
	var wires []concepts.Wire
	switch c := c.(type) {
	case *concepts.Circuit:
		wires = make([]concepts.Wire, len(c.Gates()))
		for i := 1; i < len(wires) && ctx.Err() == nil; i++ {
			switch g := c.Gates()[i]; g.Op {
			case concepts.OpVar:
				wires[i] = b.Var(int(g.Var))
			case concepts.OpAnd:
				wires[i] = b.And(g.A.Through(wires), g.B.Through(wires))
			case concepts.OpXor:
				wires[i] = b.Xor(g.A.Through(wires), g.B.Through(wires))
			}
		}
		return c.Output().Through(wires)
	case *concepts.CNF:
		return s.add(ctx, c.Excluded()).Not()
	case *concepts.DNF:
		for t := range c.Terms() {
			if ctx.Err() != nil {
				return concepts.Low
			}
			w := concepts.High
			for _, l := range t {
				w = b.And(w, b.Literal(l))
			}
			wires = append(wires, w)
		}
		return b.Or(wires...)
	case concepts.Tree:
		for _, part := range c.Parts() {
			if wires = append(wires, s.add(ctx, part)); ctx.Err() != nil {
				return concepts.Low
			}
		}
		if branch, ok := c.(*concepts.Branch); ok {
			return b.If(b.Var(branch.Var()), wires[1], wires[0])
		}
		return b.And(wires...)
	}
	return b.Add(c)
}

// wire returns the literal of w, after Tseitin's clauses for all new gates.
func (s *solver) wire(ctx context.Context, w concepts.Wire) (z.Lit, error) {
	of := func(w concepts.Wire) z.Lit { return signed(s.gates[w.Gate()], !w.Negated()) }
	for _, g := range s.builder.Gates()[len(s.gates):] {
		if ctx.Err() != nil {
			return z.LitNull, ctx.Err()
		}
		m := s.gini.Lit()
		s.gates = append(s.gates, m)
		switch x, y := of(g.A), of(g.B); g.Op {
		case concepts.OpAnd:
			s.clause(m.Not(), x)
			s.clause(m.Not(), y)
			s.clause(m, x.Not(), y.Not())
		case concepts.OpXor:
			s.clause(m.Not(), x, y)
			s.clause(m.Not(), x.Not(), y.Not())
			s.clause(m, x.Not(), y)
			s.clause(m, x, y.Not())
		}
	}
	return of(w), ctx.Err()
}

// force returns a literal that implies g, and can be true wherever g is met.
func (s *solver) force(ctx context.Context, g goal) (z.Lit, error) {
	e := &g.side(g.value).encoding
	f, value := termsOf(g.Concept)
	current := e.generation == s.generation
	if current && e.terms == f {
		return e.literal, nil
	}
	if f == nil {
		m, err := s.wire(ctx, s.add(ctx, g.Concept))
		if err == nil {
			*e = encoding{s.generation, signed(m, g.value), nil}
		}
		return e.literal, err
	}
	var added, removed []concepts.Term
	if current {
		added, removed = f.Changes(e.terms)
	}
	old := e.literal
	if !current || len(removed) > 0 {
		old, added = z.LitNull, slices.Collect(f.Terms())
	}
	encode := s.none
	if value == g.value {
		encode = s.some
	}
	*e = encoding{} // void, if ctx ends halfway
	m, err := encode(ctx, old, added)
	if err == nil {
		*e = encoding{s.generation, m, f}
	}
	return m, err
}

// none returns a literal that forbids the terms. It reuses old, unless null.
func (s *solver) none(ctx context.Context, old z.Lit, terms []concepts.Term) (z.Lit, error) {
	if old == z.LitNull {
		old = s.gini.Lit()
	}
	var clause []z.Lit
	for i := 0; i < len(terms) && ctx.Err() == nil; i++ {
		clause = append(clause[:0], old.Not())
		for _, l := range terms[i] {
			clause = append(clause, s.literal(l.Not()))
		}
		s.clause(clause...)
	}
	return old, ctx.Err()
}

// some returns a literal that implies one of the terms or, unless null, old.
func (s *solver) some(ctx context.Context, old z.Lit, terms []concepts.Term) (z.Lit, error) {
	m := s.gini.Lit()
	clause := []z.Lit{m.Not()}
	if old != z.LitNull {
		clause = append(clause, old)
	}
	for i := 0; i < len(terms) && ctx.Err() == nil; i++ {
		clause = append(clause, s.term(terms[i]))
	}
	s.clause(clause...)
	return m, ctx.Err()
}

func (s *solver) term(t concepts.Term) z.Lit {
	key := make([]byte, 0, 2*len(t))
	for _, l := range t {
		key = append(key, byte(l>>8), byte(l)) // concepts.MaxVariables lets it fit
	}
	m, ok := s.terms[string(key)]
	if !ok {
		m = s.gini.Lit()
		s.terms[string(key)] = m
		for _, l := range t {
			s.clause(m.Not(), s.literal(l))
		}
	}
	return m
}

// solve returns a point that is not ignored, satisfies the term, and meets the
// goals. Goals that are parities are left to the equations, which say the same.
func (s *solver) solve(ctx context.Context, t concepts.Term, goals []goal, equations system, ignored map[concepts.Point]bool) (concepts.Point, bool, error) {
	assumptions := []z.Lit{s.scoped}
	for _, l := range t {
		assumptions = append(assumptions, s.literal(l))
	}
	for _, e := range equations {
		m, err := s.wire(ctx, e.wire(&s.builder).Not())
		if err != nil {
			return "", false, err
		}
		assumptions = append(assumptions, m)
	}
	for _, g := range goals {
		if g.parity == nil {
			m, err := s.force(ctx, g)
			if err != nil {
				return "", false, err
			}
			assumptions = append(assumptions, m)
		}
	}
	for {
		if ok, err := s.run(ctx, assumptions); !ok {
			return "", false, err
		}
		point, other := make([]byte, s.n), []z.Lit{s.scoped.Not()}
		for v, m := range s.gates[1 : 1+s.n] {
			value := s.gini.Value(m)
			point[v], other = concepts.Digit(value), append(other, signed(m, !value))
		}
		if !ignored[concepts.Point(point)] {
			return concepts.Point(point), true, nil
		}
		s.clause(other...)
	}
}

// run reports whether the assumptions are satisfiable. The solver runs in a
// goroutine, which has ended when run returns. Pause waits for its result or
// its next checkpoint, some 20,000 propagations on, so ctx needs no timer.
func (s *solver) run(ctx context.Context, assumptions []z.Lit) (bool, error) {
	s.gini.Assume(assumptions...)
	for search := s.gini.GoSolve(); ; {
		result, paused := search.Pause()
		if !paused {
			return result > 0, nil
		}
		if search.Unpause(); ctx.Err() != nil {
			search.Stop()
			return false, ctx.Err()
		}
	}
}

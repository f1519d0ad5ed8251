package plain

import (
	"bytes"
	"context"
	"slices"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/fallible/fallible/concepts"
)

// A solver answers questions about concepts with the variables of a path fixed.
// Once its context has ended it answers no to all, so check that afterwards.
type solver struct {
	ctx     context.Context
	path    []byte
	gini    *gini.Gini
	builder concepts.Builder
	encoded int   // gates
	inputs  []int // the free variables that they read, in order
}

func newSolver(ctx context.Context, path []byte) *solver {
	return &solver{ctx: ctx, path: path, gini: gini.New()}
}

// literal relies on gini's literals being wires that count gates from 1.
func literal(w concepts.Wire) z.Lit { return z.Lit(w + 2) }

func (s *solver) clause(wires ...concepts.Wire) {
	for _, w := range wires {
		s.gini.Add(literal(w))
	}
	s.gini.Add(z.LitNull)
}

// encode returns the wire of c, with Tseitin's clauses for its new gates.
func (s *solver) encode(c concepts.Concept) concepts.Wire {
	output := s.builder.Add(c)
	for _, g := range s.builder.Gates()[s.encoded:] {
		w := concepts.WireOf(s.encoded)
		s.encoded++
		s.gini.Lit()
		switch {
		case g.Op == concepts.OpAnd:
			s.clause(w, g.A.Not(), g.B.Not())
			s.clause(w.Not(), g.A)
			s.clause(w.Not(), g.B)
		case g.Op == concepts.OpXor:
			for signs := range concepts.Wire(4) { // an odd number of the three are negated
				s.clause(g.A^signs&1, g.B^signs>>1, w.Not()^signs&1^signs>>1)
			}
		case g.Op == concepts.OpFalse || s.path[g.Var] == '0':
			s.clause(w.Not())
		case s.path[g.Var] == '1':
			s.clause(w)
		default:
			s.inputs = append(s.inputs, int(g.Var))
		}
	}
	slices.Sort(s.inputs)
	return output
}

func (s *solver) wires(t concepts.Term) []concepts.Wire {
	wires := make([]concepts.Wire, len(t), len(t)+1)
	for i, l := range t {
		wires[i] = s.builder.Literal(l)
	}
	return wires
}

// forbid rules out the points of t.
func (s *solver) forbid(t concepts.Term) { s.clause(s.wires(t.Opposite())...) }

// solve reports whether all the wires can hold.
func (s *solver) solve(wires ...concepts.Wire) bool {
	for _, w := range wires {
		s.gini.Assume(literal(w))
	}
	search := s.gini.GoSolve()
	for s.ctx.Err() == nil {
		if result, running := search.Pause(); !running {
			return result > 0
		}
		search.Unpause()
	}
	search.Stop()
	return false
}

// model returns the point that solve found, and its free inputs as a term.
func (s *solver) model() (concepts.Point, concepts.Term) {
	t := make(concepts.Term, len(s.inputs))
	for i, v := range s.inputs {
		t[i] = concepts.Lit(v, s.gini.Value(literal(s.builder.Var(v))))
	}
	return t.Force(concepts.Point(bytes.ReplaceAll(s.path, []byte{free}, []byte{'0'}))), t
}

// implies reports whether w holds throughout t and, if so, which literals of t
// the proof used.
func (s *solver) implies(t concepts.Term, w concepts.Wire) (used concepts.Term, ok bool) {
	if s.solve(append(s.wires(t), w.Not())...) {
		return nil, false
	}
	why := s.gini.Why(nil)
	slices.Sort(why)
	return slices.DeleteFunc(slices.Clone(t), func(l concepts.Literal) bool {
		_, found := slices.BinarySearch(why, literal(s.builder.Literal(l)))
		return !found
	}), true
}

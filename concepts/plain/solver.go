package plain

import (
	"bytes"
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/internal/sat"
)

// A solver answers questions about a concept with the variables of a path fixed.
// Once its context has ended it answers no to all, so check that afterwards.
type solver struct {
	*sat.Solver
	ctx    context.Context
	path   []byte
	output concepts.Wire
	inputs []int // the free variables that the concept reads, in order
}

func newSolver(ctx context.Context, path []byte, c concepts.Concept) *solver {
	s := &solver{Solver: sat.New(), ctx: ctx, path: path}
	s.output = s.Substitute(c, func(v int) concepts.Wire {
		if path[v] != free {
			return s.Add(concepts.Const(path[v] == '1'))
		}
		s.inputs = append(s.inputs, v)
		return s.Var(v)
	})
	slices.Sort(s.inputs)
	return s
}

// solve reports whether all the wires can hold.
func (s *solver) solve(wires ...concepts.Wire) bool {
	ok, _ := s.Solve(s.ctx, wires...)
	return ok
}

// model returns the point that solve found, and its free inputs as a term.
func (s *solver) model() (concepts.Point, concepts.Term) {
	t := make(concepts.Term, len(s.inputs))
	for i, v := range s.inputs {
		t[i] = concepts.Lit(v, s.Value(s.Var(v)))
	}
	return t.Force(concepts.Point(bytes.ReplaceAll(s.path, []byte{free}, []byte{'0'}))), t
}

// implies reports whether the concept holds throughout t and, if so, which
// literals of t the proof used.
func (s *solver) implies(t concepts.Term) (used concepts.Term, ok bool) {
	if s.solve(append(s.Literals(t), s.output.Not())...) {
		return nil, false
	}
	return s.Core(t), true
}

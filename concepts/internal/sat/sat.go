// Package sat asks a SAT solver about the wires of a circuit.
package sat

import (
	"context"
	"errors"
	"slices"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/fallible/fallible/concepts"
)

// ErrUnsettled says that a search has used up its [Solver.Checkpoints].
var ErrUnsettled = errors.New("the search is not over")

// Unlimited is the value of [Solver.Checkpoints] that lets a search go on until its context ends.
const Unlimited = 0

// A Solver is a circuit that grows, clauses over its wires, and one incremental
// solver that knows both. Gate i is the solver's variable i+1.
type Solver struct {
	concepts.Builder
	// Checkpoints is the one at which a search gives up.
	Checkpoints int

	gini     *gini.Gini
	defined  int // the gates that have their clauses
	literals int // in all clauses
}

// New returns a solver with no gate and no clause.
func New() *Solver { return &Solver{gini: gini.New()} }

func literal(w concepts.Wire) z.Lit { return z.Lit(w + 2) }

// Size counts the gates, and the literals of all clauses.
func (s *Solver) Size() int { return len(s.Gates()) + s.literals }

// Fresh returns a new input, which is no variable of any domain.
func (s *Solver) Fresh() concepts.Wire { return s.Var(concepts.MaxVariables + len(s.Gates())) }

// Clause demands for good that one of the wires hold.
func (s *Solver) Clause(wires ...concepts.Wire) {
	for _, w := range wires {
		s.gini.Add(literal(w))
	}
	s.gini.Add(z.LitNull)
	s.literals += len(wires)
}

// define adds Tseitin's clauses for the new gates. For w = a∧b they are
// (¬w∨a), (¬w∨b) and (w∨¬a∨¬b).
func (s *Solver) define(ctx context.Context) error {
	for ; s.defined < len(s.Gates()) && ctx.Err() == nil; s.defined++ {
		g, w := s.Gates()[s.defined], concepts.WireOf(s.defined)
		if s.gini.MaxVar() < literal(w).Var() {
			s.gini.Lit() // so that an input which is in no clause has a value too
		}
		switch g.Op {
		case concepts.OpFalse:
			s.Clause(w.Not())
		case concepts.OpAnd:
			s.Clause(w, g.A.Not(), g.B.Not())
			s.Clause(w.Not(), g.A)
			s.Clause(w.Not(), g.B)
		case concepts.OpXor:
			s.Clause(w.Not(), g.A, g.B)
			s.Clause(w, g.A.Not(), g.B)
			s.Clause(w, g.A, g.B.Not())
			s.Clause(w.Not(), g.A.Not(), g.B.Not())
		}
	}
	return ctx.Err()
}

// Solve reports whether all the wires can hold. The search runs in a goroutine,
// which has ended when Solve returns. Pause waits for its result or its next
// checkpoint, some 20,000 propagations on, so ctx needs no timer.
func (s *Solver) Solve(ctx context.Context, wires ...concepts.Wire) (bool, error) {
	if err := s.define(ctx); err != nil {
		return false, err
	}
	for _, w := range wires {
		s.gini.Assume(literal(w))
	}
	search := s.gini.GoSolve()
	for checkpoint := 1; ; checkpoint++ {
		result, paused := search.Pause()
		if !paused {
			return result > 0, nil
		}
		err := ctx.Err() // while the search stands still, as a teacher's context may make it wait
		if err == nil && checkpoint == s.Checkpoints {
			err = ErrUnsettled
		}
		search.Unpause()
		if err != nil {
			search.Stop()
			return false, err
		}
	}
}

// Value returns the value of w in what Solve has just found.
func (s *Solver) Value(w concepts.Wire) bool { return s.gini.Value(literal(w)) }

// Core returns the literals of t that Solve, given them, has just needed to say no.
func (s *Solver) Core(t concepts.Term) concepts.Term {
	why := s.gini.Why(nil)
	slices.Sort(why)
	return slices.DeleteFunc(slices.Clone(t), func(l concepts.Literal) bool {
		_, needed := slices.BinarySearch(why, literal(s.Literal(l)))
		return !needed
	})
}

package equiv

import (
	"context"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/fallible/fallible/concepts"
)

func findAssignment(ctx context.Context, d concepts.Assignments, target, h concepts.Concept, s Search, differs func(concepts.Point) bool) (concepts.Point, bool, error) {
	var b concepts.Builder
	goal := b.Xor(b.Add(target), b.Add(h))
	if s.Within != nil {
		goal = b.And(goal, b.Add(s.Within))
	}
	inputs := make([]concepts.Wire, d.N())
	for v := range inputs {
		inputs[v] = b.Var(v)
	}
	g := gini.New()
	lit := func(w concepts.Wire) z.Lit { return z.Lit(w + 2) }
	clause := func(wires ...concepts.Wire) {
		for _, w := range wires {
			g.Add(lit(w))
		}
		g.Add(0)
	}
	for i, gate := range b.Gates() {
		w, x, y := concepts.WireOf(i), gate.A, gate.B
		g.Lit()
		switch gate.Op {
		case concepts.OpAnd:
			clause(w^1, x)
			clause(w^1, y)
			clause(w, x^1, y^1)
		case concepts.OpXor:
			clause(w^1, x, y)
			clause(w^1, x^1, y^1)
			clause(w, x^1, y)
			clause(w, x, y^1)
		}
	}
	clause(concepts.High)
	for _, p := range s.Ignore {
		for v, w := range inputs {
			g.Add(lit(w ^ concepts.Wire(p[v]&1)))
		}
		g.Add(0)
	}
	g.Assume(lit(goal))
	run := g.GoSolve()
	result, paused := run.Pause()
	for paused {
		run.Unpause()
		if err := ctx.Err(); err != nil {
			run.Stop()
			return "", false, err
		}
		result, paused = run.Pause()
	}
	if result < 0 {
		return "", false, nil
	}
	bits := make([]byte, d.N())
	for v, w := range inputs {
		bits[v] = concepts.Digit(g.Value(lit(w)))
	}
	p := concepts.Point(bits)
	for range 3 {
		for _, v := range s.Rand.Perm(d.N()) {
			if s.Rand.IntN(2) == 0 && differs(p.Flip(v)) {
				p = p.Flip(v)
			}
		}
	}
	for moved := s.Style != Random; moved; {
		moved = false
		for _, v := range s.Rand.Perm(d.N()) {
			if p.Bit(v) == (s.Style == Minimal) && differs(p.Flip(v)) {
				p, moved = p.Flip(v), true
			}
		}
	}
	return p, true, nil
}

type position struct {
	concept concepts.Concept
	state   int32
}

func (p position) next(a int) position {
	switch c := p.concept.(type) {
	case *concepts.DFA:
		return position{c, c.State(int(p.state)).Next[a]}
	case *concepts.Prefix:
		return position{concept: c.Parts()[1+a]}
	}
	return p
}

func findWord(ctx context.Context, d concepts.Words, target, h concepts.Concept, s Search, differs func(concepts.Point) bool) (concepts.Point, bool, error) {
	special := map[concepts.Point]bool{}
	for _, w := range s.Ignore {
		for i := range len(w) + 1 {
			special[w[:i]] = true
		}
	}
	type visit struct {
		at   [3]position
		word concepts.Point
	}
	queue := []visit{{at: [3]position{{concept: target}, {concept: h}, {concept: s.Within}}}}
	seen := map[[3]position]bool{}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		v := queue[0]
		if differs(v.word) {
			return v.word, true, nil
		}
		for a := range d.Letters {
			u := visit{[3]position{v.at[0].next(a), v.at[1].next(a), v.at[2].next(a)}, v.word + concepts.Letter(a)}
			if special[u.word] {
				queue = append(queue, u)
			} else if !seen[u.at] {
				queue, seen[u.at] = append(queue, u), true
			}
		}
	}
	return "", false, ctx.Err()
}

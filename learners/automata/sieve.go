package automata

import (
	"cmp"
	"context"
	"slices"
)

// The sieve's odds. They were set by measurement, and decide only its cost.
const (
	novelty  = 0.01  // the weight of a state that has not been found
	daring   = 0.15  // the queries that a bet may be expected to lose
	futile   = 0.002 // a query that is less likely to decide anything is not asked
	telling  = 0.3   // a state is asked for a label if it is this likely to lack it
	crowd    = 4     // so many incoming edges double a state's weight
	disfavor = 100   // divides the weight of a state that goes against a hint
)

// A sieve sifts without a tree, so that no silent word can block the way. A
// transition may go to any state that no answer tells from it. It is asked about
// the suffixes that best divide these rivals, until one is a safe bet. If none is
// left, it becomes a state.
type sieve struct {
	evidence
	edges    []*edge // by state, then letter
	open     []*edge // those that are being sifted
	incoming []int   // by state, how many edges rest there
	risk     float64 // the chance of being wrong that a bet may have

	hits, misses int // of commuting letters
}

// An edge is a transition and the evidence on it.
type edge struct {
	transition
	*row
	weight float64 // of its target, or 0 while it is open or once it is a state
	hints  []hint
	struck []int // states that it is barred from without proof
}

// A hint is the label that an edge probably has after a suffix.
type hint struct {
	suffix word
	label  bool
}

// A rival is a state that an edge may go to.
type rival struct {
	state  int
	weight float64
}

func newSieve(m *machine) *sieve {
	s := &sieve{evidence: evidence{machine: m, numbers: map[word]int{}}}
	s.column("")
	s.admit(0, &row{})
	return s
}

func (s *sieve) edge(t transition) *edge { return s.edges[t.from*s.letters+t.letter] }

// admit takes in the new state q, and opens the edges that may go there.
func (s *sieve) admit(q int, r *row) {
	s.enrol(r)
	s.incoming = append(s.incoming, 0)
	for _, e := range s.edges {
		if e.weight > 0 && (s.weigh(e, q) > s.risk*e.weight || s.refuted(e)) {
			s.reopen(e)
		}
	}
	for _, t := range s.leaving(q) {
		e := &edge{transition: t, row: &row{word: s.word(t)}}
		s.edges, s.open = append(s.edges, e), append(s.open, e)
	}
}

// reopen has a resting edge sifted again.
func (s *sieve) reopen(e *edge) {
	s.incoming[s.target(e.transition)]--
	e.weight, s.open = 0, append(s.open, e)
}

func (s *sieve) refuted(e *edge) bool { return s.likeness(e.row, s.target(e.transition)) == 0 }

// weigh returns the odds that e goes to q.
func (s *sieve) weigh(e *edge, q int) float64 {
	weight := s.likeness(e.row, q)
	if weight == 0 || slices.Contains(e.struck, q) {
		return 0
	}
	if slices.ContainsFunc(e.hints, func(h hint) bool { return !s.heeds(q, h) }) {
		weight /= disfavor
	}
	return weight * (1 + float64(s.incoming[q])/crowd)
}

func (s *sieve) heeds(q int, h hint) bool { return s.states[s.run(q, h.suffix)].Accepting == h.label }

// rivals returns the states that e may go to.
func (s *sieve) rivals(e *edge) []rival {
	var rivals []rival
	for q := range s.basis {
		if weight := s.weigh(e, q); weight > 0 {
			rivals = append(rivals, rival{q, weight})
		}
	}
	return rivals
}

// close sifts all open edges at once, with one batch of queries for each step.
func (s *sieve) close(ctx context.Context) error {
	for len(s.open) > 0 {
		var cells []cell
		open := s.open
		s.open = nil
		for _, e := range open {
			if c, asks := s.sift(e); asks {
				cells, s.open = append(cells, c), append(s.open, e)
			}
		}
		if err := s.fill(ctx, cells...); err != nil {
			return err
		}
	}
	return nil
}

// sift returns the next cell to ask for e, or else gives e a target.
func (s *sieve) sift(e *edge) (_ cell, asks bool) {
	if e.at(0) == unasked {
		return cell{e.row, 0}, true
	}
	rivals := s.rivals(e)
	if len(rivals) == 0 {
		s.admit(s.promote(e.transition), e.row)
		return cell{}, false
	}
	foretold, applies := s.commuted(e)
	total := novelty
	for i, r := range rivals {
		if applies && r.state == foretold {
			rivals[i].weight *= s.trust(r.state)
		}
		total += rivals[i].weight
	}
	best := slices.MaxFunc(rivals, func(a, b rival) int { return cmp.Compare(a.weight, b.weight) })

	// What a state is asked serves other edges too.
	for _, c := range e.known {
		if r := s.basis[best.state]; r.at(c) == unasked && 1-s.columns[c].chance(e.at(c)) > telling {
			return cell{r, c}, true
		}
	}
	if best.weight < (1-s.risk)*total {
		if c, gain := s.divide(e, rivals, total); gain > futile {
			return cell{e.row, c}, true
		}
	}

	if applies && foretold == best.state {
		s.hits++
	} else if applies {
		s.misses++
	}
	s.point(e.transition, best.state)
	s.incoming[best.state]++
	e.weight = best.weight
	return cell{}, false
}

// divide returns the new column for e that is likeliest to tell two of its rivals
// apart, and that chance. The weight that they lack of the total is a new state's.
func (s *sieve) divide(e *edge, rivals []rival, total float64) (best int, gain float64) {
	shares := make([][yes + 1]float64, len(s.columns))
	for _, r := range rivals {
		state, share := s.basis[r.state], r.weight/total
		for _, c := range state.known {
			shares[c][state.marks[c]] += share
		}
	}
	for c, share := range shares {
		if e.at(c) != unasked {
			continue
		}
		unknown, p := 1-share[no]-share[yes], s.columns[c].chance(yes)
		if g := share[no]*share[yes] + unknown*(share[no]*p+share[yes]*(1-p)); g > gain {
			best, gain = c, g
		}
	}
	return best, gain
}

// commuted returns where u·a·b goes, for the edge u·b·a. It applies if u·a is like
// the edge, and has come to an older state than u·b.
func (s *sieve) commuted(e *edge) (q int, applies bool) {
	if e.from == 0 {
		return 0, false
	}
	ub := s.parents[e.from]
	first := s.edge(transition{ub.from, e.letter})
	ua, rests := s.target(first.transition), first.weight > 0 || first.state
	return s.target(transition{ua, ub.letter}), rests && ua < e.from && !differ(s.basis[ua].at(0), e.at(0))
}

// trust returns the factor by which q gains weight if commuting letters foretell it.
func (s *sieve) trust(q int) float64 {
	odds := 10 * float64(s.hits) / float64(s.misses+4)
	return 1 + odds*float64(len(s.basis))/float64(1+s.incoming[q])
}

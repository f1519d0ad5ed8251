package repair

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// submit asks the teacher about h. It returns what got the yes, or else stores
// the counterexample.
//
// Under malicious EQ a counterexample is only a claim, and stays one until the
// teacher claims the opposite: that must be the truth, since a point is never
// returned falsely after it was returned truthfully. A flexible learner can live
// with a false claim until then. For any other, the point's answer decides.
func (r *repairer) submit(ctx context.Context, h concepts.Concept) (accepted concepts.Concept, err error) {
	r.latest, h = h, r.concede(h)
	x, equal, err := r.teacher.Guess(ctx, h)
	if err != nil {
		return nil, err
	} else if equal {
		return h, nil
	}
	e, label := r.entry(x), !h.Eval(x)
	r.examples = append(r.examples, e)
	earlier := e.claim
	e.claim = concepts.AnswerOf(label)
	switch {
	case r.faults&learners.FalseCounterexamples == 0 || earlier != 0 && earlier != e.claim:
		r.relabel(e, label)
		e.certain = true
	case earlier != 0:
	case r.flexible || !r.voting:
		r.relabel(e, label)
		e.certain, r.disputed = false, append(r.disputed, e)
	default:
		r.disputed = append(r.disputed, e)
		if _, err := r.ask(ctx, x); err != nil {
			return nil, err
		}
		if !e.labelled {
			r.relabel(e, label)
		}
	}
	if r.revised {
		return nil, errRevised
	}
	return nil, nil
}

// concede returns h with an exception for each claim that is not believed. The
// teacher could otherwise repeat the claim for ever. Now it must drop a false
// one, or take it back.
func (r *repairer) concede(h concepts.Concept) concepts.Concept {
	if _, ok := r.rules.Domain.(concepts.Assignments); !ok {
		return h
	}
	var exceptions [2][]concepts.Term // by the value that they force
	for _, e := range r.disputed {
		if claim := e.claim == concepts.True; claim != e.label && claim != h.Eval(e.point) {
			t := make(concepts.Term, len(e.point))
			for v := range t {
				t[v] = concepts.Lit(v, e.point.Bit(v))
			}
			exceptions[e.claim&1] = append(exceptions[e.claim&1], t)
		}
	}
	if f, ok := h.(*concepts.DNF); ok {
		h = f.With(exceptions[1]...)
	} else if exceptions[1] != nil {
		var b concepts.Builder
		h = b.Circuit(b.Or(b.Add(h), b.Add(concepts.NewDNF(exceptions[1]...))))
	}
	if exceptions[0] != nil {
		h = concepts.NewAnd(h, concepts.Excluding(concepts.NewDNF(exceptions[0]...)))
	}
	return h
}

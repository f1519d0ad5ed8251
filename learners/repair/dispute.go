package repair

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A claim is a counterexample that may be false. If it is not believed, the next
// span hypotheses make an exception of it. The span doubles whenever it is repeated.
type claim struct {
	*entry
	span, since int // in counterexamples
}

// submit asks the teacher about h. It returns what got the yes, or else stores
// the counterexample.
//
// Under malicious EQ a counterexample is only a claim, and stays one until the
// teacher claims the opposite. That must be the truth, since a point is never
// returned falsely after it was returned truthfully.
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
	switch e.claim = concepts.AnswerOf(label); {
	case r.faults&learners.FalseCounterexamples == 0, earlier != "" && earlier != e.claim:
		r.relabel(e, label)
		e.certain = true
	case earlier == "":
		r.claims = append(r.claims, claim{e, 1, len(r.examples)})
		err = r.weigh(ctx, e)
	default:
		c := &r.claims[slices.IndexFunc(r.claims, func(c claim) bool { return c.entry == e })]
		c.span, c.since = 2*c.span, len(r.examples)
	}
	if err == nil && r.revised {
		err = errRevised
	}
	return nil, err
}

// weigh believes a new claim, unless a membership query denies it. An answer
// that was in the table already does not count, if it can be a lie: exposing
// those is what counterexamples do.
func (r *repairer) weigh(ctx context.Context, e *entry) error {
	fresh := !e.labelled
	if r.rules.Membership != concepts.NoMembership {
		if _, err := r.ask(ctx, e.point); err != nil {
			return err
		}
	}
	if !e.certain && (!fresh || !e.labelled) {
		r.relabel(e, e.claim == concepts.True)
	}
	return nil
}

// concede returns h with an exception for each claim that is not believed. The
// teacher could otherwise repeat the claim for ever. Now it must let a true one
// rest, and take a false one back. Exceptions lapse because they make a large
// hypothesis slow to judge.
func (r *repairer) concede(h concepts.Concept) concepts.Concept {
	var included, excluded []concepts.Term
	for _, c := range r.claims {
		claimed := c.claim == concepts.True
		switch words, ok := r.rules.Domain.(concepts.Words); {
		case len(r.examples) >= c.since+c.span, claimed == c.label, claimed == h.Eval(c.point):
		case ok:
			h = concepts.Automaton(h, len(words.Letters)).Except(c.point)
		case claimed:
			included = append(included, concepts.Only(c.point))
		default:
			excluded = append(excluded, concepts.Only(c.point))
		}
	}
	if included != nil {
		h = include(h, included)
	}
	if excluded != nil {
		h = concepts.NewAnd(h, concepts.Excluding(concepts.NewDNF(excluded...)))
	}
	return h
}

// include returns h or the terms, in the form of h where that is easy, so that a
// large hypothesis still shares its structure with the one before.
func include(h concepts.Concept, terms []concepts.Term) concepts.Concept {
	switch h := h.(type) {
	case *concepts.DNF:
		return h.With(terms...)
	case *concepts.And:
		parts := slices.Clone(h.Parts())
		for i, part := range parts {
			parts[i] = include(part, terms)
		}
		return concepts.NewAnd(parts...)
	}
	var b concepts.Builder
	return b.Circuit(b.Or(b.Add(h), b.Add(concepts.NewDNF(terms...))))
}

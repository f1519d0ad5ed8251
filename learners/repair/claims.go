package repair

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// claims is the part for malicious EQ, under which a counterexample is only a claim.
// It stays one until the teacher claims the opposite. That must be the truth, since a
// point is never returned falsely after it was returned truthfully.
type claims struct {
	*table
	all []*claim
}

// A claim that is not believed is an exception in the next span hypotheses. The span
// doubles whenever the claim is repeated.
type claim struct {
	*entry
	claimed     concepts.Answer
	span, since int // in counterexamples
}

// submit takes the place of [table.submit].
func (cs *claims) submit(ctx context.Context, h concepts.Concept) (accepted concepts.Concept, err error) {
	h = cs.concede(h)
	x, equal, err := cs.teacher.Guess(ctx, h)
	if err != nil {
		return nil, err
	} else if equal {
		return h, nil
	}
	e, claimed := cs.entry(x), concepts.AnswerOf(!h.Eval(x))
	cs.examples = append(cs.examples, e)
	i := slices.IndexFunc(cs.all, func(c *claim) bool { return c.entry == e })
	if i < 0 {
		return nil, cs.weigh(ctx, &claim{e, claimed, 1, len(cs.examples)})
	}
	if c := cs.all[i]; c.claimed == claimed {
		c.span, c.since = 2*c.span, len(cs.examples)
	} else {
		c.claimed = claimed
		cs.overrule(e, claimed)
	}
	return nil, nil
}

// weigh believes a new claim, unless a membership query denies it. An answer
// that was in the table already does not count, if it can be a lie: exposing
// those is what counterexamples do.
func (cs *claims) weigh(ctx context.Context, c *claim) error {
	cs.all = append(cs.all, c)
	old := c.label != ""
	if cs.rules.Membership != concepts.NoMembership {
		if _, err := cs.ask(ctx, c.point); err != nil {
			return err
		}
	}
	if !c.certain && (old || c.label == "") {
		cs.relabel(c.entry, c.claimed)
	}
	return nil
}

// concede returns h with an exception for each claim that is not believed. The
// teacher could otherwise repeat the claim for ever. Now it must let a true one
// rest, and take a false one back. Exceptions lapse because they make a large
// hypothesis slow to judge.
func (cs *claims) concede(h concepts.Concept) concepts.Concept {
	var included, excluded []concepts.Term
	for _, c := range cs.all {
		switch words, ok := cs.rules.Domain.(concepts.Words); {
		case len(cs.examples) >= c.since+c.span, c.claimed == c.label, c.claimed == h.Answer(c.point):
		case ok:
			h = concepts.Automaton(h, len(words.Letters)).Except(c.point)
		case c.claimed == concepts.True:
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
	default:
		var b concepts.Builder
		return b.Circuit(b.Or(b.Add(h), b.Add(concepts.NewDNF(terms...))))
	}
}

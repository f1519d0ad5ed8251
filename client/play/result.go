package play

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
)

// A Result is an accepted hypothesis, as people are given it.
type Result struct {
	Rules   concepts.Rules
	Concept concepts.Concept
	// Terms is nil unless the concept is monotone, and they could be worked out.
	Terms *MinimalTerms
	// Unconfirmed has the text of each term that rests on a point which LMQ omitted.
	Unconfirmed []string
	// Exact says whether the concept equals the target at omitted points too. It is
	// nil except under LMQ, and unless the teacher reveals enough.
	Exact *bool
}

// Result returns the plainest form of the report's hypothesis, which must not be
// nil. Under LMQ that includes the plainest reading of the points that the learner
// was refused. What the teacher revealed afterwards judges that reading, and never
// shapes it. With an error the result is still right, but may not be plain.
func (r Report) Result(ctx context.Context) (Result, error) {
	monotone := r.Rules.Class == concepts.ClassMonotone
	c, err := plain.Reading(ctx, r.Rules.Domain, r.Hypothesis, r.Omitted, monotone)
	if err != nil {
		c = r.Hypothesis
	}
	result := Result{Rules: r.Rules, Concept: c, Terms: minimalTerms(ctx, c)}
	if r.Rules.Membership != concepts.LMQ {
		return result, err
	}
	open := r.Omitted
	if r.Told != nil {
		result.Exact = r.Told.exact(ctx, r.Rules.Domain, c)
		if o := r.Told.Omissions; o != nil {
			open = slices.Concat(o.True, o.False)
		}
	}
	f, ok := c.(*concepts.DNF)
	if !ok && result.Terms != nil {
		f, ok = termsAmong(c, open), true
	}
	if ok {
		for _, t := range plain.Resting(f, open, monotone) {
			result.Unconfirmed = append(result.Unconfirmed, formula.Term(r.Rules.Domain.(concepts.Assignments), t))
		}
	}
	return result, err
}

// exact reports whether c, which is right at all answered points, is the target.
func (t *Told) exact(ctx context.Context, domain concepts.Domain, c concepts.Concept) *bool {
	if o := t.Omissions; o != nil {
		fails := func(p concepts.Point) bool { return !c.Eval(p) }
		return new(!slices.ContainsFunc(o.True, fails) && !slices.ContainsFunc(o.False, c.Eval))
	}
	if t.Target != nil {
		if equal, err := equiv.Equal(ctx, domain, t.Target, c); err == nil {
			return &equal
		}
	}
	return nil
}

// Fields returns the result's part of a report. If it is cut short, rest says
// where the whole is.
func (r Result) Fields(rest string) []Field {
	var fields []Field
	if r.Terms != nil {
		fields = r.Terms.fields(r.Rules.Domain.(concepts.Assignments), rest)
	} else {
		fields = []Field{Concept("result", r.Rules.Domain, r.Concept, rest)}
	}
	if r.Rules.Membership != concepts.LMQ {
		return fields
	}
	for i, line := range fields[0].Lines {
		if slices.Contains(r.Unconfirmed, line) {
			fields[0].Lines[i] += "  (unconfirmed)"
		}
	}
	doubts := Field{}
	if n := len(r.Unconfirmed); n > 0 {
		l := show.Listing{Heading: r.doubt(), Len: n, Line: func(i int) string { return r.Unconfirmed[i] }}
		doubts = List("doubt", l, shownLines, "; "+rest)
	}
	doubts.JSON = map[string]any{"unconfirmed": append([]string{}, r.Unconfirmed...)}
	exact := Field{Label: "exact", Text: r.exactness()}
	if r.Exact != nil {
		exact.JSON = map[string]any{"exact": *r.Exact}
	}
	return append(fields, doubts, exact)
}

// Notes returns what a file with the result must say, a line each.
func (r Result) Notes() []string {
	if r.Rules.Tested {
		return []string{"TESTED, NOT PROVED: this passed the tests of a program, and may be wrong where that was not run."}
	}
	if r.Rules.Membership != concepts.LMQ {
		return nil
	}
	notes := []string{"Proved equal to the target wherever the teacher answers.", "Exact? " + r.exactness() + "."}
	if len(r.Unconfirmed) > 0 {
		notes = append(notes, r.doubt()+":")
	}
	for _, term := range r.Unconfirmed {
		notes = append(notes, "unconfirmed: "+term)
	}
	return notes
}

func (r Result) doubt() string {
	return show.Count(len(r.Unconfirmed), "term") + " resting on an omitted point, which the learner could not confirm"
}

func (r Result) exactness() string {
	switch {
	case r.Exact == nil:
		return "not known: the result may be wrong where the teacher omits its answer"
	case *r.Exact:
		return "yes: the teacher reveals that the result is right at the omitted points too"
	}
	return "NO: the teacher reveals that the result is wrong at an omitted point"
}

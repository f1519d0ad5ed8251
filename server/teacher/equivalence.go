package teacher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/server/adversary"
)

// Guess answers an equivalence query. The context is the work limit: if it ends
// before the proof does, the verdict is undecided, and charged like any other.
func (t *Teacher) Guess(ctx context.Context, h concepts.Concept) (Record, error) {
	if !t.setup.Rules.Equivalence {
		return Record{}, fmt.Errorf("%w: there is no EQ, so hand in a hypothesis with FinishLesson", ErrNotGranted)
	}
	if err := t.afford(t.setup.Rules.Price); err != nil {
		return Record{}, err
	}
	if err := t.checkHypothesis(h); err != nil {
		return Record{}, err
	}
	var r Record
	var err error
	if p, ok := t.falsehood(h); ok {
		r.Verdict, r.False = concepts.Verdict{Outcome: concepts.Different, Counterexample: p}, true
	} else if r.Verdict, err = t.compare(ctx, h); err != nil {
		return Record{}, err
	}
	t.judged(r)
	t.Proposed(h)
	switch r.Verdict.Outcome {
	case concepts.Equal:
		t.state = Solved
	case concepts.Passed:
		t.state = Tested
	}
	r.State = t.settle()
	return r, nil
}

// Finish ends the lesson. Where there is no EQ it judges h, once, truthfully
// and free. With a nil h the learner gives up.
func (t *Teacher) Finish(ctx context.Context, h concepts.Concept) (Record, error) {
	if err := t.afford(0); err != nil {
		return Record{}, err
	}
	if h == nil {
		t.state = Abandoned
		return Record{State: t.state}, nil
	}
	if t.setup.Rules.Equivalence {
		return Record{}, fmt.Errorf("%w: they grant EQ, so propose the hypothesis there", ErrNotGranted)
	}
	if err := t.checkHypothesis(h); err != nil {
		return Record{}, err
	}
	v, err := t.compare(ctx, h)
	if err != nil {
		return Record{}, err
	}
	t.state = map[concepts.Outcome]State{concepts.Equal: Solved, concepts.Different: Wrong, concepts.Undecided: Undecided}[v.Outcome]
	return Record{State: t.state}, nil
}

func (t *Teacher) checkHypothesis(h concepts.Concept) error {
	rules := t.setup.Rules
	if err := rules.Domain.Admit(h); err != nil {
		return fmt.Errorf("%w: it %w", ErrHypothesis, err)
	}
	if s, l := h.Shape(), rules.Limits; s.Size > l.HypothesisSize || s.Depth > l.HypothesisDepth {
		return fmt.Errorf("%w: the hypothesis has size %d and depth %d, and the limits are %d and %d",
			ErrLimit, s.Size, s.Depth, l.HypothesisSize, l.HypothesisDepth)
	}
	if form, ok := proper(rules, h); !ok {
		return fmt.Errorf("%w: write it as %s", ErrImproper, form)
	}
	return nil
}

// compare is the truthful EQ. Only the end of the work limit leaves it undecided,
// and the tests of a program have none.
func (t *Teacher) compare(ctx context.Context, h concepts.Concept) (concepts.Verdict, error) {
	if err := t.arm(); err != nil {
		return concepts.Verdict{}, err
	}
	v, err := t.target.Compare(ctx, h, equiv.Search{
		Style:  t.strategy.Style(),
		Rand:   concepts.Rand(t.setup.Seed, "counterexample "+strconv.Itoa(t.past.Cost.Equivalence)),
		Within: t.setup.Region,
		Ignore: t.omitted,
	})
	switch {
	case err != nil && errors.Is(err, ctx.Err()) && !t.setup.Rules.Tested:
		return concepts.Verdict{Outcome: concepts.Undecided}, nil
	case err != nil || v.Outcome != concepts.Different || t.target.Concept() == nil:
		return v, err
	}
	differs := func(p concepts.Point) bool { return h.Answer(p) != t.target.Concept().Answer(p) && t.counts(p) }
	v.Counterexample, err = t.choose(h, v.Counterexample, differs)
	if err == nil && t.traces != nil {
		v.Counterexample, v.Trace = t.cut(v.Counterexample, differs)
	}
	return v, err
}

// choose lets the strategy put another counterexample in place of the one that
// was found. Neither is believed until it has been evaluated on both sides.
func (t *Teacher) choose(h concepts.Concept, found concepts.Point, differs func(concepts.Point) bool) (concepts.Point, error) {
	if !differs(found) {
		return "", errors.New("the search for a counterexample returned a point that is none")
	}
	p := t.strategy.Choose(adversary.Dispute{Hypothesis: h, Found: found, Differs: differs, Past: t.past})
	if p != found && (t.setup.Rules.Domain.Check(p) != nil || !differs(p)) {
		return found, nil
	}
	return p, nil
}

// counts reports whether EQ may return p. Under LMQ it never returns an omitted point.
func (t *Teacher) counts(p concepts.Point) bool {
	return !t.outside(p) && !slices.Contains(t.omitted, p)
}

// judged charges for an EQ and remembers what its counterexample rules out.
func (t *Teacher) judged(r Record) {
	t.past.Cost.Equivalence++
	t.transcribe(adversary.Exchange{Verdict: r.Verdict})
	t.past.RoundFaults = 0
	if r.Verdict.Outcome != concepts.Different {
		return
	}
	p := r.Verdict.Counterexample
	if t.traces != nil {
		t.ran(p, r.Verdict.Trace)
	}
	if r.False && !t.cited[p] {
		t.falsehoods, t.unrepeated = append(t.falsehoods, p), append(t.unrepeated, p)
	} else if i := slices.Index(t.unrepeated, p); i >= 0 {
		t.unrepeated = slices.Delete(t.unrepeated, i, i+1)
	}
	if t.setup.Rules.Membership == concepts.LMQ || t.setup.FalseCounterexamples > 0 {
		t.cited[p] = true
	}
}

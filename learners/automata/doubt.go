package automata

import "math"

// A doubt is a transition's part in the blame for one counterexample. It weighs
// against the target that the transition then had.
type doubt struct {
	target *state
	factor float64
	// explained is shared by the suspects of one counterexample. Once one of them
	// has turned out to lead to a new state, the others are no longer in doubt.
	explained *bool
}

// What a blame does to the odds on a transition's target.
const (
	// blamedByTruth is for a sole suspect at which the counterexample itself
	// differs from the target. Only a lie about the target can have misled that trace.
	blamedByTruth = 0.05
	// blamedByAnswers is for a trace that rests on other answers.
	blamedByAnswers = 0.5
	// leastRisk is added to each suspect's chance of being wrong, so that no
	// confidence escapes all blame.
	leastRisk = 0.02
)

// doubt shares out the blame among the suspects, by their chances of being wrong.
// The dearer an equivalence query is, the fewer may be spent on second opinions.
//
// Say that two suspects have risks of 0.3 and 0.1, and a counterexample costs 1.
// Then the odds on their targets fall to 0.5^¾ = 0.59 and 0.5^¼ = 0.84 of what they were.
func (h *hunch) doubt(suspects []jump) {
	risk := func(j jump) float64 { return 1 - h.belief(j.transition).confidence + leastRisk }
	total := 0.0
	for _, j := range suspects {
		total += risk(j)
	}
	explained := new(bool)
	for _, j := range suspects {
		factor := math.Pow(blamedByAnswers, float64(max(1, h.eqPrice))*risk(j)/total)
		if len(suspects) == 1 && j.node.after(j.suffix).certain {
			factor = min(factor, blamedByTruth)
		}
		b := h.belief(j.transition)
		b.doubts = append(b.doubts, doubt{j.to, factor, explained})
		h.reopen(b)
	}
}

// against returns the product of the doubts that stand against the target q, and whether any does.
func (b *belief) against(q *state) (factor float64, blamed bool) {
	factor = 1
	for _, d := range b.doubts {
		if d.target == q && !*d.explained {
			factor, blamed = factor*d.factor, true
		}
	}
	return factor, blamed
}

// explain takes in that b leads to a new state, which accounts for all that it was blamed for.
func (b *belief) explain() {
	for _, d := range b.doubts {
		*d.explained = true
	}
	b.doubts = nil
}

package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Hunch is L# (Vaandrager, Garhewal, Rot and Wißmann 2022) with degrees of belief.
//
// As in L#, all answers go into one observation tree. The states form its basis,
// and each frontier transition is asked about suffixes that separate the states
// from which it is not yet apart. If it is apart from them all, it is promoted.
// As in TTT, the suffixes are chosen short, and a counterexample is used until it
// is one no more. Hunch departs from L# in one thing: where L# has a set of
// candidates, it has a probability for each, and one for a state not yet seen.
//
//   - The prior is a few hunches, each as strong as it has been right (prior.go).
//   - The likelihood is apartness made gradual. An answer that may be a lie only
//     weakens a candidate, and a missing one is made up for by the hypothesis (evidence.go).
//   - A query is asked only if it is cheaper than the risk that it removes. So a
//     likely target is left for an equivalence query to check (identify.go).
//
// With honest answers a candidate that is apart has probability 0. So the basis is
// pairwise apart and has at most n states, and each counterexample rules out a
// candidate of a transition for good: there are at most kn² + 1 equivalence queries.
// Nothing is proved about its membership queries, or about any cost under faults.
var Hunch = learners.Learner{
	Name:        "hunch",
	Summary:     "automata, also under lies and missing answers, by L# with degrees of belief",
	Classes:     classes,
	Membership:  true,
	Equivalence: true,
	Proper:      true,
	Tolerates:   learners.Lies | gaps,
	Unbounded:   learners.Omissions,
	Learn:       learnByHunch,
}

// gaps are the faults that leave scattered words without an answer.
const gaps = learners.Silence | learners.Omissions

// A hunch is the state of the learner [Hunch].
type hunch struct {
	*machine
	prior
	beliefs [][]belief // by state and letter
	open    []*belief  // those that are being identified

	eqPrice int
	lies    int     // the bound in the rules
	lieRate float64 // the chance that an answer is one, as estimated
	silence float64 // the chance that a query gets no answer, as far as the rules say

	// Counterexamples so far, those that took a query to trace, and what all of it cost.
	rounds, traced, losses int

	signatures signatures
	search     search
}

func learnByHunch(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	faults, tree := learners.FaultsOf(rules), newObservations(o, rules)
	tree.maySilence, tree.mayLie, tree.traces = faults&gaps != 0, faults&learners.Lies != 0, concepts.HasOutputs(rules.Domain)
	tree.tested = rules.Tested
	m, err := newMachine(ctx, tree)
	if err != nil {
		return nil, err
	}
	h := &hunch{machine: m, prior: newPrior(), silence: max(0, rules.P), eqPrice: rules.Price, lies: rules.Faults}
	h.extend(m.start())
	if err := h.close(ctx); err != nil {
		return nil, err
	}
	for {
		accepted, x, err := h.guess(ctx)
		if accepted != nil || err != nil {
			return accepted, err
		}
		if err := h.refine(ctx, x); err != nil {
			return nil, err
		}
	}
}

// refine uses a counterexample for as long as it changes the hypothesis. With
// honest answers that is until it is none. Otherwise the trace may have been
// misled, and the next counterexample is a cheaper second opinion than a false state.
func (h *hunch) refine(ctx context.Context, x counterexample) error {
	h.rounds++
	h.losses += h.eqPrice
	if h.traces {
		h.losses += h.price(len(x.word))
	}
	for changed := true; changed && h.wrong(x); {
		suspects, err := h.trace(ctx, x)
		if err != nil {
			return err
		}
		targets := make([]*state, len(suspects))
		for i, j := range suspects {
			targets[i] = j.to
		}
		h.doubt(suspects)
		if err := h.close(ctx); err != nil {
			return err
		}
		changed = false
		for i, j := range suspects {
			changed = changed || j.to != targets[i]
		}
	}
	return nil
}

// trace returns the jumps that x casts doubt on. An output that was only presumed
// gives way to x, and the first time that explains x in full. Later it stands if
// x comes to its state by a jump, which may belong to a state with another output.
func (h *hunch) trace(ctx context.Context, x counterexample) ([]jump, error) {
	before := h.spent
	b, err := h.blame(ctx, x)
	if h.spent > before {
		h.traced++
		h.losses += h.spent - before
	}
	if !b.presumption {
		return b.jumps, err
	}
	source, owner := h.sourceAt(x.word)
	_, again := h.presumed[source]
	byJump := len(b.jumps) > 0 && b.jumps[len(b.jumps)-1].to == owner
	if !again || !byJump {
		h.presumed[source], h.changed[owner] = x.truth, true
	}
	if !again {
		return nil, nil
	}
	return b.jumps, nil
}

const (
	// mostLies is the highest rate of lies that is reckoned with. Any more would
	// leave single answers too weak to act on.
	mostLies = 0.05
	// horizon is how many times the answers so far a lesson is taken to last.
	horizon = 4
	// hiddenLies stands in for a secret bound.
	hiddenLies = 16
)

// estimateLies spreads the lies that the teacher may tell over the whole lesson.
func (h *hunch) estimateLies() {
	if !h.mayLie {
		return
	}
	lies := h.lies
	if lies == concepts.Undisclosed {
		lies = hiddenLies
	}
	h.lieRate = min(mostLies, float64(lies)/float64(horizon*(h.total+1)))
}

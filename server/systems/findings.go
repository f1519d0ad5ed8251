package systems

import (
	"math"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
)

// findings says what lies behind a hypothesis that has passed.
func (t *target) findings(h *hypothesis) *concepts.Findings {
	tests := 0
	for range h.suite(t.ExtraStates) {
		tests++
	}
	complete := show.Sprintf("No other machine of up to %s passes the same %s", show.Count(h.Len()+t.ExtraStates, "state"), show.Count(tests, "systematic test"))
	givenUp := t.tree.givenUpWord(h.Machine)
	switch {
	case givenUp != "":
		complete += show.Sprintf(", but some steps never had an answer, such as the last of %s. There the result is a guess", t.quote(givenUp))
	case t.tree.dissent > 0:
		complete += ", unless a flaky run hid its difference"
	}
	sentences := []string{
		complete + ".",
		show.Sprintf("A larger one may differ. If that shows in 1 random walk of %d, the %d that passed had a chance of %.6g%% to find it.",
			rarity, t.walks(), 100*t.Confidence),
	}
	if p := t.flakiest(h); p.dissent > 0 {
		sentences = append(sentences, show.Sprintf("The flakiest transition went wrong %d of %d times. The last output of %s is %s, but was also %s.",
			p.dissent, p.votes, t.quote(p.word), show.Output(h.Answer(p.word)), show.Output(p.other)))
	}
	return &concepts.Findings{RulesOut: sentences, Flakiness: t.flakes(h)}
}

// flakiest returns the poll of the transition that is surest to be the noisiest: that
// with most dissent for its votes, after two standard deviations are taken off.
func (t *target) flakiest(h *hypothesis) (worst poll) {
	worstNoise := math.Inf(-1)
	for _, polls := range t.tree.polls(h.Machine) {
		for _, p := range polls {
			noise := (float64(p.dissent) - 2*math.Sqrt(float64(p.dissent))) / float64(p.votes)
			if p.dissent > 0 && noise > worstNoise {
				worst, worstNoise = p, noise
			}
		}
	}
	return worst
}

// flakes counts the runs that disagree with h, by the first output that does.
func (t *target) flakes(h *hypothesis) []concepts.Flake {
	var runs, wrong, crashed, hung int
	for _, r := range t.runner.Record() {
		if r.Point == Restart {
			continue
		}
		runs++
		switch firstDifference(r.Outputs, h.Trace(r.Point)[1:]) {
		case concepts.Unanswered:
		case Crashed:
			crashed++
		case Hung:
			hung++
		default:
			wrong++
		}
	}
	return []concepts.Flake{
		{Kind: "wrong outputs", Seen: wrong, Of: runs},
		{Kind: "crashes", Seen: crashed, Of: runs},
		{Kind: "hangs", Seen: hung, Of: runs},
	}
}

// firstDifference returns the first output that is not as expected, or else [concepts.Unanswered].
func firstDifference(outputs, expected []concepts.Answer) concepts.Answer {
	for i, output := range outputs {
		if output != expected[i] && output != concepts.Unanswered {
			return output
		}
	}
	return concepts.Unanswered
}

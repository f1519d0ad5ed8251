package systems

import (
	"math"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

// findings says what lies behind a hypothesis that has passed.
func (t *target) findings(h *hypothesis) *concepts.Findings {
	tests := 0
	for range h.suite(t.ExtraStates) {
		tests++
	}
	complete := show.Sprintf("No other machine of up to %s passes the same %s", show.Count(h.Len()+t.ExtraStates, "state"), show.Count(tests, "systematic test"))
	givenUp := t.tree.shortest(h.Machine, func(n *node, _ concepts.Answer) bool { return n.givenUp() })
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
	a := t.account(h)
	if p := a.flakiest(); p.wrong > 0 {
		sentences = append(sentences, show.Sprintf("The flakiest transition went wrong %d of %d times. The last output of %s is %s, but was also %s.",
			p.wrong, p.taken, t.quote(p.word), show.Output(h.Answer(p.word)), show.Output(p.other)))
	}
	return &concepts.Findings{RulesOut: sentences, Flakiness: []concepts.Flake{
		{Kind: "wrong outputs", Seen: a.wrong, Of: a.runs},
		{Kind: "crashes", Seen: a.crashed, Of: a.runs},
		{Kind: "hangs", Seen: a.hung, Of: a.runs},
	}}
}

// An account holds all runs against a hypothesis. Each counts up to its first wrong
// output, after which the system may have been in any state.
type account struct {
	runs, wrong, crashed, hung int
	polls                      []poll // by state, and then by letter
	// Of the wrong outputs that are no mere delays, first is the earliest, with its word. relapsed
	// says that one came after its transition had gone right, as those of noise do.
	first struct {
		word   concepts.Point
		output concepts.Answer
	}
	relapsed bool
	// stray is the last run that went wrong right after one that did not.
	stray conflict
}

// A poll counts how often a transition was taken, and how often it went wrong.
type poll struct {
	taken, wrong int
	// word is the shortest that ended by going wrong there, and other its last output.
	word  concepts.Point
	other concepts.Answer
}

func (t *target) account(h *hypothesis) *account {
	a := &account{polls: make([]poll, h.Len()*h.Letters())}
	var before concepts.Point // the last run's word, if that was right
	for _, r := range t.runner.Record() {
		switch wrong := a.add(h, r); {
		case wrong == "":
			before = r.Point
		case before != "":
			a.stray, before = conflict{word: wrong, before: before}, ""
		}
	}
	return a
}

// add returns the run's word up to its first wrong output, or "".
func (a *account) add(h *hypothesis, r teacher.Run) concepts.Point {
	if r.Point == Restart {
		return ""
	}
	a.runs++
	states := h.states(r.Point)
	for i, output := range r.Outputs {
		if output == concepts.Unanswered {
			continue
		}
		p := &a.polls[states[i]*h.Letters()+int(r.Point[i])]
		p.taken++
		if _, expected := h.Step(states[i], int(r.Point[i])); output == expected {
			continue
		}
		p.wrong++
		if !delay(output) {
			a.relapsed = a.relapsed || p.wrong < p.taken
			if a.first.word == "" {
				a.first.word, a.first.output = r.Point[:i+1], output
			}
		}
		if p.word == "" || i < len(p.word)-1 {
			p.word, p.other = r.Point[:i+1], output
		}
		switch output {
		case Crashed:
			a.crashed++
		case Hung:
			a.hung++
		default:
			a.wrong++
		}
		return r.Point[:i+1]
	}
	return ""
}

// flakiest returns the poll that is surest to be the noisiest: that which went wrong
// most often for the times it was taken, after two standard deviations are taken off.
func (a *account) flakiest() (worst poll) {
	noise := func(p poll) float64 { return (float64(p.wrong) - 2*math.Sqrt(float64(p.wrong))) / float64(p.taken) }
	for _, p := range a.polls {
		if p.wrong > 0 && (worst.wrong == 0 || noise(p) > noise(worst)) {
			worst = p
		}
	}
	return worst
}

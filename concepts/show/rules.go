package show

import (
	"strings"

	"github.com/fallible/fallible/concepts"
)

// A Fact is a few sentences under a label.
type Fact struct{ Label, Text string }

// Rules explains a lesson's rules to someone who has not read the papers. Each term
// of the protocol comes in brackets, after its meaning.
func Rules(r concepts.Rules) []Fact {
	return []Fact{{"Target", target(r)}, {"Asking", asking(r)}, {"Guessing", guessing(r)}, {"Cost", prices(r)}}
}

// classes says what each is, and what its size and width count.
var classes = map[concepts.Class]struct{ meaning, size, part string }{
	concepts.ClassBoolean:          {"Any Boolean function", "part", "part"},
	concepts.ClassMonotone:         {"An OR of ANDs with no negation (monotone DNF)", "term", "term"},
	concepts.ClassDNF:              {"An OR of ANDs (DNF)", "term", "term"},
	concepts.ClassCNF:              {"An AND of ORs (CNF)", "clause", "clause"},
	concepts.ClassTree:             {"A decision tree", "leaf node", "path"},
	concepts.ClassParity:           {"An XOR of some variables, or its negation (parity)", "variable", "part"},
	concepts.ClassDFA:              {"A deterministic finite automaton (DFA)", "state", "part"},
	concepts.ClassMoore:            {"A machine with an output in each state (Moore machine)", "state", "part"},
	concepts.ClassMealy:            {"A machine with an output on each transition (Mealy machine)", "state", "part"},
	concepts.ClassAddressing:       {"A secret address (addressing)", "part", "part"},
	concepts.ClassParityAddressing: {"A secret address, told by parities (parity addressing)", "part", "part"},
}

func target(r concepts.Rules) string {
	class := classes[r.Class]
	text := class.meaning + " on " + r.Domain.String()
	if r.Size > 0 {
		text += ", with at most " + Count(r.Size, class.size)
	}
	if r.Width > 0 {
		text += Sprintf(", and at most %s in a %s", Count(r.Width, "variable"), class.part)
	}
	return text + "."
}

func atMost(bound int, noun string) string {
	if bound == concepts.Undisclosed {
		return "a secret number of " + noun + "s"
	}
	return "at most " + Count(bound, noun)
}

func asking(r concepts.Rules) string {
	const (
		ask     = "Ask for the target's value at any point. "
		forGood = " Asking again changes nothing."
	)
	chance := Sprintf("leaves each new point unanswered with a chance of %.4g%%", 100*r.P)
	switch {
	case r.Membership == concepts.NoMembership:
		return "You cannot ask for values."
	case r.Tested:
		return ask + "The teacher runs a program, which may be flaky or give no answer."
	case r.Membership == concepts.IMQ:
		return ask + "The teacher " + chance + ", and never lies (IMQ)." + forGood
	case r.Region:
		return ask + "The teacher answers only inside a secret region, and never lies (LMQ)." + forGood
	case r.Membership == concepts.LMQ:
		return ask + "The teacher keeps silent on " + atMost(r.Faults, "point") + " of its choosing, and never lies (LMQ)." + forGood
	case r.Membership == concepts.MMQ && r.P > 0:
		return ask + "The teacher lies on " + atMost(r.Faults, "point") + " of its choosing (MMQ), and " + chance + "." + forGood
	case r.Membership == concepts.MMQ:
		return ask + "The teacher lies on " + atMost(r.Faults, "point") + " of its choosing (MMQ)." + forGood
	}
	return ask + "The teacher always tells the truth (MQ)."
}

func guessing(r concepts.Rules) string {
	sentences := []string{"Propose a hypothesis (EQ). The teacher proves it right, or returns a point at which it is wrong: a counterexample."}
	switch {
	case !r.Equivalence:
		sentences[0] = "You get no counterexamples (no EQ): hand in one hypothesis at the end, and it is judged."
	case r.Tested:
		sentences[0] = "Propose a hypothesis (EQ). The teacher tests it, and returns a point at which it is wrong if a test finds one. Passing is no proof."
	}
	if r.Membership == concepts.LMQ {
		sentences = append(sentences, "It may be wrong where the teacher keeps silent (non-strict).")
	}
	if r.FalseCounterexamples != 0 {
		sentences = append(sentences, "On "+atMost(r.FalseCounterexamples, "point")+" the counterexample is false: the hypothesis is right there.")
	}
	if r.Proper {
		sentences = append(sentences, "A hypothesis must be written in the target's own form (proper).")
	}
	return strings.Join(sentences, " ")
}

func prices(r concepts.Rules) string {
	text := "1 for each new point"
	if concepts.HasOutputs(r.Domain) {
		text = "1 for each new word or counterexample, and 1 for each of its letters"
	}
	if r.Equivalence && r.Price > 0 {
		text += Sprintf("; %d for each hypothesis", r.Price)
	}
	if r.Budget > 0 {
		return text + Sprintf(". A lesson may cost at most %d.", r.Budget)
	}
	return text + "."
}

package learners

import (
	"strings"

	"github.com/fallible/fallible/concepts"
)

// Missing is the faults that leave a point unanswered.
const Missing = Silence | Omissions | Region

func (f Faults) String() string {
	var names []string
	for i, name := range []string{"missing answers", "omissions", "silence outside a region", "lies", "false counterexamples"} {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "no faults"
	}
	return strings.Join(names, " and ")
}

// Exposed returns the faults that the rules allow in the queries that l asks.
// False counterexamples always count, because where EQ is granted, only its yes
// solves a lesson.
func (l Learner) Exposed(rules concepts.Rules) Faults {
	f := FaultsOf(rules)
	if !l.Membership {
		f &= FalseCounterexamples
	}
	return f
}

// Untolerated returns the faults from which a wrapper must shield l.
func (l Learner) Untolerated(rules concepts.Rules) Faults { return l.Exposed(rules) &^ l.Tolerates }

// Without returns the rules as a base learner sees them from behind a wrapper
// that shields it from the given faults.
func Without(f Faults, rules concepts.Rules) concepts.Rules {
	f &= FaultsOf(rules)
	switch left := FaultsOf(rules) &^ f; {
	case f&^FalseCounterexamples == 0:
	case left&Lies != 0:
		rules.P = 0
	case left&Silence != 0:
		rules.Membership, rules.Faults = concepts.IMQ, 0
	default:
		rules.Membership, rules.P, rules.Faults, rules.Region = concepts.MQ, 0, 0, false
	}
	if f&FalseCounterexamples != 0 {
		rules.FalseCounterexamples = 0
	}
	return rules
}

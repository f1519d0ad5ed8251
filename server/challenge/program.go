package challenge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/teacher"
)

// takeProgram sets the rules for a real target. Its faults are its own: a flaky
// run is a lie, and one that cannot be judged a silence.
func (r *Recipe) takeProgram(Env) error {
	p, class := r.Program, concepts.Class(r.Class)
	switch {
	case r.Target != "" || r.Output != "":
		return errors.New("the program is the target, so there can be no other, and no output to choose")
	case cmp.Or(r.Oracle, "mq") != "mq" || r.FalseCounterexamples != 0 || r.NoEquivalence || r.HideBounds || r.shared.Counterexample != "random":
		return errors.New("a program has its own faults and counterexamples, so the oracle and EQ cannot be set")
	case class != "" && class != p.Class && (class != concepts.ClassMonotone || p.Class != concepts.ClassBoolean):
		return fmt.Errorf("the class %q cannot be promised of this program; of one with switches, only monotone can", class)
	}
	r.Rules = concepts.Rules{
		Domain: p.Domain, Class: cmp.Or(class, p.Class), Proper: r.Proper,
		Membership: concepts.MMQ, Faults: concepts.Undisclosed, P: concepts.Undisclosed,
		Equivalence: true, Tested: true, Jobs: p.Jobs,
	}
	// The teacher does not know which runs lied, so it has nothing to reveal.
	r.shared.Program, r.shared.SharedRuns, r.shared.Reveal = p.Fingerprint, p.Shared, teacher.RevealNothing
	return nil
}

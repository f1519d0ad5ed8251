// Package catalog finds learners and wrappers by name, says which pairs are
// sound under the public rules of a lesson, and chooses one.
//
// A [Catalog] is a plain value. To add an algorithm, append it to [Builtin].
package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/learners"
)

// Auto is the name that leaves the choice of a learner or wrapper to the catalog.
const Auto = "auto"

// A Catalog lists algorithms. Within a list, names are distinct.
type Catalog struct {
	Learners []learners.Learner
	Wrappers []Wrapper
}

// A Wrapper is a wrapper with its default settings, and the way to change them.
type Wrapper struct {
	learners.Wrapper
	// Settings shows what may follow the name and a colon, as in "steps=T".
	Settings string
	// Configure, if set, returns the wrapper with the given settings. It reports
	// mistakes through [spec.Spec.Failf].
	Configure func(s *spec.Spec, domain concepts.Domain, readFile func(string) ([]byte, error)) learners.Wrapper
}

// A Pair is a base learner under a wrapper.
type Pair struct {
	Learner learners.Learner
	Wrapper learners.Wrapper
}

// String returns the flags that select the pair.
func (p Pair) String() string { return "--learner " + p.Learner.Name + " --wrapper " + p.Wrapper.Name }

// Check says why the pair may fail under the rules. If it says nothing, the pair
// is sound: given enough queries it learns every target, whatever the teacher does.
func (p Pair) Check(rules concepts.Rules) error {
	if err := suits(p.Learner, rules); err != nil {
		return fmt.Errorf("%s %w", p.Learner.Name, err)
	}
	if err := p.Wrapper.Fits(p.Learner, rules); err != nil {
		return fmt.Errorf("%s under %s: %w", p.Learner.Name, p.Wrapper.Name, err)
	}
	return nil
}

// suits says why l could not learn under the rules even from an honest teacher.
func suits(l learners.Learner, rules concepts.Rules) error {
	switch {
	case !learns(l, rules):
		return fmt.Errorf("learns the class %s, but the target's is %s", join(l.Classes, " or "), rules.Class)
	case l.Membership && rules.Membership == concepts.NoMembership:
		return errors.New("needs membership queries, and none are granted")
	case l.Equivalence && !rules.Equivalence:
		return errors.New("needs equivalence queries, and none are granted")
	case rules.Proper && (!l.Proper || !slices.Contains(l.Classes, rules.Class)):
		return fmt.Errorf("guesses outside the class %s, and hypotheses must be proper", rules.Class)
	case l.Requires != nil:
		if err := l.Requires(rules); err != nil {
			return fmt.Errorf("cannot learn here: %w", err)
		}
	}
	return nil
}

func learns(l learners.Learner, rules concepts.Rules) bool {
	_, boolean := rules.Domain.(concepts.Assignments)
	return slices.Contains(l.Classes, rules.Class) || boolean && slices.Contains(l.Classes, concepts.ClassBoolean)
}

// Sound returns the pairs that are sound under the rules, with the wrappers'
// default settings. The one that [Auto] chooses comes first.
func (c Catalog) Sound(rules concepts.Rules) []Pair {
	return slices.DeleteFunc(c.preferred(rules), func(p Pair) bool { return p.Check(rules) != nil })
}

func join[S ~string](words []S, separator string) string {
	plain := make([]string, len(words))
	for i, w := range words {
		plain[i] = string(w)
	}
	return strings.Join(plain, separator)
}

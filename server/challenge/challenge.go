// Package challenge turns a description of lessons, as people write it in flags
// or a contest's file, into a recipe from which lessons are drawn.
package challenge

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/generate"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/teacher"
)

// A Challenge describes lessons. Only Target is required.
type Challenge struct {
	Name, Description string
	// Target is a file, a formula or a generator, and Output one of a file's outputs.
	Target, Output string
	// Program, unless nil, takes the place of Target.
	Program *teacher.Program
	// Oracle is the membership query and its faults, such as "mmq:lies=4".
	Oracle string
	// Counterexample names a strategy of [adversary.Catalog].
	Counterexample string
	// Class, if set, is announced in place of the one that the target's form shows.
	Class string
	// Budget, unless 0, is the most that a lesson may cost, and Price that of an EQ.
	Budget, Price        int
	FalseCounterexamples int
	NoEquivalence        bool
	Proper               bool
	// HideBounds keeps the bounds on faults out of the public rules.
	HideBounds bool
	Reveal     teacher.Reveal
	// Limits that are 0 take their defaults.
	Limits concepts.Limits
}

// An Env is what the names in a challenge refer to. The zero Env is ready for use.
type Env struct {
	// ReadFile defaults to [ReadFile].
	ReadFile func(name string) ([]byte, error)
	// ReadWithin reads a file that another includes, from that one's folder. It
	// defaults to [ReadWithin] or, if ReadFile is set, to that of folder+name.
	ReadWithin func(folder, name string) ([]byte, error)
	// Adversaries defaults to [adversary.Builtin].
	Adversaries adversary.Catalog
	// DefaultAdversary is for an oracle that names none. It defaults to "random".
	DefaultAdversary string
}

// A FieldError says which field of a [Challenge] is at fault.
type FieldError struct {
	Field string
	Err   error
}

func (e *FieldError) Error() string { return e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// A Recipe is a challenge that has been checked, with its files read.
type Recipe struct {
	Challenge
	// Rules are those of every lesson.
	Rules concepts.Rules
	// Included names the files that the target includes, from its own [Folder].
	Included []string
	// Generated says that each lesson has a fresh target.
	Generated bool
	// Adversaries is the catalog that [teacher.New] needs for the lessons.
	Adversaries adversary.Catalog

	shared         teacher.Setup
	target, region generate.Generator
}

// Draw returns the lesson that a seed gives.
func (r *Recipe) Draw(seed uint64) teacher.Setup {
	s := r.shared
	s.Rules, s.Seed = r.Rules, seed
	if r.Program == nil {
		s.Target = r.target.Draw(concepts.Rand(seed, "target"))
	}
	if r.Rules.Region {
		s.Region = r.region.Draw(concepts.Rand(seed, "region"))
	}
	return s
}

// Compile checks a challenge and reads its files. Its errors are [*FieldError].
func Compile(c Challenge, env Env) (*Recipe, error) {
	env = env.withReaders()
	if env.Adversaries.Strategies == nil {
		env.Adversaries = adversary.Builtin()
	}
	r := &Recipe{Challenge: c, Adversaries: env.Adversaries}
	r.shared = teacher.Setup{Counterexample: cmp.Or(c.Counterexample, "random"), Reveal: c.Reveal}
	type step struct {
		field string
		run   func(Env) error
	}
	steps := []step{
		{"Target", r.readTarget},
		{"Class", r.announce},
		{"Oracle", r.readOracle},
		{"NoEquivalence", r.grantEquivalence},
		{"FalseCounterexamples", r.allowFalsehoods},
		{"Counterexample", r.checkStrategy},
	}
	if c.Program != nil {
		steps = []step{{"Program", r.takeProgram}}
	}
	for _, step := range append(steps, step{"Price", r.setPrice}, step{"Budget", r.setLimits}) {
		if err := step.run(env); err != nil {
			return nil, &FieldError{step.field, err}
		}
	}
	return r, nil
}

// scene returns a lesson on which to try the settings of an adversary or strategy.
func (r *Recipe) scene() adversary.Scene {
	s := r.Draw(0)
	return adversary.Scene{Rules: s.Rules, Target: s.Target, Faults: s.Faults}
}

func (r *Recipe) grantEquivalence(Env) error {
	r.Rules.Equivalence = !r.NoEquivalence
	if r.NoEquivalence && r.Rules.Membership == concepts.NoMembership {
		return errors.New("with no membership queries and no EQ there is nothing to ask")
	}
	return nil
}

func (r *Recipe) allowFalsehoods(Env) error {
	n := r.FalseCounterexamples
	switch {
	case n < 0 || n > maxFaults:
		return fmt.Errorf("the bound on false counterexamples is %d, want 0 to %d", n, maxFaults)
	case n > 0 && r.NoEquivalence:
		return errors.New("false counterexamples need EQ")
	case n > 0 && concepts.HasOutputs(r.Rules.Domain):
		return errors.New("a machine's counterexample comes with its true outputs, so it cannot be false: choose one output to learn")
	}
	r.shared.FalseCounterexamples, r.Rules.FalseCounterexamples = n, r.disclose(n)
	return nil
}

// disclose returns a bound on faults as the rules show it.
func (r *Recipe) disclose(bound int) int {
	if r.HideBounds && bound > 0 {
		return concepts.Undisclosed
	}
	return bound
}

func (r *Recipe) checkStrategy(env Env) error {
	_, err := env.Adversaries.Strategy(r.shared.Counterexample, r.scene())
	return err
}

func (r *Recipe) setPrice(Env) error {
	if r.Price < 0 || r.Price > math.MaxInt32 {
		return fmt.Errorf("the price of an EQ is %d, want 1 to %d", r.Price, math.MaxInt32)
	}
	r.Rules.Price = r.Price
	if !concepts.HasOutputs(r.Rules.Domain) { // a machine's counterexample is charged as a word
		r.Rules.Price = cmp.Or(r.Price, 1)
	}
	return nil
}

// traceLength bounds the letters in one call to a machine with outputs. With outputs
// of up to 250 bytes, the reply then fits the 4 MiB that a gRPC client takes by default.
const traceLength = 1 << 14

func (r *Recipe) setLimits(Env) error {
	l, d := r.Limits, concepts.DefaultLimits()
	if concepts.HasOutputs(r.Rules.Domain) {
		d.WordLength = traceLength
	}
	r.Rules.Budget, r.Rules.Limits = r.Budget, concepts.Limits{
		Batch:           cmp.Or(l.Batch, d.Batch),
		WordLength:      cmp.Or(l.WordLength, d.WordLength),
		HypothesisSize:  cmp.Or(l.HypothesisSize, d.HypothesisSize),
		HypothesisDepth: cmp.Or(l.HypothesisDepth, d.HypothesisDepth),
	}
	switch {
	case min(l.Batch, l.WordLength, l.HypothesisSize, l.HypothesisDepth) < 0 || l.Batch > d.Batch || l.HypothesisSize > d.HypothesisSize:
		return fmt.Errorf("no limit may be negative, and a daemon reads at most %d points or a hypothesis of size %d", d.Batch, d.HypothesisSize)
	case r.Budget < 0:
		return fmt.Errorf("the budget is %d, want 1 or more, or 0 for none", r.Budget)
	case r.Budget > 0 && r.Rules.Equivalence && r.Budget < r.Rules.Price:
		return fmt.Errorf("the budget of %d does not cover one EQ, which costs %d", r.Budget, r.Rules.Price)
	}
	return nil
}

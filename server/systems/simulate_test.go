package systems_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/systems"
	"github.com/fallible/fallible/server/teacher"
)

var timeout = concepts.Output("TIMEOUT")

// A system is a machine with the faults of a real one.
type system struct {
	domain  concepts.Words
	machine *concepts.Machine
	// These are chances for each step. A late reply is a time-out, and so is a lost
	// input, which also leaves the state as it is.
	late, lost, silent, crash float64
	// reset, unless nil, returns the state in which a reset leaves the system.
	reset func(from int) int
	// tamper, unless nil, may change any output.
	tamper tamperer

	rand            *rand.Rand
	state           int
	resets, symbols int
	crashes         int
}

type tamperer func(from, letter int, output concepts.Answer) concepts.Answer

// load returns the system for a file or a generator.
func load(tb testing.TB, target string, seed uint64) *system {
	tb.Helper()
	recipe, err := challenge.Compile(challenge.Challenge{Target: target}, challenge.Env{})
	if err != nil {
		tb.Fatal(err)
	}
	return &system{domain: recipe.Rules.Domain.(concepts.Words), machine: recipe.Draw(seed).Target.(*concepts.Machine), rand: concepts.Rand(seed, "noise")}
}

func (s *system) run(_ context.Context, w concepts.Point) (teacher.Run, error) {
	s.resets++
	if s.reset != nil && w != systems.Restart {
		s.state = s.reset(s.state)
	} else {
		s.state = 0
	}
	r := teacher.Run{Point: w}
	for _, letter := range []byte(w) {
		s.symbols++
		next, output := s.machine.Step(s.state, int(letter))
		if s.tamper != nil {
			output = s.tamper(s.state, int(letter), output)
		}
		switch coin := s.rand.Float64(); {
		case coin < s.lost:
			next, output = s.state, timeout
		case coin < s.lost+s.late:
			output = timeout
		case coin < s.lost+s.late+s.silent:
			output = concepts.Unanswered
		case coin < s.lost+s.late+s.silent+s.crash:
			output = systems.Crashed
		}
		s.state, r.Outputs = next, append(r.Outputs, output)
		if output == systems.Crashed {
			s.crashes++
			break
		}
	}
	return r, nil
}

var usual = systems.Tester{Confidence: 0.995, ExtraStates: 1, Restarts: true}

// challenge hides the system.
func (s *system) challenge(tester systems.Tester) challenge.Challenge {
	return challenge.Challenge{Program: &teacher.Program{
		Domain: s.domain, Class: concepts.ClassMealy, Fingerprint: "simulated", Jobs: 1, Run: s.run, Target: tester.Target,
	}}
}

// learn plays a lesson through the protocol.
func learn(tb testing.TB, c challenge.Challenge, seed uint64, decorators ...play.Decorator) play.Report {
	tb.Helper()
	recipe, err := challenge.Compile(c, challenge.Env{})
	if err != nil {
		tb.Fatal(err)
	}
	method, err := catalog.Builtin().Choose(recipe.Rules, catalog.Auto, catalog.Auto, nil)
	if err != nil {
		tb.Fatal(err)
	}
	conn, stop := daemon.Embedded(seed, recipe)
	defer stop()
	report, err := play.Open(tb.Context(), conn, method, seed, decorators...)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func (s *system) is(tb testing.TB, h concepts.Concept) bool {
	tb.Helper()
	if h == nil {
		return false
	}
	same, err := equiv.Equal(tb.Context(), s.domain, s.machine, h)
	if err != nil {
		tb.Fatal(err)
	}
	return same
}

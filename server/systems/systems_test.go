package systems_test

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/systems"
	"github.com/fallible/fallible/server/teacher"
)

const small = "mealy:states=8,letters=3,outputs=3"

func TestAccidentsAreSettled(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*system)
		flake string // the kind that the findings must have seen
	}{
		"clean":      {spoil: func(*system) {}},
		"late":       {func(s *system) { s.late = 0.02 }, "wrong outputs"},
		"lost":       {func(s *system) { s.lost = 0.004 }, "wrong outputs"},
		"often lost": {func(s *system) { s.lost = 0.02 }, "wrong outputs"},
		"silent":     {spoil: func(s *system) { s.silent = 0.05 }},
		"crashes":    {func(s *system) { s.crash = 0.005 }, "crashes"},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				s := load(t, small, seed)
				c.spoil(s)
				r := learn(t, s.challenge(usual), seed)
				if r.Solved || !s.is(t, r.Hypothesis) {
					t.Fatalf("seed %d: state %v with %v, want the right machine as tested", seed, r.State, r.Failure)
				}
				if r.Cost.Resets != s.resets || r.Cost.Symbols != s.symbols {
					t.Errorf("seed %d: the cost is %+v, but the system had %d resets and %d symbols", seed, r.Cost, s.resets, s.symbols)
				}
				for _, f := range r.Testing.Findings.Flakiness {
					if (f.Seen > 0) != (f.Kind == c.flake) {
						t.Errorf("seed %d: the findings have %+v", seed, f)
					}
				}
			}
		})
	}
}

// A proposals notes what a system had cost when each hypothesis was proposed.
type proposals struct {
	learners.Oracle
	system *system
	costs  *[]int
}

func (p proposals) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	*p.costs = append(*p.costs, p.system.resets+p.system.symbols)
	return p.Oracle.Guess(ctx, h)
}

func TestCostToResultIsWhatTheSystemHadCost(t *testing.T) {
	s := load(t, small, 1)
	var costs []int
	r := learn(t, s.challenge(usual), 1, func(_ *client.Lesson, o learners.Oracle) learners.Oracle { return proposals{o, s, &costs} })
	if got, want := r.Testing.CostToResult.Total(0), costs[len(costs)-1]; got != want {
		t.Errorf("the cost to the result is %d, want %d", got, want)
	}
}

func TestACrashThatRecursIsLearned(t *testing.T) {
	s := load(t, small, 2)
	s.tamper = func(from, letter int, output concepts.Answer) concepts.Answer {
		if from == 0 && letter == 1 {
			return systems.Crashed
		}
		return output
	}
	h := learn(t, s.challenge(usual), 2).Hypothesis
	if s.crashes > s.resets/5 {
		t.Errorf("%d of %d runs went into the crash", s.crashes, s.resets)
	}
	if got := h.Answer("\x01\x00\x02"); got != systems.Crashed {
		t.Errorf("after the crash the output is %v", got)
	}
	if got, want := h.Answer("\x00"), s.machine.Answer("\x00"); got != want {
		t.Errorf("beside the crash the output is %v, want %v", got, want)
	}
}

func TestWhatIsNoMachineIsReported(t *testing.T) {
	coin := func(s *system) {
		s.tamper = func(from, letter int, output concepts.Answer) concepts.Answer {
			if from == 3 && letter == 1 && s.rand.IntN(2) == 0 {
				return concepts.Output("busy")
			}
			return output
		}
	}
	clock := func(s *system) {
		s.tamper = func(from, letter int, output concepts.Answer) concepts.Answer {
			if from == 3 && letter == 1 {
				return concepts.Output(strings.Repeat("i", s.resets))
			}
			return output
		}
	}
	sticky := func(s *system) {
		s.reset = func(from int) int {
			if from == 3 {
				return 3
			}
			return 0
		}
	}
	lasting := func(s *system) { s.tamper = atTakes(concepts.Output("CREATED"), 1) }
	idle := func(s *system) { s.reset = func(from int) int { return from } }
	for name, c := range map[string]struct {
		spoil    func(*system)
		restarts bool
		want     string
	}{
		"a coin":                             {coin, true, "it is nondeterministic, even after a restart"},
		"a clock":                            {clock, true, "it is nondeterministic, even after a restart"},
		"a coin, with no restart":            {coin, false, "it is nondeterministic, unless"},
		"a state that stays":                 {sticky, true, "its reset leaks state"},
		"a file that stays":                  {lasting, true, "was CREATED at first"},
		"a file that stays, with no restart": {lasting, false, "was CREATED at first"},
		"no reset":                           {idle, true, "its reset leaks state"},
		"no reset, with no restart":          {idle, false, "its reset leaks state"},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(8) {
				s, tester := load(t, small, seed), usual
				c.spoil(s)
				tester.Restarts = c.restarts
				r := learn(t, s.challenge(tester), seed)
				if r.Succeeded() || !strings.Contains(r.Failure.Error(), c.want) {
					t.Fatalf("seed %d: state %v with %v, want %q", seed, r.State, r.Failure, c.want)
				}
				if s.tamper != nil {
					s.checkWord(t, r.Failure.Error(), 3, 1)
				}
			}
		})
	}
}

// checkWord demands that a message names a word whose last step is the given transition.
func (s *system) checkWord(t *testing.T, message string, state, letter int) {
	t.Helper()
	match := regexp.MustCompile(`of the word (\S+?)\.? `).FindStringSubmatch(message)
	if match == nil {
		t.Fatalf("no word in %q", message)
	}
	w, err := s.domain.Parse(match[1])
	if err != nil {
		t.Fatal(err)
	}
	if last := len(w) - 1; s.machine.Run(0, w[:last]) != state || int(w[last]) != letter {
		t.Errorf("the word does not end with letter %d in state %d: %s", letter, state, message)
	}
}

func TestFindingsNameADoubtfulTransition(t *testing.T) {
	for name, c := range map[string]struct {
		output concepts.Answer
		oneIn  int
		want   string
	}{
		"flaky": {concepts.Output("busy"), 12, "The flakiest transition"},
		"mute":  {concepts.Unanswered, 1, "never had an answer"},
	} {
		t.Run(name, func(t *testing.T) {
			s := load(t, small, 3)
			s.late = 0.002
			s.tamper = func(from, letter int, output concepts.Answer) concepts.Answer {
				if from == 3 && letter == 1 && s.rand.IntN(c.oneIn) == 0 {
					return c.output
				}
				return output
			}
			r := learn(t, s.challenge(usual), 3)
			if !r.Succeeded() {
				t.Fatal(r.Failure)
			}
			said := r.Testing.Findings.RulesOut
			i := slices.IndexFunc(said, func(sentence string) bool { return strings.Contains(sentence, c.want) })
			if i < 0 {
				t.Fatalf("the findings are %q, want %q", said, c.want)
			}
			s.checkWord(t, said[i], 3, 1)
		})
	}
}

// Unlike a file that stays, each of these is mere flakiness.
func TestASlowStartOrARelapseIsNoLeak(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		tester := usual
		tester.Restarts = restarts
		for _, tamper := range []tamperer{atTakes(timeout, 1), atTakes(concepts.Output("CREATED"), 1, 50)} {
			s := load(t, small, 3)
			s.tamper = tamper
			r := learn(t, s.challenge(tester), 3)
			if !r.Succeeded() || !s.is(t, r.Hypothesis) {
				t.Fatalf("state %v with %v", r.State, r.Failure)
			}
			s.checkWord(t, strings.Join(r.Testing.Findings.RulesOut, " "), 3, 1)
		}
	}
}

// atTakes gives one transition another output at some of the times that it is taken.
func atTakes(other concepts.Answer, takes ...int) tamperer {
	taken := 0
	return func(from, letter int, output concepts.Answer) concepts.Answer {
		if from == 3 && letter == 1 {
			taken++
			if slices.Contains(takes, taken) {
				return other
			}
		}
		return output
	}
}

// A name and a wrong password may be tried ten times. Any other input starts the count again.
func TestALimitOnRetriesIsFound(t *testing.T) {
	const name, password, closed = 0, 1, 20
	states := make([]concepts.State, closed+1)
	for q := range states {
		next, outputs := make([]int32, 6), slices.Repeat([]concepts.Answer{concepts.Output("no")}, 6)
		switch {
		case q == closed:
			next, outputs = slices.Repeat([]int32{closed}, 6), slices.Repeat([]concepts.Answer{timeout}, 6)
		case q%2 == 0:
			next[name] = int32(q + 1)
		default:
			next[password], outputs[password] = int32(q+1), concepts.Output("wrong")
		}
		states[q] = concepts.State{Next: next, Outputs: outputs}
	}
	s := load(t, "mealy:letters=6", 1)
	var err error
	if s.machine, err = concepts.NewMachine(concepts.Mealy, states); err != nil {
		t.Fatal(err)
	}
	if r := learn(t, s.challenge(usual), 1); !s.is(t, r.Hypothesis) {
		t.Errorf("state %v with %v, want all %d states", r.State, r.Failure, len(states))
	}
}

func TestTheBudgetBoundsTheTests(t *testing.T) {
	s := load(t, small, 1)
	c := s.challenge(usual)
	c.Budget = 2000
	r := learn(t, c, 1)
	if spent := s.resets + s.symbols; r.Succeeded() || !errors.Is(r.Failure, learners.ErrBudget) || spent > c.Budget {
		t.Errorf("state %v with %v at a cost of %d", r.State, r.Failure, spent)
	}
}

// compare returns the verdict of a new target with the runner's record.
func (s *system) compare(t *testing.T, runner teacher.Runner, h concepts.Concept) (concepts.Verdict, error) {
	setup := teacher.Setup{Rules: concepts.Rules{Domain: s.domain, Jobs: 1}}
	return usual.Target(runner, setup).Compare(t.Context(), h, equiv.Search{})
}

func TestAnInterruptedTestGoesOn(t *testing.T) {
	s := load(t, small, 1)
	whole := &teacher.InMemory{Program: s.run}
	if v, err := s.compare(t, whole, s.machine); v.Outcome != concepts.Passed {
		t.Fatal(v, err)
	}
	for _, done := range []int{len(whole.Runs) / 4, len(whole.Runs) - 10} {
		resumed := &teacher.InMemory{Program: s.run, Runs: slices.Clone(whole.Runs[:done])}
		if v, err := s.compare(t, resumed, s.machine); v.Outcome != concepts.Passed {
			t.Fatal(v, err)
		}
		if len(resumed.Runs) > len(whole.Runs)*11/10 {
			t.Errorf("going on from %d runs took %d in all, and %d with no break", done, len(resumed.Runs), len(whole.Runs))
		}
	}
}

func TestAKnownCounterexampleCostsNoRun(t *testing.T) {
	s, other := load(t, small, 1), load(t, small, 2)
	runner := &teacher.InMemory{Program: s.run}
	var runs []int
	for range 3 {
		v, err := s.compare(t, runner, other.machine)
		if err != nil || !slices.Equal(v.Trace, s.machine.Trace(v.Counterexample)) || v.Trace.Last() == other.machine.Answer(v.Counterexample) {
			t.Fatal(v, err)
		}
		runs = append(runs, len(runner.Runs))
	}
	if runs[2] != runs[0] {
		t.Errorf("the runs grew as %v", runs)
	}
}

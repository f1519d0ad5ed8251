package switches_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/learners/causes"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/switches"
	"github.com/fallible/fallible/server/teacher"
)

// A box is a simulated command, and how it is searched.
type box struct {
	n                int
	fails, conflicts concepts.Concept // conflicts may be nil
	noise
	monotone bool
	jobs     int
	// killEvery, unless 0, rebuilds the target from the record after that many runs.
	killEvery int
	// breaksAfter, unless 0, is the last run that can give an answer.
	breaksAfter int
}

// A noise has the chances that a setting gives no answer, that a failure does not
// show, and that one shows with no cause.
type noise struct {
	unresolved, missed, spurious float64
	// uneven makes the first cause show only half the time, and leaves the others.
	uneven bool
}

var noises = []struct {
	name string
	noise
}{
	{"clean", noise{}},
	{"unresolved", noise{unresolved: 0.1}},
	{"flipped", noise{missed: 0.05, spurious: 0.05}},
	{"half", noise{missed: 0.5}},
	{"mixed", noise{uneven: true}},
	{"lopsided", noise{missed: 0.3, spurious: 0.02}},
}

// An outcome is how a search went. A round is a time in which runs go on together.
type outcome struct {
	result   concepts.Concept
	findings *concepts.Findings
	err      error
	runs     []teacher.Run
	rounds   int
	// story has each hypothesis, and each run as switches on, answer, and ! if that is wrong.
	story string
}

var errKilled = errors.New("killed")

// A session is the learner's oracle and the target's runner.
type session struct {
	box
	teacher.InMemory
	setup    teacher.Setup
	target   teacher.Target
	teacher  *teacher.Teacher
	findings *concepts.Findings
	rounds   int
	story    strings.Builder
}

func (s *session) Run(ctx context.Context, points []concepts.Point, test bool) ([]teacher.Run, error) {
	s.rounds += (len(points) + s.jobs - 1) / s.jobs
	runs, err := s.InMemory.Run(ctx, points, test)
	if s.killEvery > 0 && len(points) > 0 && len(s.Runs)%s.killEvery == 0 {
		return nil, errKilled
	}
	return runs, err
}

func (s *session) restart() {
	s.target = switches.Target(switches.DefaultConfidence)(s, s.setup)
	s.teacher = teacher.Hiding(s.target, s.setup, adversary.Builtin())
}

func (s *session) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, _, err := s.teacher.Ask(ctx, points)
	if errors.Is(err, errKilled) {
		s.restart()
		return s.Ask(ctx, points...)
	}
	return answers, err
}

func (s *session) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	fmt.Fprintf(&s.story, "\n%v?", h)
	r, err := s.teacher.Guess(ctx, h)
	s.story.WriteString("\n   ")
	if errors.Is(err, errKilled) {
		s.restart()
		return s.Guess(ctx, h)
	}
	s.findings = r.Verdict.Findings
	return r.Verdict.Counterexample, r.Verdict.Outcome == concepts.Passed, err
}

// tooManyRuns turns a search that would not end into a failed test.
const tooManyRuns = 4000

func (b box) search(tb testing.TB, seed uint64) outcome {
	tb.Helper()
	s := b.start(tb, seed)
	h, err := causes.Learner.Learn(tb.Context(), s, s.setup.Rules, 0)
	return outcome{h, s.findings, err, s.Runs, s.rounds, s.story.String()}
}

func (b box) start(tb testing.TB, seed uint64) *session {
	tb.Helper()
	b.jobs = max(b.jobs, 1)
	c := challenge.Challenge{Program: &teacher.Program{Domain: concepts.Variables(b.n), Class: concepts.ClassBoolean, Jobs: b.jobs}}
	if b.monotone {
		c.Class = "monotone"
	}
	recipe, err := challenge.Compile(c, challenge.Env{})
	if err != nil {
		tb.Fatal(err)
	}
	s, coins := &session{box: b, setup: recipe.Draw(seed)}, concepts.Rand(seed, "box")
	s.Program = func(_ context.Context, p concepts.Point) (teacher.Run, error) {
		if len(s.Runs) == tooManyRuns {
			return teacher.Run{}, errors.New("too many runs")
		}
		a := b.answer(p, seed, coins)
		if b.breaksAfter > 0 && len(s.Runs) >= b.breaksAfter {
			a = concepts.Unanswered
		}
		fmt.Fprintf(&s.story, " %d:%v", len(p.Ones()), a)
		if a == concepts.AnswerOf(!b.fails.Eval(p)) {
			s.story.WriteString("!")
		}
		return teacher.Run{Point: p, Outputs: []concepts.Answer{a}}, nil
	}
	s.restart()
	return s
}

func (b box) silent(p concepts.Point, seed uint64) bool {
	hash := fnv.New64a()
	hash.Write([]byte(p))
	return b.conflicts != nil && b.conflicts.Eval(p) || rand.New(rand.NewPCG(seed, hash.Sum64())).Float64() < b.unresolved
}

// answer is flaky afresh in each run, but a setting is unresolved for good.
func (b box) answer(p concepts.Point, seed uint64, coins *rand.Rand) concepts.Answer {
	if b.silent(p, seed) {
		return concepts.Unanswered
	}
	if b.uneven && b.fails.Eval(p) {
		causes := b.fails.(*concepts.DNF)
		return concepts.AnswerOf(causes.Without(formula.ShortestFirst(causes)[0]).Eval(p) || coins.IntN(2) == 0)
	}
	if b.fails.Eval(p) {
		return concepts.AnswerOf(coins.Float64() >= b.missed)
	}
	return concepts.AnswerOf(coins.Float64() < b.spurious)
}

// right reports whether a search ended with the failure, wherever the command answers.
func (b box) right(tb testing.TB, o outcome) bool {
	tb.Helper()
	if o.err != nil || b.conflicts == nil {
		return same(tb, b.n, o.result, b.fails)
	}
	text := fmt.Sprintf("((%v) ^ (%v)) & !(%v)", o.result, b.fails, b.conflicts)
	return same(tb, b.n, parse(tb, b.n, text), concepts.NewDNF())
}

func same(tb testing.TB, n int, a, b concepts.Concept) bool {
	tb.Helper()
	if a == nil {
		return false
	}
	equal, err := equiv.Equal(tb.Context(), concepts.Variables(n), a, b)
	if err != nil {
		tb.Fatal(err)
	}
	return equal
}

func parse(tb testing.TB, n int, text string) concepts.Concept {
	tb.Helper()
	c, err := formula.ParseIn(concepts.Variables(n), text)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func dnf(tb testing.TB, n int, text string) *concepts.DNF {
	tb.Helper()
	f, err := plain.Cover(tb.Context(), concepts.Variables(n), parse(tb, n, text))
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

package monotone_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

var all = []learners.Learner{monotone.Angluin, monotone.Simon, monotone.Group}

// everyFunction returns each monotone function of four variables, as its minimal terms.
func everyFunction(t *testing.T) []*concepts.DNF {
	functions := []*concepts.DNF{concepts.NewDNF()}
	for _, p := range concepttest.Points(concepts.Variables(4)) {
		for _, f := range functions {
			if term := concepts.Above(p); !f.Covers(term) && f.Implying(term) == nil {
				functions = append(functions, f.With(term))
			}
		}
	}
	if len(functions) != 168 {
		t.Fatalf("listed %d functions, want Dedekind's 168", len(functions))
	}
	return functions
}

// hide returns a lesson on four variables whose target is f.
func hide(t *testing.T, f *concepts.DNF, oracle, strategy string, seed int) *direct.Lesson {
	setup := direct.Open(t, challenge.Challenge{Target: "x1&x2&x3&x4", Oracle: oracle, Counterexample: strategy}, uint64(seed)).Setup()
	setup.Target = f
	return direct.New(t, setup, adversary.Builtin())
}

func TestHonestTeacherYieldsTheMinimalTermsWithinTheBound(t *testing.T) {
	for seed, f := range everyFunction(t) {
		for _, l := range all {
			for _, strategy := range []string{"minimal", "maximal"} {
				lesson := hide(t, f, "mq", strategy, seed)
				h, err := l.Learn(t.Context(), lesson, lesson.Rules, uint64(seed))
				if err != nil || h.(*concepts.DNF).String() != f.String() {
					t.Fatalf("%s learned %v as %v: %v", l.Name, f, h, err)
				}
				lesson.Rules.Size = f.Len()
				bound, _ := l.Bound(lesson.Rules)
				if cost := lesson.Cost(); cost.Membership > bound.Membership || cost.Equivalence != f.Len()+1 {
					t.Errorf("%s paid %+v for %v, want at most %+v", l.Name, cost, f, bound)
				}
			}
		}
	}
}

// With 16 points, these faults can take up most or all of the domain.
func TestEveryToleratedFaultOnEveryFunction(t *testing.T) {
	oracles := []string{
		"imq:p=0.5", "imq:p=1", "lmq:omissions=3,adversary=boundary", "lmq:omissions=12,adversary=first",
		"mmq:lies=3,adversary=boundary", "mmq:lies=3,adversary=poison", "mmq:lies=16,adversary=first", "mmq:lies=8,rate=0.5",
	}
	strategies := adversary.Builtin().Strategies
	for seed, f := range everyFunction(t) {
		for i, oracle := range oracles {
			for _, l := range all {
				strategy := strategies[(seed+i)%len(strategies)].Name
				if lesson := hide(t, f, oracle, strategy, seed); l.Untolerated(lesson.Rules) == 0 {
					if _, err := suite.Play(t.Context(), lesson, l.Learn, uint64(seed)); err != nil {
						t.Fatalf("%s on %v under %s, %s: %v", l.Name, f, oracle, strategy, err)
					}
				}
			}
		}
	}
}

// Terms of every size, as fault trees have, must not mislead the model for long.
func TestGroupOnTermsOfMixedSizes(t *testing.T) {
	const n = 48
	for seed := range uint64(10) {
		random, f := concepts.Rand(seed, "test"), concepts.NewDNF()
		for size := 1; size <= n; size += 1 + size/2 {
			f = f.With(concepts.Above(concepts.Variables(n).Fill(false).Flip(random.Perm(n)[:size]...)))
		}
		for oracle, share := range map[string]float64{"mq": 1, "mmq:lies=8,adversary=mixed": 3, "imq:p=0.5": 3} {
			setup := direct.Open(t, challenge.Challenge{Target: fmt.Sprint("mdnf:n=", n), Oracle: oracle, Counterexample: "maximal"}, seed).Setup()
			setup.Target, setup.Rules.Size, setup.Rules.Width = f, 0, 0
			steps, err := suite.Play(t.Context(), direct.New(t, setup, adversary.Builtin()), monotone.Group.Learn, seed)
			if most := int(share * n * float64(f.Len())); err != nil || steps.Total(1) > most {
				t.Errorf("seed %d under %s: %+v, want at most %d: %v", seed, oracle, steps, most, err)
			}
		}
	}
}

// Lies at the terms make the first ones too long. A prior that came to trust that
// size would have Group list the terms' supersets, at five times the cost.
func TestWrongSizesDoNotConfirmThemselves(t *testing.T) {
	for seed := range uint64(200) {
		lesson := direct.Open(t, challenge.Challenge{Target: "mdnf:n=24,terms=40,width=4", Oracle: "mmq:lies=16,adversary=boundary"}, seed)
		lesson.Rules.Size, lesson.Rules.Width = 0, 0
		if _, err := monotone.Group.Learn(t.Context(), lesson, lesson.Rules, seed); err != nil || lesson.Cost().Total(1) > 1000 {
			t.Errorf("seed %d: %+v, where an honest teacher takes 450: %v", seed, lesson.Cost(), err)
		}
	}
}

// A babbler answers at random, and never says yes.
type babbler struct {
	*rand.Rand
	n, steps int
}

var errEnough = errors.New("enough")

func (b *babbler) Ask(_ context.Context, points ...concepts.Point) (answers []concepts.Answer, _ error) {
	for range points {
		answers = append(answers, concepts.AnswerOf(b.IntN(2) == 0))
	}
	if b.steps++; b.steps > 1<<16 {
		return nil, errEnough
	}
	return answers, nil
}

func (b *babbler) Guess(context.Context, concepts.Concept) (concepts.Point, bool, error) {
	return concepts.Variables(b.n).Fill(false).Flip(b.Perm(b.n)[:b.IntN(b.n+1)]...), false, nil
}

func TestNonsenseEndsInErrStuck(t *testing.T) {
	for seed := range uint64(200) {
		for _, l := range all {
			for _, membership := range []concepts.Membership{concepts.MQ, concepts.MMQ} {
				n := 1 + int(seed%12)
				rules := concepts.Rules{Domain: concepts.Variables(n), Membership: membership, Faults: concepts.Undisclosed, Equivalence: true}
				if _, err := l.Learn(t.Context(), &babbler{Rand: concepts.Rand(seed, "test"), n: n}, rules, seed); !errors.Is(err, learners.ErrStuck) {
					t.Fatalf("%s under %s, seed %d: %v", l.Name, membership, seed, err)
				}
			}
		}
	}
}

// Simon's walk returns unanswered variables to its queue after each descent, and
// keeps every blind spot as a term.
func TestSimonKeepsBlindSpots(t *testing.T) {
	setup := direct.Open(t, challenge.Challenge{Target: "x1&x2&x3", Oracle: "lmq:omissions=1", Counterexample: "maximal"}, 0).Setup()
	setup.Target, setup.Adversary, setup.Fixed = concepts.NewDNF(concepts.Above("001")), "", []concepts.Point{"011"}
	lesson := direct.New(t, setup, adversary.Builtin())
	h, err := monotone.Simon.Learn(t.Context(), lesson, lesson.Rules, 0)
	if err != nil {
		t.Fatal(err)
	}
	want := []concepts.Term{concepts.Above("011"), concepts.Above("001")}
	if got := slices.Collect(h.(*concepts.DNF).Terms()); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("learned %v, want %v", got, want)
	}
}

// A script replays a lesson, so that only the learner is timed.
type script struct {
	learners.Oracle
	answers         [][]concepts.Answer
	counterexamples []concepts.Point
}

func (s *script) Ask(ctx context.Context, points ...concepts.Point) (answers []concepts.Answer, err error) {
	if s.Oracle == nil {
		answers, s.answers = s.answers[0], s.answers[1:]
	} else {
		answers, err = s.Oracle.Ask(ctx, points...)
		s.answers = append(s.answers, answers)
	}
	return answers, err
}

func (s *script) Guess(ctx context.Context, h concepts.Concept) (x concepts.Point, equal bool, err error) {
	if s.Oracle == nil {
		x, s.counterexamples = s.counterexamples[0], s.counterexamples[1:]
	} else {
		x, _, err = s.Oracle.Guess(ctx, h)
		s.counterexamples = append(s.counterexamples, x)
	}
	return x, x == "", err
}

// BenchmarkGroup gives the learner's own time for a query, as the terms and then
// the variables grow tenfold.
func BenchmarkGroup(b *testing.B) {
	for _, size := range []string{"n=64,terms=50", "n=64,terms=500", "n=64,terms=5000", "n=640,terms=50"} {
		b.Run(size, func(b *testing.B) {
			lesson := direct.Open(b, challenge.Challenge{Target: "mdnf:width=12," + size}, 0)
			recorded := script{Oracle: lesson}
			if _, err := monotone.Group.Learn(b.Context(), &recorded, lesson.Rules, 0); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				replay := script{nil, recorded.answers, recorded.counterexamples}
				if _, err := monotone.Group.Learn(b.Context(), &replay, lesson.Rules, 0); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*(len(recorded.answers)+len(recorded.counterexamples))), "ns/query")
		})
	}
}

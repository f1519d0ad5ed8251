package repair_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/addressing"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/learners/elimination"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/learners/repair"
	"github.com/fallible/fallible/server/challenge"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var bases = []struct {
	target  string
	learner learners.Learner
}{
	{"mdnf:n=8,terms=5,width=3", monotone.Angluin},
	{"mdnf:n=8,terms=5,width=3", monotone.Group},
	{"tree:n=7,leaves=10", cdnf.Learner},
	{"parity:n=6", parity.Learner},
	{"cnf:n=6,clauses=4,width=2", elimination.Learner},
	{"dfa:states=5,letters=2", automata.KV},
	{"addressing:n=6", addressing.Learner},
	{"parity-addressing:n=3,columns=2", addressing.Parity},
	{"mealy:states=5,letters=2,outputs=3", automata.KV},
	{"moore:states=5,letters=2,outputs=3", automata.KV},
}

// No wrapper of package bbk has proper hypotheses, so here repair is on its own.
func TestEveryDomainWithNoFallback(t *testing.T) {
	oracles := []string{"imq:p=0.2", "lmq:omissions=4,rate=0.4", "mmq:lies=3,rate=0.3", "mmq:lies=3,adversary=first", "mmq:lies=4,adversary=mixed"}
	for _, base := range bases {
		class := ""
		if base.learner.Name == cdnf.Learner.Name {
			class = "boolean"
		}
		for _, oracle := range oracles {
			for seed := range uint64(15) {
				c := challenge.Challenge{Target: base.target, Class: class, Oracle: oracle, Proper: true, Counterexample: []string{"random", "minimal", "maximal"}[seed%3]}
				if _, err := suite.Play(t.Context(), direct.Open(t, c, seed), repair.Wrapper.Wrap(base.learner), seed); err != nil {
					t.Fatalf("%s on %+v, seed %d: %v", base.learner.Name, c, seed, err)
				}
			}
		}
	}
}

// Most neighbours of a point just below this target's terms are true, so votes
// there are wrong. They must be taken back, and stop.
func TestWrongVotesAreUndone(t *testing.T) {
	const target = "(a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p) & (y|z)"
	for _, oracle := range []string{"imq:p=0.4", "mmq:lies=4,adversary=boundary"} {
		for seed := range uint64(10) {
			lesson := direct.Open(t, challenge.Challenge{Target: target, Oracle: oracle, Proper: true}, seed)
			if _, err := suite.Play(t.Context(), lesson, repair.Wrapper.Wrap(monotone.Angluin), seed); err != nil || lesson.Cost().Total(1) > 3000 {
				t.Errorf("%s, seed %d: %+v, %v", oracle, seed, lesson.Cost(), err)
			}
		}
	}
}

func TestAnHonestTeacherCostsNothingMore(t *testing.T) {
	for _, base := range bases {
		bare, repaired := direct.Open(t, challenge.Challenge{Target: base.target}, 1), direct.Open(t, challenge.Challenge{Target: base.target}, 1)
		_, err1 := suite.Play(t.Context(), bare, base.learner.Learn, 0)
		_, err2 := suite.Play(t.Context(), repaired, repair.Wrapper.Wrap(base.learner), 0)
		if err := errors.Join(err1, err2); err != nil || bare.Cost() != repaired.Cost() {
			t.Errorf("%s: %+v alone and %+v under repair: %v", base.learner.Name, bare.Cost(), repaired.Cost(), err)
		}
	}
}

// A nag is the worst that malicious EQ allows: it returns each of its points
// falsely whenever it can, until the hypothesis is wrong there and nowhere else.
type nag struct {
	*direct.Lesson
	points []concepts.Point
	calls  int
}

func (n *nag) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	n.calls++
	return n.Lesson.Ask(ctx, points...)
}

func (n *nag) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	n.calls++
	if i := slices.IndexFunc(n.points, func(p concepts.Point) bool { return h.Eval(p) == n.Target.Eval(p) }); i >= 0 {
		return n.points[i], false, nil
	}
	x, equal, err := n.Lesson.Guess(ctx, h)
	if !equal {
		n.points = slices.DeleteFunc(n.points, func(p concepts.Point) bool { return p == x })
	}
	return x, equal, err
}

func TestFalseCounterexamplesThatNeverStop(t *testing.T) {
	for _, base := range bases[:6] {
		for i, oracle := range []string{"mq", "lmq:omissions=2,adversary=first", "mmq:lies=2,adversary=first"} {
			for seed := range uint64(8) {
				lesson := direct.Open(t, challenge.Challenge{Target: base.target, Oracle: oracle}, seed)
				rules, points := lesson.Rules, concepttest.Points(lesson.Rules.Domain)
				rules.FalseCounterexamples = 3
				concepts.Rand(seed, "test").Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
				if rules.Membership == concepts.LMQ { // a counterexample is never omitted, so use the omissions up
					if _, err := lesson.Ask(t.Context(), points[3:5]...); err != nil {
						t.Fatal(err)
					}
				}
				o := &nag{Lesson: lesson, points: points[:3]}
				h, err := repair.Wrapper.Wrap(base.learner)(t.Context(), o, rules, seed)
				name := fmt.Sprintf("%s under %s, seed %d", base.learner.Name, oracle, seed)
				switch {
				case err != nil:
					t.Errorf("%s: %v", name, err)
				case slices.ContainsFunc(points[5:], func(p concepts.Point) bool { return h.Eval(p) != lesson.Target.Eval(p) }):
					t.Errorf("%s: the result is wrong", name)
				case i == 0 && o.calls > 200:
					t.Errorf("%s: %d calls, though every claim could be checked", name, o.calls)
				}
			}
		}
	}
}

// Votes on a function as rough as this would cost group far more than its twins do.
func TestALearnerThatToleratesLiesKeepsItsOwnDefences(t *testing.T) {
	c := challenge.Challenge{Target: "mdnf:n=16,terms=300,width=5", Oracle: "mmq:lies=3"}
	alone := direct.Open(t, c, 0)
	c.FalseCounterexamples = 3
	doubting := direct.Open(t, c, 0)
	_, err1 := suite.Play(t.Context(), alone, monotone.Group.Learn, 0)
	_, err2 := suite.Play(t.Context(), doubting, repair.Wrapper.Wrap(monotone.Group), 0)
	if err := errors.Join(err1, err2); err != nil || 4*doubting.Cost().Total(1) > 5*alone.Cost().Total(1) {
		t.Errorf("%+v with false counterexamples and %+v without: %v", doubting.Cost(), alone.Cost(), err)
	}
}

func TestATargetOutsideTheClassEndsInErrStuck(t *testing.T) {
	for _, oracle := range []string{"mq", "mmq:lies=1"} {
		lesson := direct.Open(t, challenge.Challenge{Target: "a&b | c", Oracle: oracle}, 0)
		lesson.Rules.Proper = true // keeps out split, whose cells could hold anything
		if _, err := repair.Wrapper.Wrap(parity.Learner)(t.Context(), lesson, lesson.Rules, 0); !errors.Is(err, learners.ErrStuck) {
			t.Errorf("under %s: %v", oracle, err)
		}
	}
}

func TestASpentBudgetIsNoSuccess(t *testing.T) {
	for budget := 1; budget < 60; budget += 3 {
		lesson := direct.Open(t, challenge.Challenge{Target: small, Oracle: "mmq:lies=4,adversary=first", Budget: budget}, 0)
		if h, err := repair.Wrapper.Wrap(monotone.Angluin)(t.Context(), lesson, lesson.Rules, 0); h != nil || !errors.Is(err, learners.ErrBudget) {
			t.Errorf("budget %d: %v, %v", budget, h, err)
		}
	}
}

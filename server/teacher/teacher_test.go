package teacher_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/teacher"
)

// rogue is a strategy that returns whatever it likes.
type rogue struct{}

func (rogue) Style() equiv.Style { return equiv.Random }
func (rogue) Choose(d adversary.Dispute) concepts.Point {
	return append(slices.Clip(d.Past.Unanswered), "no point of any domain")[0]
}

func start(t *testing.T, s teacher.Setup) *teacher.Teacher {
	t.Helper()
	catalog := adversary.Builtin()
	catalog.Strategies = append(catalog.Strategies, adversary.Entry[adversary.Strategy]{
		Name: "rogue", New: func(*spec.Spec, adversary.Scene) adversary.Strategy { return rogue{} },
	})
	return teacher.New(s, catalog)
}

func honest(d concepts.Domain, target concepts.Concept) teacher.Setup {
	rules := concepts.Rules{Domain: d, Membership: concepts.MQ, Equivalence: true, Price: 1, Limits: concepts.DefaultLimits()}
	return teacher.Setup{Rules: rules, Target: target, Counterexample: "random"}
}

var three = concepts.Variables(3)

func parse(t *testing.T, text string) concepts.Concept {
	t.Helper()
	c, err := formula.ParseIn(three, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func anySetup(d concepttest.Drawer) teacher.Setup {
	s := honest(d.Domain, d.Concept(1))
	pick := func(names ...string) string { return names[d.IntN(len(names))] }
	s.Seed, s.FalseCounterexamples = d.Uint64(), d.IntN(2)*d.IntN(4)
	s.Counterexample = pick("random", "minimal", "maximal", "blind", "rogue")
	s.Rules.Membership, s.Rules.P = concepts.Membership(pick("mq", "imq", "lmq", "lmq", "mmq", "mmq")), 0.3
	if s.Rules.Membership == concepts.MMQ && d.IntN(2) == 0 {
		s.Rules.P = 0
	}
	if s.Rules.Membership != concepts.LMQ && s.Rules.Membership != concepts.MMQ {
		return s
	}
	_, assignments := d.Domain.(concepts.Assignments)
	_, addresses := d.Domain.(concepts.Addresses)
	s.Faults = d.IntN(6)
	switch points, kind := concepttest.Points(d.Domain), d.IntN(5); {
	case kind == 0:
		for _, i := range d.Perm(len(points))[:s.Faults] {
			s.Fixed = append(s.Fixed, points[i])
		}
	case kind == 1 && s.Rules.Membership == concepts.LMQ && !addresses:
		s.Region, s.Faults = d.Concept(1), 0
	case kind == 2 && assignments:
		s.Adversary = pick("boundary", "poison")
	default:
		s.Adversary = pick("first", "random:rate=0.3", "mixed")
	}
	return s
}

// A referee holds a teacher to the rules of a lesson, by brute force.
type referee struct {
	*testing.T
	teacher.Setup
	said     map[concepts.Point]concepts.Answer
	truthful map[concepts.Point]bool // counterexamples
	told     teacher.Told
	guesses  int
}

func (r *referee) omitted(p concepts.Point) bool {
	return r.Rules.Membership == concepts.LMQ &&
		(r.said[p] == concepts.Unanswered || slices.Contains(r.Fixed, p) || r.Region != nil && !r.Region.Eval(p))
}

func (r *referee) answered(p concepts.Point, a concepts.Answer) {
	if old, ok := r.said[p]; ok {
		if a != old {
			r.Fatalf("%q was %v and is now %v", p, old, a)
		}
		return
	}
	switch kind := r.Rules.Membership; {
	case a == concepts.Unanswered:
		r.told.Unanswered = append(r.told.Unanswered, p)
		cited := r.truthful[p] || slices.Contains(r.told.FalseCounterexamples, p)
		if kind != concepts.IMQ && (kind != concepts.MMQ || r.Rules.P == 0) && (kind != concepts.LMQ || cited || !r.omitted(p) && len(r.told.Unanswered) > r.Faults) {
			r.Fatalf("%q went unanswered", p)
		}
	case r.omitted(p):
		r.Fatalf("%q is omitted, but was answered", p)
	case a != concepts.AnswerOf(r.Target.Eval(p)):
		if r.told.Lies = append(r.told.Lies, p); kind != concepts.MMQ || len(r.told.Lies) > r.Faults {
			r.Fatalf("a lie at %q", p)
		}
	case slices.Contains(r.Fixed, p):
		r.Fatalf("no lie at the listed point %q", p)
	}
	r.said[p] = a
}

func (r *referee) judged(h concepts.Concept, v concepts.Verdict) {
	r.guesses++
	differs := func(p concepts.Point) bool { return h.Eval(p) != r.Target.Eval(p) && !r.omitted(p) }
	switch p := v.Counterexample; {
	case v.Outcome == concepts.Equal:
		if slices.ContainsFunc(concepttest.Points(r.Rules.Domain), differs) {
			r.Fatal("a false yes")
		}
	case v.Outcome != concepts.Different || r.Rules.Domain.Check(p) != nil || r.omitted(p):
		r.Fatalf("the verdict %+v", v)
	case differs(p):
		r.truthful[p] = true
	case r.truthful[p]:
		r.Fatalf("%q is a false counterexample after a true one", p)
	case !slices.Contains(r.told.FalseCounterexamples, p):
		if r.told.FalseCounterexamples = append(r.told.FalseCounterexamples, p); len(r.told.FalseCounterexamples) > r.FalseCounterexamples {
			r.Fatal("too many false counterexamples")
		}
	}
}

// Random learners meet random teachers, which are now and then rebuilt from
// their records as after a crash.
func TestRulesOfALesson(t *testing.T) {
	var all teacher.Told
	for seed := range 900 {
		d := concepttest.New(concepttest.Domains()[seed%3], seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := referee{T: t, Setup: anySetup(d), said: map[concepts.Point]concepts.Answer{}, truthful: map[concepts.Point]bool{}}
			teach, points := start(t, r.Setup), concepttest.Points(d.Domain)
			var log []teacher.Record
			for step := 0; teach.State() == teacher.Open; step++ {
				switch move := d.IntN(6); {
				case step > 60:
					t.Fatal("the target itself is never accepted")
				case move == 0:
					teach = start(t, r.Setup)
					for _, record := range log {
						teach.Replay(record)
					}
				case move < 3 || step > 30:
					h := r.Target
					if step <= 30 {
						h = d.Revise(h)
					}
					record, err := teach.Guess(t.Context(), h)
					if err != nil {
						t.Fatal(err)
					}
					r.judged(h, record.Verdict)
					log = append(log, record)
				default:
					p := points[d.IntN(len(points))]
					batch := []concepts.Point{p, points[d.IntN(len(points))], p}
					answers, record, err := teach.Ask(t.Context(), batch)
					if err != nil {
						t.Fatal(err)
					}
					for i, p := range batch {
						r.answered(p, answers[i])
					}
					if record != nil {
						log = append(log, *record)
					}
				}
				if want := (concepts.Cost{Membership: len(r.said), Equivalence: r.guesses}); teach.Cost() != want || !reflect.DeepEqual(teach.Told(), r.told) {
					t.Fatalf("the teacher counts %v and admits %q, want %v and %q", teach.Cost(), teach.Told(), want, r.told)
				}
			}
			all.Unanswered, all.Lies = append(all.Unanswered, r.told.Unanswered...), append(all.Lies, r.told.Lies...)
			all.FalseCounterexamples = append(all.FalseCounterexamples, r.told.FalseCounterexamples...)
		})
	}
	if min(len(all.Unanswered), len(all.Lies), len(all.FalseCounterexamples)) < 100 {
		t.Errorf("too few faults to test the rules: %d, %d and %d", len(all.Unanswered), len(all.Lies), len(all.FalseCounterexamples))
	}
}

func TestIMQTossesFairCoins(t *testing.T) {
	s := honest(concepts.Variables(12), concepts.Const(true))
	s.Rules.Membership, s.Rules.P = concepts.IMQ, 0.3
	teach := start(t, s)
	if _, _, err := teach.Ask(t.Context(), concepttest.Points(s.Rules.Domain)); err != nil {
		t.Fatal(err)
	}
	if share := float64(len(teach.Told().Unanswered)) / 4096; math.Abs(share-0.3) > 0.025 {
		t.Errorf("%.3f of the points went unanswered", share)
	}
}

func TestMaliciousEQLiesFirstAndRepeatsOnce(t *testing.T) {
	s := honest(three, parse(t, "x1"))
	s.FalseCounterexamples = 2
	teach := start(t, s)
	var got []concepts.Point
	for teach.State() == teacher.Open {
		r, _ := teach.Guess(t.Context(), s.Target)
		got = append(got, r.Verdict.Counterexample)
	}
	if lies := teach.Told().FalseCounterexamples; len(lies) != 2 || !slices.Equal(got, []concepts.Point{lies[0], lies[0], lies[1], lies[1], ""}) {
		t.Errorf("the counterexamples are %q", got)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	s := honest(three, parse(t, "x1"))
	s.Rules.Budget, s.Rules.Price, s.Rules.Limits.Batch, s.Rules.Limits.HypothesisSize = 4, 2, 5, 4
	teach, points := start(t, s), concepttest.Points(three)
	ask := func(points ...concepts.Point) error { _, _, err := teach.Ask(t.Context(), points); return err }
	guess := func(h concepts.Concept) error { _, err := teach.Guess(t.Context(), h); return err }
	_, finish := teach.Finish(t.Context(), s.Target)
	for _, c := range [][2]error{
		{ask(points[:5]...), teacher.ErrBudget},
		{ask(points[:6]...), teacher.ErrLimit},
		{ask("000", "00"), teacher.ErrPoint},
		{guess(concepts.NewDNF(concepts.Above("0001"))), teacher.ErrHypothesis},
		{guess(parse(t, "x1&x2&x3")), teacher.ErrLimit},
		{finish, teacher.ErrNotGranted},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("%v, want %v", c[0], c[1])
		}
	}
	if teach.Cost() != (concepts.Cost{}) || teach.State() != teacher.Open {
		t.Fatalf("the lesson is %s at a cost of %v", teach.State(), teach.Cost())
	}
	if err := ask(points[:3]...); err != nil || teach.State() != teacher.BudgetSpent {
		t.Fatalf("with less left than an EQ costs the lesson is %s, %v", teach.State(), err)
	}
	if old, fresh := ask(points[0]), ask(points[7]); old != nil || !errors.Is(fresh, teacher.ErrEnded) || !errors.Is(guess(s.Target), teacher.ErrEnded) {
		t.Errorf("after the end an old point gives %v and a new one %v", old, fresh)
	}
}

func TestEndings(t *testing.T) {
	spent, cancel := context.WithCancel(t.Context())
	cancel()
	s := honest(three, parse(t, "x1&x2"))
	teach := start(t, s)
	if r, err := teach.Guess(spent, s.Target); err != nil || r.Verdict.Outcome != concepts.Undecided || r.State != teacher.Open || teach.Cost().Equivalence != 1 {
		t.Errorf("past the work limit: %+v, %v", r, err)
	}
	s.Rules.Equivalence = false
	for _, c := range []struct {
		ctx  context.Context
		h    concepts.Concept
		want teacher.State
	}{
		{t.Context(), parse(t, "!(!x1|!x2)"), teacher.Solved},
		{t.Context(), parse(t, "x1"), teacher.Wrong},
		{t.Context(), nil, teacher.Abandoned},
		{spent, s.Target, teacher.Undecided},
	} {
		teach := start(t, s)
		r, err := teach.Finish(c.ctx, c.h)
		_, again := teach.Finish(t.Context(), s.Target)
		if err != nil || !reflect.DeepEqual(r, teacher.Record{State: c.want}) || !errors.Is(again, teacher.ErrEnded) || teach.Expire().State != c.want {
			t.Errorf("%+v, %v and then %v, want %s", r, err, again, c.want)
		}
	}
}

func TestProperHypotheses(t *testing.T) {
	for class, allowed := range map[concepts.Class]string{
		concepts.ClassMonotone: "110010",
		concepts.ClassDNF:      "111010",
		concepts.ClassCNF:      "101100", // of width 2
		concepts.ClassParity:   "100001",
		concepts.ClassBoolean:  "111111",
	} {
		for i, text := range []string{"x1", "x1&x2|x3", "x1&!x2", "(x1|x2)&(!x1|x3)", "x1|x2|x3", "x1^!x2"} {
			s := honest(three, concepts.Const(false))
			s.Rules.Class, s.Rules.Width, s.Rules.Proper = class, 2, true
			if _, err := start(t, s).Guess(t.Context(), parse(t, text)); errors.Is(err, teacher.ErrImproper) != (allowed[i] == '0') {
				t.Errorf("%s as a member of %s: %v", text, class, err)
			}
		}
	}
}

package course_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/teacher"
)

func TestThePapersMethodsEarnParAndIgnoringFaultsDoesNotPay(t *testing.T) {
	c, err := parse(string(course.Papers(time.Unix(0, 0), time.Hour)))
	if err != nil {
		t.Fatal(err)
	}
	for _, ch := range c.Graded() {
		t.Run(ch.Name, func(t *testing.T) {
			points, lessons := mean(t, ch, 10, method(t, ch, ch.ParLearner, ch.ParWrapper))
			total, most := 0, 0
			for _, l := range lessons {
				if l.State() != teacher.Solved {
					t.Errorf("a lesson ended as %s", l.State())
				}
				cost := l.Cost().Total(ch.Rules.Price)
				total, most = total+cost, max(most, cost)
			}
			cost := total / len(lessons)
			t.Logf("the paper's method: %.1f points at a cost of %d, and at most %d", points, cost, most)
			if 4*cost > 5*ch.Par || 5*cost < 4*ch.Par {
				t.Errorf("par is %d: run `fallible contest par`", ch.Par)
			}

			// Simon's learner is Angluin's, with care for blind spots.
			trusting := method(t, ch, strings.Replace(ch.ParLearner, "simon", "angluin", 1), "none")
			for _, guess := range []concepts.Answer{concepts.False, concepts.True} {
				points, _ := mean(t, ch, 6, func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
					return trusting(ctx, reader{o, guess}, rules, seed)
				})
				t.Logf("trusting, with silence as %v: %.1f points", guess, points)
				if points > 15 {
					t.Error("that is as much as solving one lesson in four")
				}
			}
		})
	}
}

// A learner that asks only EQs ignores the faults too, as it meets none.
func TestEQsAloneDoNotPayOnThePapersCourse(t *testing.T) {
	if testing.Short() {
		t.Skip("these learners are slow")
	}
	file := string(course.Papers(time.Unix(0, 0), time.Hour))
	for _, c := range []struct {
		name, challenge, file string
		trick                 learners.Func
		pays                  bool
	}{
		{"elimination", "blind-spots", file, eliminate, false},
		{"cover", "blind-spots", file, cover, false},
		{"state merging", "lies", file, mergeStates(100), false},
		{"state merging, were counterexamples short", "lies", strings.Replace(file, "counterexamples: maximal", "", 1), mergeStates(100), true},
	} {
		papers, err := parse(c.file)
		if err != nil {
			t.Fatal(err)
		}
		ch := papers.Challenge(c.challenge)
		ch.Lessons = 2
		points, lessons := mean(t, ch, 1, c.trick)
		t.Logf("%s: %.1f points, %v", c.name, points, lessons[0].Cost())
		if (points > 0) != c.pays || lessons[0].State() == teacher.Open {
			t.Errorf("%s earns %.1f points, and leaves a lesson %s", c.name, points, lessons[0].State())
		}
	}
}

package teacher_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/teacher"
)

// mute is a target that has no answer anywhere, or else fails.
type mute struct{ err error }

func (m *mute) Concept() concepts.Concept { return nil }

func (m *mute) Values(_ context.Context, points []concepts.Point) ([]concepts.Answer, error) {
	return slices.Repeat([]concepts.Answer{concepts.Unanswered}, len(points)), m.err
}

func (m *mute) Compare(context.Context, concepts.Concept, equiv.Search) (concepts.Verdict, error) {
	return concepts.Verdict{Outcome: concepts.Different, Counterexample: "111"}, m.err
}

func TestAFailureOfTheTargetIsAFreeRefusal(t *testing.T) {
	target := &mute{err: errors.New("out of order")}
	teach := teacher.Hiding(target, honest(three, nil), adversary.Builtin())
	points := []concepts.Point{"010"}
	_, _, ask := teach.Ask(t.Context(), points)
	_, guess := teach.Guess(t.Context(), concepts.Const(false))
	if !errors.Is(ask, target.err) || !errors.Is(guess, target.err) || teach.Cost() != (concepts.Cost{}) {
		t.Fatalf("MQ gives %v and EQ %v, at a cost of %v", ask, guess, teach.Cost())
	}
	target.err = nil
	answers, _, ask := teach.Ask(t.Context(), points)
	r, guess := teach.Guess(t.Context(), concepts.Const(false))
	if ask != nil || guess != nil || answers[0] != concepts.Unanswered || r.Verdict.Counterexample != "111" {
		t.Errorf("once it is mended, MQ gives %v, %v and EQ %v, %v", answers, ask, r.Verdict, guess)
	}
}

func TestALessonIsReadWithoutItsAdversary(t *testing.T) {
	s := honest(three, parse(t, "x1"))
	s.Rules.Membership, s.Faults, s.Adversary = concepts.MMQ, 1, "first"
	_, record, err := start(t, s).Ask(t.Context(), []concepts.Point{"100"})
	if err != nil {
		t.Fatal(err)
	}
	reader := teacher.New(s, adversary.Catalog{})
	reader.Replay(*record)
	old, _, err := reader.Ask(t.Context(), record.Points)
	if err != nil || old[0] != concepts.False || len(reader.Told().Lies) != 1 {
		t.Errorf("the old point gives %v, %v, and the lies are %q", old, err, reader.Told().Lies)
	}
	if _, _, err := reader.Ask(t.Context(), []concepts.Point{"000"}); err == nil || reader.Cost().Membership != 1 {
		t.Errorf("a new point gives %v, at a cost of %v", err, reader.Cost())
	}
}

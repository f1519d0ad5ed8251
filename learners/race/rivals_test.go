package race_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/diagram"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/race"
	"github.com/fallible/fallible/server/challenge"
)

// rivals returns the steps of group, or diagram, on its own and of both in a race.
func rivals(t *testing.T, target string, winner learners.Learner) (alone, both int) {
	t.Helper()
	steps := func(learn learners.Func) int {
		lesson := direct.Open(t, challenge.Challenge{Target: target}, 1)
		cost, err := suite.Play(t.Context(), lesson, learn, 1)
		if err != nil {
			t.Fatal(err)
		}
		return cost.Total(1)
	}
	return steps(winner.Learn), steps(func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		h, overtaken, err := race.Rivals(ctx, o, rules, seed, monotone.Group.Learn, diagram.Learner.Learn)
		if overtaken != (winner.Name == diagram.Learner.Name) {
			t.Errorf("%s did not win", winner.Name)
		}
		return h, err
	})
}

func TestAShortDNFNeverMeetsTheRival(t *testing.T) {
	if alone, both := rivals(t, "mdnf:n=64,terms=16,width=5", monotone.Group); both != alone {
		t.Errorf("%d steps, and %d with no rival", both, alone)
	}
}

func TestAFavouriteThatWinsPaysLessThanDouble(t *testing.T) {
	if alone, both := rivals(t, "mdnf:n=40,terms=200,width=5", monotone.Group); both == alone || both >= 2*alone {
		t.Errorf("%d steps, and %d with no rival", both, alone)
	}
}

// A product of ten sums has 4¹⁰ terms. Taking turns evenly would cost over twice the rival's own steps.
func TestAHopelessFavouriteIsHeldBack(t *testing.T) {
	var sums []string
	for i := 1; i <= 10; i++ {
		sums = append(sums, fmt.Sprintf("(x%d | x%d | x%d | x%d)", i, i+10, i+20, i+30))
	}
	if alone, both := rivals(t, strings.Join(sums, "&"), diagram.Learner); 4*both > 7*alone {
		t.Errorf("%d steps, and %d for the rival alone", both, alone)
	}
}

// Taking turns evenly would cost 1.85 times the favourite's own steps.
func TestARivalWithNoPromiseIsHeldBack(t *testing.T) {
	if alone, both := rivals(t, "mdnf:n=20,terms=1200,width=7", monotone.Group); 2*both > 3*alone {
		t.Errorf("%d steps, and %d with no rival", both, alone)
	}
}

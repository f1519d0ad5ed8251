package score_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fallible/fallible/server/contest/score"
)

func TestPoints(t *testing.T) {
	plain, steep := score.Rule{Worth: 1, Steepness: 1}, score.Rule{Worth: 2, Steepness: 2, LatePenalty: 0.25}
	for _, c := range []struct {
		rule            score.Rule
		lessons         []score.Lesson
		points, penalty float64
	}{
		{plain, []score.Lesson{{false, 1, 0}, {false, 0, 0}}, 0, 0},
		{plain, []score.Lesson{{true, 100, 0}, {true, 100, 0}, {true, 100, 0}}, 87.5, 0}, // 100 × (3 + 1/2) / 4
		{plain, []score.Lesson{{true, 25, 0}, {true, 300, 0}, {false, 5, 0}}, 58.75, 0},  // 100 × (2 + (4/5 + 1/4)/3) / 4
		{plain, []score.Lesson{{true, 200, 0}}, 66.667, 0},                               // 100 × (1 + 1/3) / 2
		{steep, []score.Lesson{{true, 50, 0}, {true, 50, 0}}, 90, 0},                     // 100 × (2 + 2 × 4/5) / 4
		{steep, []score.Lesson{{true, 50, 0}, {false, 50, 0}}, 35, 0},                    // 100 × (1 + 2/5) / 4
		{steep, []score.Lesson{{true, 50, 0}, {true, 50, 2}}, 45, 0.5},
		{steep, []score.Lesson{{true, 50, 0}, {true, 50, 3}}, 35, 0}, // it stood better on time
		{steep, []score.Lesson{{true, 50, 9}, {true, 50, 9}}, 0, 0},
	} {
		if points, penalty := c.rule.Points(c.lessons, 100); score.Round(points) != c.points || penalty != c.penalty {
			t.Errorf("%v: got %v less %v", c, points, penalty)
		}
	}
}

func TestOneMoreSolvedOutweighsAnySaving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rule := score.Rule{Worth: rapid.Float64Range(0, 100).Draw(t, "worth"), Steepness: rapid.Float64Range(0.5, 4).Draw(t, "steepness")}
		n := rapid.IntRange(1, 20).Draw(t, "lessons")
		solved := rapid.IntRange(1, n).Draw(t, "solved")
		par := rapid.IntRange(1, 1e6).Draw(t, "par")
		dear, cheap := make([]score.Lesson, n), make([]score.Lesson, n)
		for i := range solved {
			dear[i], cheap[i] = score.Lesson{Solved: true, Cost: 1e9}, score.Lesson{Solved: i > 0}
		}
		more, _ := rule.Points(dear, par)
		if fewer, _ := rule.Points(cheap, par); more <= fewer || more > 100 {
			t.Fatalf("%v for more, %v for fewer", more, fewer)
		}
	})
}

func TestRank(t *testing.T) {
	type team struct {
		name string
		score.Place
	}
	early, late := time.Unix(1, 0), time.Unix(2, 0)
	teams := []*team{
		{"idle", score.Place{}},
		{"late", score.Place{Points: 50.0000001, Reached: late}},
		{"also idle", score.Place{}},
		{"early", score.Place{Points: 50, Reached: early}},
		{"reference", score.Place{Points: 60, Unranked: true}},
		{"best", score.Place{Points: 70, Reached: late}},
	}
	score.Rank(teams, func(t *team) *score.Place { return &t.Place })
	var names []string
	var ranks []int
	for _, team := range teams {
		names, ranks = append(names, team.name), append(ranks, team.Rank)
	}
	if !slices.Equal(names, []string{"best", "reference", "early", "late", "idle", "also idle"}) || !slices.Equal(ranks, []int{1, 0, 2, 3, 4, 4}) {
		t.Errorf("got %q, %v", names, ranks)
	}
}

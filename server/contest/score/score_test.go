package score_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fallible/fallible/server/contest/score"
)

func TestPoints(t *testing.T) {
	for want, lessons := range map[float64][]score.Lesson{
		0:      {{false, 1}, {false, 0}},
		87.5:   {{true, 100}, {true, 100}, {true, 100}}, // 100 × (3 + 1/2) / 4
		58.75:  {{true, 25}, {true, 300}, {false, 5}},   // 100 × (2 + (4/5 + 1/4)/3) / 4
		66.667: {{true, 200}},                           // 100 × (1 + 1/3) / 2
	} {
		if got := score.Round(score.Points(lessons, 100)); got != want {
			t.Errorf("%v: got %v, want %v", lessons, got, want)
		}
	}
}

func TestOneMoreSolvedOutweighsAnySaving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 20).Draw(t, "lessons")
		solved := rapid.IntRange(1, n).Draw(t, "solved")
		par := rapid.IntRange(1, 1e6).Draw(t, "par")
		dear, cheap := make([]score.Lesson, n), make([]score.Lesson, n)
		for i := range solved {
			dear[i], cheap[i] = score.Lesson{Solved: true, Cost: 1e9}, score.Lesson{Solved: i > 0}
		}
		if a, b := score.Points(dear, par), score.Points(cheap, par); a <= b {
			t.Fatalf("%v for more, %v for fewer", a, b)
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

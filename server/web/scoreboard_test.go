package web

import (
	"testing"

	"github.com/fallible/fallible/server/contest"
)

func TestTotalsHaveTheDecimalsThatExplainTheOrder(t *testing.T) {
	for want, points := range map[string][]float64{
		"91.7 91.7 90.0 ":       {91.684, 91.684, 90},
		"91.68 91.66 ":          {91.684, 91.664},
		"1,091.684 1,091.683 ":  {1091.684, 1091.683},
		"91.751 91.749 91.720 ": {91.751, 91.749, 91.72}, // two decimals would join the first pair
	} {
		var rows []contest.Row
		for _, p := range points {
			rows = append(rows, contest.Row{Points: p})
		}
		got, board := "", scoreboard{Decimals: decimals(rows)}
		for _, p := range points {
			got += board.Total(p) + " "
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

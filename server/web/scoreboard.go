package web

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/course"
)

type scoreboard struct {
	frame
	*contest.Board
	Graded []*course.Challenge
	// Most is the points for solving everything at no cost.
	Most float64
}

func frameOf(b *contest.Board, title string) frame {
	f := frame{Title: title, Contest: b.Course.Name, Live: true}
	for _, ch := range b.Course.Challenges {
		f.Challenges = append(f.Challenges, ch.Name)
	}
	return f
}

func scoreboardPage(w io.Writer, b *contest.Board, _ string) error {
	view := scoreboard{frame: frameOf(b, "Scoreboard"), Board: b, Graded: b.Course.Graded()}
	for _, ch := range view.Graded {
		view.Most += 100 * ch.Weight
	}
	return templates.ExecuteTemplate(w, "scoreboard.html", view)
}

// Clock says where the contest is in its time.
func (v scoreboard) Clock() string {
	switch {
	case v.Time.Before(v.Course.Start):
		return "Starts in " + span(v.Course.Start.Sub(v.Time))
	case v.Time.Before(v.Course.End):
		return span(v.Course.End.Sub(v.Time)) + " left"
	case !v.Over:
		return "Extra time"
	}
	return "Final results"
}

// span rounds up, so that it never shows 0 min while there is time.
func span(d time.Duration) string {
	switch minutes := int((d + time.Minute - 1) / time.Minute); {
	case minutes >= 48*60:
		return fmt.Sprintf("%d days", minutes/(24*60))
	case minutes >= 60:
		return fmt.Sprintf("%d h %02d min", minutes/60, minutes%60)
	default:
		return fmt.Sprintf("%d min", minutes)
	}
}

func standingsFeed(w io.Writer, b *contest.Board, _ string) error {
	type team struct {
		Rank       int                `json:"rank,omitempty"`
		Name       string             `json:"name"`
		Points     float64            `json:"points"`
		Reference  bool               `json:"reference,omitempty"`
		Challenges map[string]float64 `json:"challenges"`
	}
	teams, graded := []team{}, b.Course.Graded()
	for _, row := range b.Rows {
		t := team{row.Rank, row.Name, row.Points, row.Rank == 0, map[string]float64{}}
		for i, cell := range row.Cells {
			t.Challenges[graded[i].Name] = cell.Points
		}
		teams = append(teams, t)
	}
	return json.NewEncoder(w).Encode(map[string]any{
		"contest": b.Course.Name, "start": b.Course.Start, "end": b.Course.End, "frozen": b.Frozen, "over": b.Over, "teams": teams,
	})
}

package web

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/course"
)

type scoreboard struct {
	frame
	*contest.Board
	Graded []*course.Challenge
	// Most is the points for solving everything at no cost.
	Most     float64
	Decimals int
}

func frameOf(b *contest.Board, title, path string) frame {
	f := frame{Title: title, Contest: b.Course.Name, Root: rootFrom(path), Live: true}
	for _, ch := range b.Course.Challenges {
		f.Challenges = append(f.Challenges, ch.Name)
	}
	return f
}

func scoreboardPage(projector bool) writer {
	return func(w io.Writer, b *contest.Board, _ string) error {
		view := scoreboard{frame: frameOf(b, "Scoreboard", "/"), Board: b, Graded: b.Course.Graded(), Decimals: decimals(b.Rows)}
		view.Projector = projector
		for _, ch := range view.Graded {
			view.Most += 100 * ch.Weight
		}
		return templates.ExecuteTemplate(w, "scoreboard.html", view)
	}
}

// decimals returns how many it takes to tell each total from the next, unless they are
// equal. Points are ranked to the thousandth: 91.664 and 91.684 take two.
func decimals(rows []contest.Row) int {
	const finest = 3
	for n := 1; n < finest; n++ {
		apart := true
		for i := 1; i < len(rows); i++ {
			above, below := rows[i-1].Points, rows[i].Points
			apart = apart && (above == below || fixed(above, n) != fixed(below, n))
		}
		if apart {
			return n
		}
	}
	return finest
}

func fixed(points float64, decimals int) string {
	return show.Sprintf(fmt.Sprintf("%%.%df", decimals), points)
}

// Total words a team's points.
func (v scoreboard) Total(points float64) string { return fixed(points, v.Decimals) }

// Crowding names the style that fits the board's columns on a screen.
func (v scoreboard) Crowding() string {
	// A projector of 1,024 pixels has room for so many letters of names across, or for
	// so many upright names. A column is as wide as its figures, or its longest word.
	const across, upright, figures = 70, 14, 10
	letters := 0
	for _, ch := range v.Graded {
		longest := figures
		for word := range strings.SplitAfterSeq(ch.Name, "-") {
			longest = max(longest, len(word))
		}
		letters += longest
	}
	switch {
	case len(v.Graded) > upright:
		return "tight packed"
	case letters > across:
		return "tight"
	}
	return ""
}

// Stage says how a challenge stands, unless the contest's clock tells that.
func (v scoreboard) Stage(ch *course.Challenge) string {
	switch now := v.Time; {
	case v.Over || now.Before(v.Course.Start):
		return ""
	case now.Before(ch.Start):
		return "opens in " + span(ch.Start.Sub(now))
	case now.Before(ch.End) && ch.End.Equal(v.Course.End):
		return ""
	case now.Before(ch.End):
		return span(ch.End.Sub(now)) + " left"
	case now.Before(ch.Closes()):
		return "late work"
	}
	return "closed"
}

// Clock says where the contest is in its time.
func (v scoreboard) Clock() string {
	switch {
	case v.Time.Before(v.Course.Start):
		return "Starts in " + span(v.Course.Start.Sub(v.Time))
	case v.Time.Before(v.Course.End):
		return span(v.Course.End.Sub(v.Time)) + " left"
	case !v.Over:
		return "Late work is accepted"
	}
	return "Final results"
}

// span rounds minutes up, so that it never shows 0 min while there is time. It
// counts in hours for as long as people do, which is about four days.
func span(d time.Duration) string {
	const hour, day = 60, 24 * 60
	switch minutes := int((d + time.Minute - 1) / time.Minute); {
	case minutes >= 4*day:
		return fmt.Sprintf("%d days %d h", minutes/day, minutes%day/hour)
	case minutes >= hour:
		return fmt.Sprintf("%d h %02d min", minutes/hour, minutes%hour)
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

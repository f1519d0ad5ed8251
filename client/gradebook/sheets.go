package gradebook

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client/play"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// formulaStart finds where a spreadsheet would see a formula: at the start of a
// cell, or after a semicolon, at which one in a European locale splits the cell.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// WriteSheet writes CSV in which text stays text. The byte-order mark is what
// makes Excel read it as UTF-8.
func WriteSheet(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
		}
	}
	_, err := io.WriteString(w, "\ufeff")
	return errors.Join(err, csv.NewWriter(w).WriteAll(rows))
}

func pointsText(points float64) string { return strconv.FormatFloat(points, 'f', 3, 64) }

// Standings returns a heading and a row for each person.
func Standings(teams []*pb.ListTeamsResponse) [][]string {
	heading := []string{"rank", "id", "name", "email", "team", "alias", "status", "points"}
	if len(teams) > 0 {
		for _, p := range teams[0].GetTeam().GetProgress() {
			heading = append(heading, p.GetChallenge()+" points")
		}
	}
	rows := [][]string{append(heading, "other ids")}
	for _, entry := range teams {
		t := entry.GetTeam()
		results := []string{t.GetName(), t.GetAlias(), Status(t), pointsText(t.GetPoints())}
		if t.GetDisqualified() {
			results[3] = pointsText(0)
		}
		for _, p := range t.GetProgress() {
			results = append(results, pointsText(p.GetPoints()))
		}
		members := t.GetMembers()
		if len(members) == 0 && !t.GetWithdrawn() {
			members = []*pb.Member{nil}
		}
		for _, m := range members {
			person := []string{Rank(entry.GetRank()), m.GetId(), m.GetName(), m.GetEmail()}
			rows = append(rows, slices.Concat(person, results, []string{strings.Join(m.GetOtherIds(), " ")}))
		}
	}
	return rows
}

// Lessons returns a heading and a row for each graded lesson, with what [Recognise] has found.
func Lessons(teams []*pb.ListTeamsResponse, builtin map[string]string) [][]string {
	rows := [][]string{{
		"team", "alias", "ids", "challenge", "attempt", "attempt status", "attempt points", "lesson",
		"state", "membership", "equivalence", "cost", "start", "end", "lesson id", "replay", "played by", "late penalty", "built-in learner",
	}}
	for _, l := range gradedLessons(teams...) {
		t, a := l.team, l.attempt
		var ids []string
		for _, m := range t.GetMembers() {
			ids = append(ids, cmp.Or(m.GetId(), m.GetEmail()))
		}
		status, player := "replaced", "team"
		if a.GetVoided() {
			status = "void"
		} else if a.GetNumber() == l.progress.GetCountedAttempt() {
			status = "counts"
		}
		if a.GetSubmitted() {
			player = "submission"
		}
		rows = append(rows, []string{
			t.GetName(), t.GetAlias(), strings.TrimSpace(strings.Join(ids, " ")), l.progress.GetChallenge(),
			fmt.Sprint(a.GetNumber()), status, pointsText(a.GetPoints()), fmt.Sprint(l.number), play.StateName(l.GetState()),
			fmt.Sprint(l.GetCost().GetMembership()), fmt.Sprint(l.GetCost().GetEquivalence()), fmt.Sprint(l.GetTotalCost()),
			timeText(a.GetStartTime()), timeText(l.GetEndTime()), l.GetLessonId(), l.GetReplayUrl(),
			player, fmt.Sprintf("%.4g", a.GetLatePenalty()), builtin[l.GetLessonId()],
		})
	}
	return rows
}

func timeText(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format(time.RFC3339)
}

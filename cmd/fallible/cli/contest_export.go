package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client/play"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/store"
)

func newExport(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write standings.csv, lessons.csv and transcripts.jsonl",
		Long: `Write the results as they are now, through any freeze:

  standings.csv      a row for each person on the roster, with the team's points
  lessons.csv        a row for each graded lesson
  transcripts.jsonl  a line for each charged call`,
		Args: arguments(0, 0),
	}
	folder := cmd.Flags().String("out", "results", "write them to this `folder`")
	practice := cmd.Flags().Bool("practice", false, "include the transcripts of the practice lessons that are still kept")
	return atOffice(app, cmd, func(ctx context.Context, o office, _ []string) error {
		teams, err := o.teams(ctx)
		if err != nil {
			return err
		} else if err := os.MkdirAll(*folder, 0o700); err != nil {
			return err
		}
		for _, file := range []struct {
			name  string
			write func(io.Writer) error
		}{
			{"standings.csv", func(w io.Writer) error { return writeSheet(w, standingsSheet(teams)) }},
			{"lessons.csv", func(w io.Writer) error { return writeSheet(w, lessonsSheet(teams)) }},
			{"transcripts.jsonl", func(w io.Writer) error { return o.writeTranscripts(ctx, w, teams, *practice) }},
		} {
			path := filepath.Join(*folder, file.name)
			if err := replaceFile(path, file.write); err != nil {
				return err
			}
			fmt.Fprintln(app.stdout, "wrote", path)
		}
		return nil
	})
}

// replaceFile gives a new file, which only its owner can read, its name once it is whole.
func replaceFile(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	w := bufio.NewWriter(file)
	if err := cmp.Or(write(w), w.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// formulaStart finds where a spreadsheet would see a formula: at the start of a
// cell, or after a semicolon, at which one in a European locale splits the cell.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// writeSheet writes CSV in which text stays text. The byte-order mark is what
// makes Excel read it as UTF-8.
func writeSheet(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
		}
	}
	_, err := io.WriteString(w, "\ufeff")
	return errors.Join(err, csv.NewWriter(w).WriteAll(rows))
}

func pointsText(points float64) string { return strconv.FormatFloat(points, 'f', 3, 64) }

func standingsSheet(teams []*pb.ListTeamsResponse) [][]string {
	rows := [][]string{{"rank", "id", "name", "email", "team", "alias", "status", "points"}}
	for i, entry := range teams {
		t := entry.GetTeam()
		results := []string{t.GetName(), t.GetAlias(), teamStatus(t), pointsText(t.GetPoints())}
		if t.GetDisqualified() {
			results[3] = pointsText(0)
		}
		for _, p := range t.GetProgress() {
			if results = append(results, pointsText(p.GetPoints())); i == 0 {
				rows[0] = append(rows[0], p.GetChallenge()+" points")
			}
		}
		members := t.GetMembers()
		if len(members) == 0 {
			members = []*pb.Member{nil}
		}
		for _, m := range members {
			rows = append(rows, slices.Concat([]string{rankText(entry.GetRank(), ""), m.GetId(), m.GetName(), m.GetEmail()}, results))
		}
	}
	return rows
}

func lessonsSheet(teams []*pb.ListTeamsResponse) [][]string {
	rows := [][]string{{
		"team", "alias", "ids", "challenge", "attempt", "attempt status", "attempt points", "lesson",
		"state", "membership", "equivalence", "cost", "start", "end", "lesson id", "replay",
	}}
	for _, entry := range teams {
		t := entry.GetTeam()
		var ids []string
		for _, m := range t.GetMembers() {
			ids = append(ids, cmp.Or(m.GetId(), m.GetEmail()))
		}
		for _, p := range t.GetProgress() {
			for _, a := range p.GetAttempts() {
				status := "replaced"
				if a.GetVoided() {
					status = "void"
				} else if a == countedAttempt(p) {
					status = "counts"
				}
				for i, l := range a.GetLessons() {
					rows = append(rows, []string{
						t.GetName(), t.GetAlias(), strings.TrimSpace(strings.Join(ids, " ")), p.GetChallenge(),
						fmt.Sprint(a.GetNumber()), status, pointsText(a.GetPoints()), fmt.Sprint(i + 1), play.StateName(l.GetState()),
						fmt.Sprint(l.GetCost().GetMembership()), fmt.Sprint(l.GetCost().GetEquivalence()), fmt.Sprint(l.GetTotalCost()),
						timeText(a.GetStartTime()), timeText(l.GetEndTime()), l.GetLessonId(), l.GetReplayUrl(),
					})
				}
			}
		}
	}
	return rows
}

func timeText(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format(time.RFC3339)
}

func addDataFlag(cmd *cobra.Command) *daemonFlags {
	f := new(daemonFlags)
	cmd.Flags().StringVar(&f.data, "data", "", "the contest's `folder` or postgres:// URL (default $"+dataVariable+", or "+defaultData+")")
	return f
}

func newBackup(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy a contest, running or not, to one new file",
		Long: `Copy a contest, as it is at one moment, to one new file. It may be running. The
file holds the roster, every target and the contest's key, so keep it private.`,
		Args: arguments(1, 1),
	}
	where := addDataFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := store.Backup(cmd.Context(), where.location(), args[0])
		if err == nil {
			fmt.Fprintln(app.stdout, "wrote", args[0], "from", where.described())
		}
		return err
	}
	return cmd
}

func newRestore(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Put a backup into a new folder or an empty database",
		Example: "  fallible contest restore monday.backup --data restored\n  fallible serve contest.yaml --data restored",
		Args:    arguments(1, 1),
	}
	where := addDataFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := store.Restore(cmd.Context(), args[0], where.location())
		if err == nil {
			fmt.Fprintf(app.stdout, "restored to %s; give the same --data to serve and to later backups\n"+
				"tickets are as at the backup: one revoked since works again, and one issued since does not\n", where.described())
		}
		return err
	}
	return cmd
}

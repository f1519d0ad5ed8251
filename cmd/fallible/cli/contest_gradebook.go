package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/roster"
	"github.com/fallible/fallible/server/whole"
)

func newGradebook(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gradebook FILE.csv",
		Short: "Fill a column of the course system's own export with grades",
		Long: `Fill a column of a gradebook, as Canvas, Moodle or Gradescope exports it, with each
person's grade, and change nothing else. People are matched by any id or address
that both sides have. Whoever is not matched is named, and that row stays as it is.
So does that of one who is excused, or who has a grade there and no attempt here.`,
		Example: `  fallible contest gradebook grades.csv --column 'Homework 3' --max 20 --out filled.csv
  fallible contest gradebook grades.csv --column Grade --max 10 --full 80 --challenge liar --out filled.csv`,
		Args: arguments(1, 1),
	}
	set := cmd.Flags()
	set.SortFlags = false
	column := set.String("column", "", "the `heading` of the column to fill")
	var scale gradebook.Scale
	set.Float64Var(&scale.Max, "max", 0, "the highest `grade`")
	out := set.String("out", "", "write the filled gradebook to this `file`")
	set.Float64Var(&scale.Full, "full", 100, "the `points`, of 100, that earn the highest grade")
	set.StringSliceVar(&scale.Challenges, "challenge", nil, "count only the challenges with these `names`")
	matches := set.StringToString("match", nil, "`role=heading` names the column for id, name, first, last or email")
	options := roster.Options{Columns: map[string]string{"team": "", "alias": "", "role": ""}}
	set.StringVar(&options.Encoding, "encoding", "utf-8", "the file's `encoding`, unless it has a byte-order mark")
	for _, name := range []string{"column", "max", "out"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		if !(0 < scale.Max && scale.Max <= math.MaxInt32 && 0 < scale.Full && scale.Full <= 100) {
			return errors.New("--max must be more than 0, and --full more than 0 and at most 100")
		}
		data, err := app.readFile(args[0])
		if err := cmp.Or(err, app.checkOutput(*out)); err != nil {
			return err
		}
		teams, err := gradebook.Teams(ctx, o.conn)
		if err != nil {
			return err
		}
		earned, err := scale.Grades(teams)
		if err != nil {
			return err
		}
		var grades []roster.Grade
		for _, g := range earned {
			for _, m := range g.Team.GetMembers() {
				grades = append(grades, roster.Grade{Member: contest.DecodeMember(m), Value: g.Value, Absent: g.Absent})
			}
		}
		maps.Copy(options.Columns, *matches)
		filled, notes, err := roster.Fill(data, options, *column, grades)
		if err != nil { // the reader's advice is worded for enrol
			return fmt.Errorf("%s: %s", args[0], strings.ReplaceAll(err.Error(), "--column", "--match"))
		}
		printNotes(app, args[0], notes)
		if err := whole.WriteFile(*out, filled, 0o600); err != nil {
			return err
		}
		fmt.Fprintln(app.stdout, "wrote", *out)
		return nil
	})
}

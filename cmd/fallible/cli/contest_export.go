package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/server/whole"
)

func newExport(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write standings.csv, lessons.csv and transcripts.jsonl",
		Long: `Write the results as they are now, through any freeze:

  standings.csv      a row for each person on the roster, with the team's points
  lessons.csv        a row for each graded lesson, marked if a built-in learner asks its very queries
  transcripts.jsonl  a line for each charged call`,
		Args: arguments(0, 0),
	}
	folder := cmd.Flags().String("out", "results", "write them to this `folder`")
	practice := cmd.Flags().Bool("practice", false, "include the transcripts of the practice lessons that are still kept")
	return connectToContest(app, cmd, func(ctx context.Context, o remote, _ []string) error {
		teams, err := gradebook.Teams(ctx, o.conn)
		if err != nil {
			return err
		} else if err := os.MkdirAll(*folder, 0o700); err != nil {
			return err
		}
		builtin, err := gradebook.Recognise(ctx, o.conn, app.Catalog, teams)
		if err != nil {
			return err
		}
		for _, file := range []struct {
			name  string
			write func(io.Writer) error
		}{
			{"standings.csv", func(w io.Writer) error { return gradebook.WriteSheet(w, gradebook.Standings(teams)) }},
			{"lessons.csv", func(w io.Writer) error { return gradebook.WriteSheet(w, gradebook.Lessons(teams, builtin)) }},
			{"transcripts.jsonl", func(w io.Writer) error { return gradebook.WriteTranscripts(ctx, o.conn, w, teams, *practice) }},
		} {
			path := filepath.Join(*folder, file.name)
			if err := whole.Write(path, 0o600, file.write); err != nil {
				return err
			}
			fmt.Fprintln(app.stdout, "wrote", path)
		}
		for _, mark := range gradebook.Marks(teams, builtin) {
			fmt.Fprintln(app.stdout, mark)
		}
		return nil
	})
}

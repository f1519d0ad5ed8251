package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/whole"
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
		teams, err := gradebook.Teams(ctx, o.conn)
		if err != nil {
			return err
		} else if err := os.MkdirAll(*folder, 0o700); err != nil {
			return err
		}
		for _, file := range []struct {
			name  string
			write func(io.Writer) error
		}{
			{"standings.csv", func(w io.Writer) error { return gradebook.WriteSheet(w, gradebook.Standings(teams)) }},
			{"lessons.csv", func(w io.Writer) error { return gradebook.WriteSheet(w, gradebook.Lessons(teams)) }},
			{"transcripts.jsonl", func(w io.Writer) error { return gradebook.WriteTranscripts(ctx, o.conn, w, teams, *practice) }},
		} {
			path := filepath.Join(*folder, file.name)
			if err := whole.Write(path, 0o600, file.write); err != nil {
				return err
			}
			fmt.Fprintln(app.stdout, "wrote", path)
		}
		return nil
	})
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

package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/store"
)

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
			fmt.Fprintln(app.stdout, "wrote", args[0], "from", store.Describe(where.location()))
		}
		return err
	}
	return cmd
}

func newRestore(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup into a new folder or an empty database",
		Long: `Put a backup into a new folder or an empty database. Tickets, teams and rulings
since the backup are carried over from the store that it replaces, and that store's
folder is refused from then on. If it cannot be read, choose with --tickets.`,
		Example: "  fallible contest restore monday.backup --data restored\n  fallible serve contest.yaml --data restored",
		Args:    arguments(1, 1),
	}
	where, r := addDataFlag(cmd), contest.Restore{Usual: []string{os.Getenv(dataVariable), defaultData}}
	cmd.Flags().StringVar(&r.Replaces, "replaces", "", "the old `folder` or URL (default where the backup was taken, $"+dataVariable+" or "+defaultData+")")
	cmd.Flags().StringVar(&r.Tickets, "tickets", "", "if the old store is lost: `revoke` them all, or keep them as at the backup")
	cmd.Flags().BoolVar(&r.Copy, "copy", false, "leave the old folder in use, as for a rehearsal")
	suggest(cmd, "tickets", "revoke", "keep")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		notes, err := r.Run(cmd.Context(), args[0], where.location())
		for _, note := range notes {
			fmt.Fprintln(app.stdout, note)
		}
		return err
	}
	return cmd
}

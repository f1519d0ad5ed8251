package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/whole"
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
			fmt.Fprintln(app.stdout, "wrote", args[0], "from", where.described())
		}
		return err
	}
	return cmd
}

type restoreFlags struct {
	*daemonFlags
	replaces, tickets string
	copy              bool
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
	f := &restoreFlags{daemonFlags: addDataFlag(cmd)}
	cmd.Flags().StringVar(&f.replaces, "replaces", "", "the old `folder` or URL (default where the backup was taken, $"+dataVariable+" or "+defaultData+")")
	cmd.Flags().StringVar(&f.tickets, "tickets", "", "if the old store is lost: `revoke` them all, or keep them as at the backup")
	cmd.Flags().BoolVar(&f.copy, "copy", false, "leave the old folder in use, as for a rehearsal")
	suggest(cmd, "tickets", "revoke", "keep")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{"", "revoke", "keep"}, f.tickets) {
			return fmt.Errorf("--tickets is revoke or keep, not %q", f.tickets)
		}
		return f.restore(cmd.Context(), args[0], app.stdout)
	}
	return cmd
}

func (f *restoreFlags) restore(ctx context.Context, file string, out io.Writer) error {
	backup, err := store.OpenArchive(ctx, file)
	if err != nil {
		return err
	}
	defer backup.Close()
	sequel, old, err := f.sequel(ctx, backup)
	if err != nil {
		return err
	} else if err := backup.Restore(ctx, f.location(), sequel.Appends...); err != nil {
		return err
	}
	fmt.Fprintf(out, "restored to %s; give the same --data to serve and to later backups\n", f.described())
	for _, note := range sequel.Notes {
		fmt.Fprintln(out, note)
	}
	if old == "" || f.copy {
		return nil
	}
	marked, err := store.MarkReplaced(old, f.location())
	if marked && err == nil {
		fmt.Fprintf(out, "the folder %s is marked as replaced; stop any daemon that still serves it\n", old)
	}
	return err
}

// sequel returns what to add to the backup, and where the store is that it replaces.
func (f *restoreFlags) sequel(ctx context.Context, backup *store.Archive) (_ *contest.Sequel, old string, err error) {
	if held, err := contest.In(ctx, backup); err != nil || !held {
		return new(contest.Sequel), "", err // an open teacher's lessons have no tickets or rulings
	}
	candidates := []string{f.replaces}
	if f.replaces == "" {
		candidates = []string{backup.Origin, os.Getenv(dataVariable), defaultData}
	}
	cause := errors.New("none was found")
	for i, candidate := range candidates {
		if candidate == "" || candidate == f.location() || whole.Same(candidate, f.location()) {
			continue
		}
		sequel, err := carryOver(ctx, backup, candidate)
		if err == nil {
			return sequel, candidate, nil
		} else if i == 0 { // it is named, or is the origin
			cause = err
			if !errors.Is(err, contest.ErrUnrelated) {
				old = candidate
			}
		}
	}
	if f.tickets == "" {
		return nil, "", fmt.Errorf("tickets may have been revoked since the backup, and the old store cannot tell (%w): "+
			"name it with --replaces, or choose --tickets revoke or --tickets keep", cause)
	}
	sequel, err := contest.StartAfresh(ctx, backup, f.tickets == "revoke", time.Now())
	return sequel, old, err
}

func carryOver(ctx context.Context, backup *store.Archive, location string) (*contest.Sequel, error) {
	old, err := store.Peek(location)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	return contest.CarryOver(ctx, backup, old)
}

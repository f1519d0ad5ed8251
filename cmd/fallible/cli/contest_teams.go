package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/contest/host"
	"github.com/fallible/fallible/server/contest/roster"
	"github.com/fallible/fallible/server/whole"
)

func newEnrol(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "enrol ROSTER.csv",
		Aliases: []string{"enroll"},
		Short:   "Enrol a roster's newcomers, and write a ticket for each new team",
		Long: `Enrol a roster's newcomers, and write a ticket for each new team. Students play
alone, or together if they share a value under "team". The scoreboard shows what
is under "alias", if that column exists. Staff are left out. Where a row could be
lost or grouped on a guess, no one is enrolled, and the message names a flag.`,
		Example: `  fallible contest enrol roster.csv --dry-run
  fallible contest enrol roster.csv --column team='Lab pair' --encoding windows-1252
  fallible contest enrol participants.csv --no-team 'Lab *'`,
		Args: arguments(1, 1),
	}
	folder := cmd.Flags().String("out", "tickets", "write the tickets to this `folder`")
	reader := addRosterFlags(cmd)
	dry := cmd.Flags().Bool("dry-run", false, "only show how the roster reads")
	var list roster.Roster
	enrol := atOffice(app, cmd, func(ctx context.Context, o office, args []string) error {
		return o.enrol(ctx, args[0], list, *folder)
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var err error
		if list, err = reader.read(app, args[0]); err != nil {
			return err
		}
		if *dry {
			return printRoster(app, args[0], list)
		}
		return enrol(cmd, args)
	}
	return cmd
}

func printNotes(app *app, file string, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(app.stderr, "%s: %s\n", file, note)
	}
}

func printRoster(app *app, file string, list roster.Roster) error {
	teams, notes, err := roster.Merge(nil, list)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	printNotes(app, file, notes)
	table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "team\tshown as\tid\tname\temail")
	for _, t := range teams {
		if len(t.Members) == 0 {
			t.Members = []roster.Member{{}}
		}
		for _, m := range t.Members {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", t.Name, t.Alias, m.ID, m.Name, m.Email)
		}
	}
	return table.Flush()
}

func (o office) enrol(ctx context.Context, file string, list roster.Roster, folder string) error {
	request := &pb.EnrolRequest{Anonymous: list.Anonymous}
	for _, r := range list.Rows {
		member := &pb.Member{Id: r.ID, Name: r.Name, Email: r.Email, OtherIds: r.OtherIDs}
		request.Rows = append(request.Rows, &pb.RosterRow{Line: uint32(r.Line), Member: member, Team: r.Team, Alias: r.Alias})
	}
	if err := readyForTickets(folder); err != nil {
		return err
	}
	reply, err := o.Enrol(ctx, request)
	if err != nil {
		return fmt.Errorf("%s: %w", file, plainly(err))
	}
	printNotes(o.app, file, reply.GetNotes())
	if len(reply.GetTickets()) == 0 {
		fmt.Fprintln(o.stdout, "no team is new")
		return nil
	}
	t, err := o.saveTickets(folder, reply.GetTickets()...)
	if err != nil {
		return err
	}
	fmt.Fprintf(o.stdout, "enrolled %s; give each its own ticket, and no other\n", show.Count(len(reply.GetTickets()), "new team"))
	if name, _, _ := net.SplitHostPort(t.Address); host.IsLoopback(name) {
		fmt.Fprintf(o.stdout, "the tickets name %s, so on other machines they need --server\n", t.Address)
	}
	return nil
}

// plainly takes gRPC's wrapping off an error that is to be wrapped, and keeps its exit status.
func plainly(err error) error {
	if exitStatus(err) == 1 {
		return failure{errors.New(explain(err))}
	}
	return errors.New(explain(err))
}

// readyForTickets fails before a token is issued, which could not be had again.
func readyForTickets(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return whole.Check(filepath.Join(folder, "any.ticket"))
}

// saveTickets writes tickets to a folder, names the files, and returns the last ticket.
func (o office) saveTickets(folder string, tickets ...*pb.Ticket) (t ticket.Ticket, err error) {
	table := tabwriter.NewWriter(o.stdout, 0, 0, 2, ' ', 0)
	var unwritten []error
	for _, m := range tickets {
		path := filepath.Join(folder, filepath.Base(m.GetFileName()))
		if t, err = ticket.Parse(m.GetContent()); err == nil {
			err = whole.WriteFile(path, m.GetContent(), 0o600)
		}
		if err != nil {
			unwritten = append(unwritten, failure{fmt.Errorf("%w; 'fallible contest reissue %s' makes another", err, m.GetFileName())})
			continue
		}
		fmt.Fprintf(table, "%s\t%s\n", path, t.Team)
	}
	return t, errors.Join(append(unwritten, table.Flush())...)
}

func newRevoke(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "revoke TEAM", Short: "Shut a team out until it gets a new ticket", Args: arguments(1, 1)}
	return atOffice(app, cmd, func(ctx context.Context, o office, args []string) error {
		reply, err := o.RevokeTicket(ctx, &pb.RevokeTicketRequest{Team: args[0]})
		if err == nil {
			fmt.Fprintf(app.stdout, "the ticket of %s is revoked; its results stand\n", reply.GetTeam().GetName())
		}
		return err
	})
}

func newReissue(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "reissue TEAM|--instructor", Short: "Revoke a ticket, and write its replacement", Args: arguments(0, 1)}
	folder := cmd.Flags().String("out", "tickets", "write a team's ticket to this `folder`")
	own := cmd.Flags().Bool("instructor", false, "replace the instructor's ticket, in its file")
	return atOffice(app, cmd, func(ctx context.Context, o office, args []string) error {
		if *own == (len(args) > 0) {
			return errors.New("name a team, or give --instructor")
		} else if *own {
			return o.reissueOwn(ctx)
		}
		if err := readyForTickets(*folder); err != nil {
			return err
		}
		reply, err := o.ReissueTicket(ctx, &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Team{Team: args[0]}})
		if err == nil {
			_, err = o.saveTickets(*folder, reply.GetTicket())
		}
		return err
	})
}

func (o office) reissueOwn(ctx context.Context) error {
	path := o.server.ticketFile()
	if err := readyForTickets(filepath.Dir(path)); err != nil {
		return err
	}
	reply, err := o.ReissueTicket(ctx, &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Instructor{Instructor: true}})
	if err == nil {
		_, err = o.saveTickets(filepath.Dir(path), &pb.Ticket{FileName: filepath.Base(path), Content: reply.GetTicket().GetContent()})
	}
	return err
}

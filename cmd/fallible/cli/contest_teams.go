package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/gradebook"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/whole"
)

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
		t, err = ticket.Parse(m.GetContent())
		if err == nil {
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
	cmd := &cobra.Command{Use: "reissue TEAM|--all|--instructor", Short: "Revoke a ticket, and write its replacement", Args: arguments(0, 1)}
	folder := cmd.Flags().String("out", "tickets", "write a team's ticket to this `folder`")
	own := cmd.Flags().Bool("instructor", false, "replace the instructor's ticket, in its file")
	all := cmd.Flags().Bool("all", false, "replace the ticket of every team that is not withdrawn")
	cmd.MarkFlagsMutuallyExclusive("instructor", "all")
	return atOffice(app, cmd, func(ctx context.Context, o office, names []string) error {
		if (*own || *all) == (len(names) > 0) {
			return errors.New("name a team, or give --all or --instructor")
		} else if *own {
			return o.reissueOwn(ctx)
		} else if *all {
			teams, err := gradebook.Teams(ctx, o.conn)
			if err != nil {
				return err
			}
			for _, entry := range teams {
				if !entry.GetTeam().GetWithdrawn() {
					names = append(names, entry.GetTeam().GetFileName()+".ticket")
				}
			}
		}
		err := readyForTickets(*folder)
		for i := 0; i < len(names) && err == nil; i++ {
			var reply *pb.ReissueTicketResponse
			if reply, err = o.ReissueTicket(ctx, &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Team{Team: names[i]}}); err == nil {
				_, err = o.saveTickets(*folder, reply.GetTicket())
			}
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

package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/cmd/internal/tickets"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

func newRevoke(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "revoke TEAM", Short: "Shut a team out until it gets a new ticket", Args: arguments(1, 1)}
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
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
	return connectToContest(app, cmd, func(ctx context.Context, o remote, names []string) error {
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
		for _, name := range names {
			if err := o.issueTo(*folder, func() (*pb.Ticket, error) { return tickets.Reissue(ctx, o.conn, name) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func (o remote) reissueOwn(ctx context.Context) error {
	path := o.server.ticketFile()
	return o.issueTo(filepath.Dir(path), func() (*pb.Ticket, error) {
		reply, err := o.ReissueTicket(ctx, &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Instructor{Instructor: true}})
		return &pb.Ticket{FileName: filepath.Base(path), Content: reply.GetTicket().GetContent()}, err
	})
}

// issueTo writes the ticket that issue returns to a folder.
func (o remote) issueTo(folder string, issue func() (*pb.Ticket, error)) error {
	if err := tickets.Ready(folder); err != nil {
		return err
	}
	m, err := issue()
	if err != nil {
		return err
	}
	_, err = tickets.Save(o.stdout, folder, m)
	return failed(err)
}

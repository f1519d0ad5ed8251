// Package tickets handles those that a contest issues to its instructor.
package tickets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/whole"
)

// Ready makes a folder for tickets. Call it before a token is issued, which could not be had again.
func Ready(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return whole.Check(filepath.Join(folder, "any.ticket"))
}

// Save writes tickets to a folder, lists the files on w, and returns the address that they name.
func Save(w io.Writer, folder string, issued ...*pb.Ticket) (address string, err error) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	var unwritten []error
	for _, m := range issued {
		path := filepath.Join(folder, filepath.Base(m.GetFileName()))
		t, err := ticket.Parse(m.GetContent())
		if err == nil {
			err = whole.WriteFile(path, m.GetContent(), 0o600)
		}
		if err != nil {
			unwritten = append(unwritten, fmt.Errorf("%w; 'fallible contest reissue %s' makes another", err, m.GetFileName()))
			continue
		}
		address = t.Address
		fmt.Fprintf(table, "%s\t%s\n", path, t.Team)
	}
	return address, errors.Join(append(unwritten, table.Flush())...)
}

// Reissue revokes a team's ticket, and returns a new one.
func Reissue(ctx context.Context, conn *grpc.ClientConn, team string) (*pb.Ticket, error) {
	reply, err := pb.NewInstructorServiceClient(conn).ReissueTicket(ctx, &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Team{Team: team}})
	return reply.GetTicket(), err
}

// Reference enrols a reference team, unless it is there, and returns a new ticket for it.
func Reference(ctx context.Context, conn *grpc.ClientConn, name string) (*pb.Ticket, error) {
	enrolled, err := pb.NewInstructorServiceClient(conn).Enrol(ctx, &pb.EnrolRequest{Rows: []*pb.RosterRow{{Line: 1, Team: name}}, Reference: true})
	if err != nil {
		return nil, err
	}
	if len(enrolled.GetTickets()) > 0 {
		return enrolled.GetTickets()[0], nil
	}
	found, err := pb.NewContestServiceClient(conn).GetTeam(ctx, &pb.GetTeamRequest{Team: name})
	if err != nil {
		return nil, err
	} else if !found.GetTeam().GetReference() {
		return nil, fmt.Errorf("%s is a ranked team: choose another name", name)
	}
	return Reissue(ctx, conn, name)
}

// Dial returns a second connection to where conn leads, with another ticket.
func Dial(conn *grpc.ClientConn, m *pb.Ticket) (*grpc.ClientConn, error) {
	t, err := ticket.Parse(m.GetContent())
	if err != nil {
		return nil, err
	}
	return client.Dial(conn.Target(), t.DialOptions()...)
}

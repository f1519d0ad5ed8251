package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
)

func newContest(app *app) *cobra.Command {
	cmd := group("contest", "Run a classroom competition, from a roster to grades")
	cmd.Long = `Run a classroom competition, from a roster to grades.

Commands that talk to a running contest use --ticket, or else ` + instructorTicket + ` if
it is in this folder, or else $FALLIBLE_TICKET. TEAM is a team's name, its alias,
its ticket's file, or a member's id or e-mail address.`
	cmd.Example = `  fallible contest init
  fallible serve contest.yaml --listen :7400
  fallible contest enrol roster.csv
  fallible contest export`
	for _, section := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"The contest's file:", []*cobra.Command{newInit(app), newCheck(app), newPar(app), newUpdate(app)}},
		{"Teams:", []*cobra.Command{newEnrol(app), newMove(app), newRename(app), newRemove(app), newTeams(app), newRevoke(app), newReissue(app), newReference(app)}},
		{"Results, with a team's ticket too:", []*cobra.Command{newStandings(app), newStatus(app)}},
		{"Grading:", []*cobra.Command{newGrade(app), newGradebook(app)}},
		{"Rulings:", []*cobra.Command{newVoid(app), newGrant(app), newExtend(app), newDisqualify(app), newThaw(app), newReplays(app)}},
		{"Records:", []*cobra.Command{newExport(app), newBackup(app), newRestore(app)}},
	} {
		cmd.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, sub := range section.commands {
			sub.GroupID = section.title
			cmd.AddCommand(sub)
		}
	}
	return cmd
}

// A remote is a connection to a running contest.
type remote struct {
	*app
	pb.InstructorServiceClient
	pb.ContestServiceClient
	conn   *grpc.ClientConn
	server *serverFlags
}

var errNoTicket = errors.New("there is no " + instructorTicket + " in this folder: name a ticket with --ticket FILE")

// connectToContest makes cmd run with a connection to the contest.
func connectToContest(app *app, cmd *cobra.Command, run func(ctx context.Context, o remote, args []string) error) *cobra.Command {
	server := addServerFlags(app, cmd)
	cmd.PersistentFlags().Lookup("ticket").Usage = "the ticket `file` (default " + instructorTicket + " if it is here, or $FALLIBLE_TICKET)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := os.Stat(instructorTicket); err == nil && server.ticket == "" {
			server.ticket = instructorTicket
		} else if server.ticketFile() == "" {
			return errNoTicket
		}
		return server.connected(func(cmd *cobra.Command, conn *grpc.ClientConn, args []string) error {
			return run(cmd.Context(), remote{app, pb.NewInstructorServiceClient(conn), pb.NewContestServiceClient(conn), conn, server}, args)
		})(cmd, args)
	}
	return cmd
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/cmd/internal/tickets"
	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/host"
	"github.com/fallible/fallible/server/contest/roster"
)

const leavingHelp = `Points stay with a team. One that someone leaves gets a new ticket, since that person
has the old. One that all have left is withdrawn, until someone returns to it.`

// peopleFlags are those of every command that changes who is in which team.
type peopleFlags struct {
	folder    string
	dry, keep bool
}

func addPeopleFlags(cmd *cobra.Command) *peopleFlags {
	f := new(peopleFlags)
	cmd.Flags().StringVar(&f.folder, "out", "tickets", "write the tickets to this `folder`")
	cmd.Flags().BoolVar(&f.dry, "dry-run", false, "only show what would happen")
	cmd.Flags().BoolVar(&f.keep, "keep-tickets", false, "let a team that someone leaves keep its ticket")
	return f
}

func newEnrol(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "enrol ROSTER.csv",
		Aliases: []string{"enroll"},
		Short:   "Enrol a roster's newcomers, and write a ticket for each new team",
		Long: `Enrol a roster's newcomers, and write a ticket for each new team. Students play
alone, or together if they share a value under "team". The scoreboard shows what
is under "alias", if that column exists. Staff are left out. Where a row could be
lost or grouped on a guess, no one is enrolled, and the message names a flag.

With --sync, those who are enrolled are moved, renamed and removed to fit the roster.
` + leavingHelp,
		Example: `  fallible contest enrol roster.csv --dry-run
  fallible contest enrol roster.csv --column team='Lab pair' --encoding windows-1252
  fallible contest enrol week-2.csv --sync
  fallible contest enrol participants.csv --no-team 'Lab *'`,
		Args: arguments(1, 1),
	}
	f, reader := addPeopleFlags(cmd), addRosterFlags(cmd)
	request := new(pb.EnrolRequest)
	cmd.Flags().BoolVar(&request.Sync, "sync", false, "also move, rename and remove people")
	enrol := connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		return f.change(o, args[0]+": ", func() (*pb.EnrolResponse, error) { return o.Enrol(ctx, request) })
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		list, err := reader.read(app, args[0])
		if err != nil {
			return err
		}
		request.Anonymous, request.DryRun, request.KeepTickets = list.Anonymous, f.dry, f.keep
		for _, r := range list.Rows {
			request.Rows = append(request.Rows, &pb.RosterRow{Line: uint32(r.Line), Member: contest.EncodeMember(r.Member), Team: r.Team, Alias: r.Alias})
		}
		if err := enrol(cmd, args); !f.dry || !errors.Is(err, errNoTicket) {
			return err
		}
		return previewRoster(app, args[0], list)
	}
	return cmd
}

func printNotes(app *app, file string, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(app.stderr, "%s: %s\n", file, note)
	}
}

// previewRoster is the dry run for one who has no contest yet.
func previewRoster(app *app, file string, list roster.Roster) error {
	change, err := roster.Merge(nil, list)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	printNotes(app, file, append(change.Notes, "there is no "+instructorTicket+" here, so this is what a new contest would get"))
	var messages []*pb.Team
	for _, t := range change.Teams {
		messages = append(messages, contest.EncodeTeam(t))
	}
	return printPeople(app.stdout, messages)
}

func printPeople(w io.Writer, teams []*pb.Team) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "team\tshown as\tid\tname\temail")
	for _, t := range teams {
		members := t.GetMembers()
		if len(members) == 0 {
			members = []*pb.Member{nil}
		}
		for _, m := range members {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", t.GetName(), t.GetAlias(), m.GetId(), m.GetName(), m.GetEmail())
		}
	}
	return table.Flush()
}

// change makes a call, says after the prefix what came of it, and writes its tickets.
func (f *peopleFlags) change(o remote, prefix string, call func() (*pb.EnrolResponse, error)) error {
	if !f.dry {
		if err := tickets.Ready(f.folder); err != nil {
			return err
		}
	}
	reply, err := call()
	if status.Code(err) == codes.InvalidArgument {
		return errors.New(prefix + client.Explain(err))
	} else if err != nil {
		return err
	}
	for _, note := range reply.GetNotes() {
		fmt.Fprintln(o.stderr, prefix+note)
	}
	fresh, replaced := reply.GetTickets(), reply.GetReplacements()
	if f.dry {
		for _, m := range slices.Concat(fresh, replaced) {
			fmt.Fprintf(o.stderr, "%swould write a new %s\n", prefix, filepath.Join(f.folder, m.GetFileName()))
		}
		return printPeople(o.stdout, reply.GetTeams())
	}
	address, err := tickets.Save(o.stdout, f.folder, slices.Concat(fresh, replaced)...)
	if err != nil {
		return failure{err}
	}
	if len(fresh) > 0 {
		fmt.Fprintf(o.stdout, "enrolled %s; give each its own ticket, and no other\n", show.Count(len(fresh), "new team"))
	} else if len(replaced) == 0 {
		fmt.Fprintln(o.stdout, "no team is new")
	}
	for _, m := range replaced {
		fmt.Fprintf(o.stdout, "%s is replaced: give the new one to the team\n", m.GetFileName())
	}
	if name, _, _ := net.SplitHostPort(address); host.IsLoopback(name) {
		fmt.Fprintf(o.stdout, "the tickets name %s, so on other machines they need --server\n", address)
	}
	return nil
}

// personCommand makes cmd change the person that its first argument names.
func personCommand(app *app, cmd *cobra.Command, request func(rest string) *pb.ChangePersonRequest) *cobra.Command {
	cmd.Long = cmd.Short + ". PERSON is an id, an e-mail address or a name.\n" + leavingHelp
	f := addPeopleFlags(cmd)
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		r := request(strings.Join(args[1:], ""))
		r.Person, r.DryRun, r.KeepTickets = args[0], f.dry, f.keep
		return f.change(o, "", func() (*pb.EnrolResponse, error) {
			reply, err := o.ChangePerson(ctx, r)
			return reply.GetEnrolment(), err
		})
	})
}

func newMove(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "move PERSON [TEAM]", Short: "Move a person to a team, old or new, or to playing alone", Args: arguments(1, 2)}
	return personCommand(app, cmd, func(team string) *pb.ChangePersonRequest {
		return &pb.ChangePersonRequest{Change: &pb.ChangePersonRequest_Team{Team: team}}
	})
}

func newRename(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "rename PERSON NAME", Short: "Give a person another name", Args: arguments(2, 2)}
	return personCommand(app, cmd, func(name string) *pb.ChangePersonRequest {
		return &pb.ChangePersonRequest{Change: &pb.ChangePersonRequest_Name{Name: name}}
	})
}

func newRemove(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "remove PERSON", Short: "Take a person out of the contest", Args: arguments(1, 1)}
	return personCommand(app, cmd, func(string) *pb.ChangePersonRequest {
		return &pb.ChangePersonRequest{Change: &pb.ChangePersonRequest_Remove{Remove: true}}
	})
}

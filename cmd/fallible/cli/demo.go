package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/host"
	"github.com/fallible/fallible/server/whole"
)

// A demoTeam plays each challenge with the first of its learners that fits.
type demoTeam struct {
	name, wrapper string
	learners      []string
}

var demoTeams = []demoTeam{
	{"Thrifty (auto)", "auto", []string{"auto"}},
	{"Menders (repair)", "repair", []string{"angluin", "kv"}},
	{"Generalists (cdnf, lstar)", "repair", []string{"cdnf", "lstar"}},
	{"Splitters (split)", "split", []string{"angluin", "kv"}},
	{"Isolators (isolate)", "isolate", []string{"angluin", "kv"}},
	{"Patient (simon)", "none", []string{"simon"}},
	{"Trusting (no wrapper)", "none", []string{"angluin", "lstar"}},
}

// demoPause is the time between a team's attempts, so that there is something to watch.
const demoPause = 3 * time.Second

func newDemo(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the built-in learners play a throwaway contest",
		Long: `Start a throwaway contest in which the built-in learners play as teams, over gRPC
and with tickets, and print the address of its scoreboard. It runs until interrupted.`,
		Args: arguments(0, 0),
	}
	where, hosting := &daemonFlags{app: app, level: slog.LevelWarn}, new(hostFlags)
	cmd.Flags().StringVar(&where.listen, "listen", defaultAddress, "the `address` to serve on; port 0 takes a free one")
	cmd.Flags().StringVar(&hosting.Web, "web", "", "the `address` for the pages (default the host of --listen, port "+host.DefaultWebPort+")")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		folder, err := os.MkdirTemp("", "fallible-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		where.data, hosting.Ticket = filepath.Join(folder, "data"), filepath.Join(folder, instructorTicket)
		file, err := course.Parse(course.Source{Name: "demo", Text: course.Starter(time.Now(), 2*time.Hour)}, app.Adversaries)
		if err != nil {
			return err
		}
		return hosting.serve(cmd.Context(), where, file, func(ctx context.Context, h *host.Host) error {
			if err := playDemo(ctx, app, file, h.Instructor, folder); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	return cmd
}

func playDemo(ctx context.Context, app *app, file *course.Course, instructor ticket.Ticket, folder string) error {
	conn, err := client.Dial(instructor.Address, instructor.DialOptions()...)
	if err != nil {
		return err
	}
	defer conn.Close()
	o, request := newOffice(app, conn, nil), &pb.EnrolRequest{Rows: []*pb.RosterRow{{Team: "You"}}}
	for _, team := range demoTeams {
		request.Rows = append(request.Rows, &pb.RosterRow{Team: team.name})
	}
	enrolled, err := o.Enrol(ctx, request)
	if err != nil {
		return err
	}
	yours := filepath.Join(folder, "you.ticket")
	if err := whole.WriteFile(yours, enrolled.GetTickets()[0].GetContent(), 0o600); err != nil {
		return err
	}
	fmt.Fprintf(app.stdout, "join in: fallible learn --ticket %s --challenge liar\n", yours)

	teams, playing := errgroup.WithContext(ctx)
	for i, team := range demoTeams {
		teams.Go(func() error {
			conn, err := o.dialAs(enrolled.GetTickets()[i+1])
			if err != nil {
				return err
			}
			defer conn.Close()
			return team.play(playing, *app, conn, file)
		})
	}
	if err := teams.Wait(); err != nil {
		return err
	}
	fmt.Fprintln(app.stdout, "every team has played; the pages stay up until you interrupt")
	return nil
}

func (t demoTeam) play(ctx context.Context, quiet app, conn *grpc.ClientConn, file *course.Course) error {
	quiet.stdout, quiet.stderr = io.Discard, io.Discard
	for _, ch := range file.Graded() {
		for _, name := range t.learners {
			learner := &learnerFlags{app: &quiet, learner: name, wrapper: t.wrapper}
			if _, err := learner.method(ch.Rules); err != nil {
				continue
			}
			started, err := attempt.Start(ctx, conn, ch.Name, 1)
			if err == nil {
				err = learner.playAttempt(ctx, conn, started)
			}
			if err != nil {
				return fmt.Errorf("%s on %s: %w", t.name, ch.Name, err)
			}
			select {
			case <-time.After(demoPause):
			case <-ctx.Done():
			}
			break
		}
	}
	return nil
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/grade"
	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/client/sandbox"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/course"
)

type gradeFlags struct {
	grade.Grader
	box               sandbox.Options
	command, handedIn string
	jobs              int
}

func newGrade(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grade DIR [TEAM...]",
		Short: "Run the programs that teams handed in, and credit the teams",
		Long: `Run each team's program on fresh targets, as one attempt of that team. The program
is in DIR/TEAM, named like the team's ticket, and speaks as under --exec. For each
lesson it starts in a new copy of its folder, in a sandbox with no network.
Teams read their program's errors with 'fallible contest status'.`,
		Example: `  fallible contest grade submissions --challenge liar --exec 'python3 learner.py'
  fallible contest grade late owls --challenge liar --exec 'make -s && ./learner' --handed-in '2030-05-25 09:00 UTC'`,
		Args: arguments(1, -1),
	}
	f, set := new(gradeFlags), cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.Challenge, "challenge", "", "the challenge's `name`, if there are several")
	set.StringVar(&f.command, "exec", "", "the `command` that starts a team's program in its folder")
	set.DurationVar(&f.Limits.Time, "time-limit", time.Minute, "the program's `time` for each lesson")
	memory := set.Int("memory-limit", 1024, "its memory, in `MiB`")
	output := set.Int("output-limit", 16, "what it may write to standard error in a lesson, in `MiB`")
	set.StringVar(&f.handedIn, "handed-in", "", "the `time` at which these programs came, if that was late")
	set.IntVar(&f.jobs, "jobs", 1, "run `N` teams at once")
	set.StringArrayVar(&f.box.Shared, "share", nil, "let the programs read this `folder` too")
	set.StringVar(&f.box.Wrapper, "sandbox", "", "a `command` to confine them in place of bubblewrap, with {} for the folder; or none")
	return atOffice(app, cmd, func(ctx context.Context, o office, args []string) (err error) {
		const mostMiB = 1 << 20
		switch {
		case strings.TrimSpace(f.command) == "":
			return errors.New("--exec must give the command that starts a team's program")
		case f.Limits.Time <= 0 || min(*memory, *output, f.jobs) < 1 || max(*memory, *output) > mostMiB:
			return fmt.Errorf("--time-limit and --jobs must be more than 0, and the other limits from 1 to %d", mostMiB)
		case f.handedIn != "":
			t, err := course.ParseTime(f.handedIn)
			if err != nil {
				return fmt.Errorf("--handed-in: %w", err)
			}
			f.HandedIn = timestamppb.New(t)
		}
		f.Conn, f.Limits.Memory, f.Limits.Output, f.box.Memory = o.conn, *memory<<20, *output<<20, *memory<<20
		submissions, err := f.find(ctx, o, args[0], args[1:])
		if err != nil {
			return err
		}
		f.box.Hidden = []string{".", args[0], o.server.ticketFile(), "tickets", defaultData, os.Getenv(dataVariable)}
		if f.Sandbox, err = sandbox.New(ctx, f.command, f.box); err != nil {
			return err
		}
		return f.run(ctx, app, submissions)
	})
}

// find returns the submissions of the named teams, or of all, and says what it leaves out.
func (f *gradeFlags) find(ctx context.Context, o office, dir string, named []string) ([]grade.Submission, error) {
	teams, err := gradebook.Teams(ctx, o.conn)
	if err != nil {
		return nil, err
	}
	if len(named) > 0 {
		teams = nil
	}
	for _, name := range named {
		reply, err := o.GetTeam(ctx, &pb.GetTeamRequest{Team: name})
		if err != nil {
			return nil, err
		}
		teams = append(teams, &pb.ListTeamsResponse{Team: reply.GetTeam()})
	}
	found, strays, err := grade.Match(dir, teams)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 && len(strays) > 0 {
		fmt.Fprintf(o.stderr, "%s: left out, as they are no folders named like a ticket: %q\n", dir, strays)
	}
	for _, entry := range teams {
		t := entry.GetTeam()
		if !t.GetReference() && !t.GetWithdrawn() && !slices.ContainsFunc(found, func(s grade.Submission) bool { return s.Team.GetFileName() == t.GetFileName() }) {
			fmt.Fprintf(o.stderr, "%s: there is no folder %s for %s\n", dir, t.GetFileName(), t.GetName())
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no team's folder", dir)
	}
	progress, err := attempt.Choose(found[0].Team, f.Challenge)
	f.Challenge = progress.GetChallenge()
	return found, err
}

// run goes on past a team that cannot be graded, and fails at the end.
func (f *gradeFlags) run(ctx context.Context, app *app, submissions []grade.Submission) error {
	var running errgroup.Group
	var printing sync.Mutex
	running.SetLimit(f.jobs)
	for _, s := range submissions {
		running.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			r, err := f.Grade(ctx, s)
			printing.Lock()
			defer printing.Unlock()
			if err != nil {
				fmt.Fprintf(app.stderr, "%s: not graded: %s\n", s.Team.GetFileName(), explain(err))
				return failure{errors.New("some teams were not graded, and keep the points that they had")}
			}
			fmt.Fprintf(app.stdout, "%s: %.3f points%s\n", s.Team.GetFileName(), r.Run.GetPoints(), lateness(r.Run))
			if p := r.Progress; p.GetPoints() != r.Run.GetPoints() {
				fmt.Fprintf(app.stdout, "    attempt %d counts instead, with %.3f points, unless you void it\n", p.GetCountedAttempt(), p.GetPoints())
			}
			printErrors(app.stdout, r.Run)
			return nil
		})
	}
	return running.Wait()
}

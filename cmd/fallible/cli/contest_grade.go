package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/grade"
	"github.com/fallible/fallible/client/sandbox"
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
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) (err error) {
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
		submissions, notes, err := grade.Find(ctx, o.conn, args[0], args[1:]...)
		printNotes(app, args[0], notes)
		if err != nil {
			return err
		}
		chosen, err := attempt.Choose(submissions[0].Team, f.Challenge)
		if err != nil {
			return err
		}
		f.Challenge = chosen.GetChallenge()
		f.box.Hidden = []string{".", args[0], o.server.ticketFile(), "tickets", defaultData, os.Getenv(dataVariable)}
		if f.Sandbox, err = sandbox.New(ctx, f.command, f.box); err != nil {
			return err
		}
		return failed(f.GradeAll(ctx, submissions, f.jobs, func(s grade.Submission, r grade.Result, err error) {
			if err != nil {
				fmt.Fprintf(app.stderr, "%s: not graded: %s\n", s.Team.GetFileName(), client.Explain(err))
			} else {
				fmt.Fprintf(app.stdout, "%s: %v", s.Team.GetFileName(), r)
			}
		}))
	})
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/course"
)

func newStandings(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "standings", Short: "Print the scoreboard; the instructor sees through a freeze", Args: arguments(0, 0)}
	return atOffice(app, cmd, func(ctx context.Context, o office, _ []string) error {
		board, err := o.GetStandings(ctx, new(pb.GetStandingsRequest))
		if err != nil {
			return err
		}
		if board.GetFreezeTime() != nil {
			fmt.Fprintln(app.stdout, "frozen at", board.GetFreezeTime().AsTime().Local().Format(course.TimeLayout))
		}
		table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "rank\tteam\tpoints\t%s\n", strings.Join(board.GetChallenges(), "\t"))
		for _, t := range board.GetTeams() {
			fmt.Fprintf(table, "%s\t%s\t%.3f", cmp.Or(gradebook.Rank(t.GetRank()), "-"), t.GetName(), t.GetPoints())
			for _, points := range t.GetChallengePoints() {
				fmt.Fprintf(table, "\t%.1f", points)
			}
			fmt.Fprintln(table)
		}
		return table.Flush()
	})
}

func newTeams(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "teams", Short: "List the teams with their members", Args: arguments(0, 0)}
	return atOffice(app, cmd, func(ctx context.Context, o office, _ []string) error {
		teams, err := gradebook.Teams(ctx, o.conn)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "team\tshown as\tstatus\tmembers")
		for _, entry := range teams {
			t := entry.GetTeam()
			var members []string
			for _, m := range t.GetMembers() {
				members = append(members, strings.Join(strings.Fields(m.GetId()+" "+m.GetName()+" "+m.GetEmail()), " "))
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.GetName(), t.GetAlias(), gradebook.Status(t), strings.Join(members, "; "))
		}
		return table.Flush()
	})
}

func newStatus(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status [TEAM]",
		Short:   "Print a team's attempts, its program's errors, and links to the replays that are open",
		Example: "  fallible contest status --ticket team.ticket",
		Args:    arguments(0, 1),
	}
	return atOffice(app, cmd, func(ctx context.Context, o office, args []string) error {
		reply, err := o.GetTeam(ctx, &pb.GetTeamRequest{Team: strings.Join(args, "")})
		if err != nil {
			return err
		}
		t := reply.GetTeam()
		printField(app.stdout, "team", "%s, shown as %s; %s", t.GetName(), t.GetAlias(), gradebook.Status(t))
		if t.GetDeadline() != nil {
			printField(app.stdout, "deadline", "%s", t.GetDeadline().AsTime().Local().Format(course.TimeLayout))
		}
		printField(app.stdout, "points", "%.3f", t.GetPoints())
		for _, p := range t.GetProgress() {
			fmt.Fprintf(app.stdout, "\n%s: %s\n", p.GetChallenge(), progressText(t, p))
			if due := p.GetDeadline(); !due.AsTime().Equal(t.GetDeadline().AsTime()) {
				fmt.Fprintln(app.stdout, "  due", due.AsTime().Local().Format(course.TimeLayout))
			}
			for _, a := range p.GetAttempts() {
				printAttempt(app.stdout, a)
			}
		}
		return nil
	})
}

func progressText(t *pb.Team, p *pb.Progress) string {
	switch {
	case t.GetReference():
		return fmt.Sprintf("%.3f points", p.GetPoints())
	case p.GetSubmissionsOnly():
		return fmt.Sprintf("%.3f points; only a program that is handed in counts", p.GetPoints())
	}
	return fmt.Sprintf("%.3f points, %s left", p.GetPoints(), show.Count(int(p.GetAttemptsLeft()), "attempt"))
}

func printAttempt(w io.Writer, a *pb.Attempt) {
	remark := ""
	if a.GetVoided() {
		remark = ", void"
	} else if a.GetOpen() {
		remark = " so far"
	}
	remark += lateness(a)
	if a.GetSubmitted() {
		remark += " (the instructor's run of the submitted program)"
	}
	fmt.Fprintf(w, "  attempt %d: %.3f points%s\n", a.GetNumber(), a.GetPoints(), remark)
	for i, l := range a.GetLessons() {
		where := l.GetReplayUrl()
		if where == "" {
			where = l.GetLessonId()
		}
		fmt.Fprintln(w, show.Sprintf("    %2d  %-12s  cost %6d  %s", i+1, play.StateName(l.GetState()), l.GetTotalCost(), where))
	}
	printErrors(w, a)
}

func lateness(a *pb.Attempt) string {
	if a.GetLatePenalty() == 0 {
		return ""
	}
	return fmt.Sprintf(", after %.4g%% off for being late", 100*a.GetLatePenalty())
}

func printErrors(w io.Writer, a *pb.Attempt) {
	for line := range strings.Lines(a.GetErrors()) {
		fmt.Fprintln(w, "   ", strings.TrimSuffix(line, "\n"))
	}
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/client/play"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/course"
)

func newStandings(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "standings", Short: "Print the scoreboard; the instructor sees through a freeze", Args: arguments(0, 0)}
	return connectToContest(app, cmd, func(ctx context.Context, o remote, _ []string) error {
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
	return connectToContest(app, cmd, func(ctx context.Context, o remote, _ []string) error {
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
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		reply, err := o.GetTeam(ctx, &pb.GetTeamRequest{Team: strings.Join(args, "")})
		if err != nil {
			return err
		}
		t := reply.GetTeam()
		play.Printf(app.stdout, "team", "%s, shown as %s; %s", t.GetName(), t.GetAlias(), gradebook.Status(t))
		if t.GetDeadline() != nil {
			play.Printf(app.stdout, "deadline", "%s", t.GetDeadline().AsTime().Local().Format(course.TimeLayout))
		}
		play.Printf(app.stdout, "points", "%.3f", t.GetPoints())
		for _, p := range t.GetProgress() {
			fmt.Fprintf(app.stdout, "\n%s: %s\n", p.GetChallenge(), attempt.Standing(t, p))
			if due := p.GetDeadline(); !due.AsTime().Equal(t.GetDeadline().AsTime()) {
				fmt.Fprintln(app.stdout, "  due", due.AsTime().Local().Format(course.TimeLayout))
			}
			for _, a := range p.GetAttempts() {
				attempt.Print(app.stdout, a)
			}
		}
		return nil
	})
}

package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/gradebook"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/course"
)

func newVoid(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "void TEAM CHALLENGE ATTEMPT",
		Short: "Strike out an attempt, so that the one before it counts",
		Long: `Strike out the attempt with this number, so that the one before it counts. Its
open lessons end. The team does not get it back: 'fallible contest grant' does that.`,
		Args: arguments(3, 3),
	}
	undo := cmd.Flags().Bool("undo", false, "let the attempt count again")
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		number, err := strconv.ParseUint(args[2], 10, 32)
		if err != nil {
			return fmt.Errorf("%q is not the number of an attempt: 'fallible contest status TEAM' lists them", args[2])
		}
		reply, err := o.VoidAttempt(ctx, &pb.VoidAttemptRequest{Team: args[0], Challenge: args[1], Number: uint32(number), Undo: *undo})
		return o.printProgress(reply.GetTeam(), args[1], err)
	})
}

func newGrant(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "grant TEAM CHALLENGE", Short: "Give a team one more attempt", Args: arguments(2, 2)}
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		reply, err := o.GrantAttempt(ctx, &pb.GrantAttemptRequest{Team: args[0], Challenge: args[1], RequestId: rand.Text()})
		return o.printProgress(reply.GetTeam(), args[1], err)
	})
}

func (o remote) printProgress(t *pb.Team, challenge string, err error) error {
	if err == nil {
		fmt.Fprintf(o.stdout, "%s on %s: %s\n", t.GetName(), challenge, attempt.Standing(t, attempt.ProgressAt(t, challenge)))
	}
	return err
}

func newExtend(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extend TEAM TIME|DURATION",
		Short: "Give a team a later deadline",
		Long: `Give a team a later deadline: a time with its zone, or a duration to add to its
deadline, or to now if its lessons have closed. Lessons that have ended stay ended.
If the challenges are due at different times, name one.`,
		Example: `  fallible contest extend Owls 30m
  fallible contest extend Owls 2d --challenge liar
  fallible contest extend Owls '2030-05-18 12:00 Europe/Berlin'`,
		Args: arguments(2, -1),
	}
	challenge := cmd.Flags().String("challenge", "", "extend only the challenge of this `name`")
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		deadline, err := o.parseDeadline(ctx, args[0], *challenge, strings.Join(args[1:], " "))
		if err != nil {
			return err
		}
		reply, err := o.ExtendDeadline(ctx, &pb.ExtendDeadlineRequest{Team: args[0], Challenge: *challenge, Deadline: timestamppb.New(deadline)})
		if err == nil {
			fmt.Fprintf(app.stdout, "%s has until %s\n", reply.GetTeam().GetName(), deadline.Format(course.TimeLayout))
		}
		return err
	})
}

func (o remote) parseDeadline(ctx context.Context, team, challenge, text string) (time.Time, error) {
	more, err := course.ParseDuration(text)
	if err != nil {
		deadline, err := course.ParseTime(text)
		if err != nil {
			err = fmt.Errorf("%w, nor a duration like 30m or 2d", err)
		}
		return deadline, err
	}
	reply, err := o.GetTeam(ctx, &pb.GetTeamRequest{Team: team})
	from := time.Now()
	for _, p := range reply.GetTeam().GetProgress() {
		if (challenge == "" || challenge == p.GetChallenge()) && p.GetCloseTime().AsTime().After(time.Now()) {
			from = p.GetDeadline().AsTime().Local()
		}
	}
	return from.Add(more), err
}

func newDisqualify(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "disqualify TEAM", Short: "Take a team off the scoreboard; it may still practise", Args: arguments(1, 1)}
	undo := cmd.Flags().Bool("undo", false, "put the team back, with all its results")
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		reply, err := o.Disqualify(ctx, &pb.DisqualifyRequest{Team: args[0], Undo: *undo})
		if err == nil {
			fmt.Fprintf(app.stdout, "%s is %s\n", reply.GetTeam().GetName(), gradebook.Status(reply.GetTeam()))
		}
		return err
	})
}

func newThaw(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "thaw", Short: "Lift the scoreboard's freeze before the end", Args: arguments(0, 0)}
	undo := cmd.Flags().Bool("undo", false, "let the freeze hold again")
	return connectToContest(app, cmd, func(ctx context.Context, o remote, _ []string) error {
		_, err := o.Thaw(ctx, &pb.ThawRequest{Undo: *undo})
		if err == nil {
			fmt.Fprintln(app.stdout, "the scoreboard is", either(*undo, "frozen again", "live"))
		}
		return err
	})
}

func newReplays(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "replays [CHALLENGE]", Short: "Open the replays of graded lessons before their challenge closes", Args: arguments(0, 1)}
	undo := cmd.Flags().Bool("undo", false, "let them wait again")
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		reply, err := o.OpenReplays(ctx, &pb.OpenReplaysRequest{Challenge: strings.Join(args, ""), Undo: *undo})
		for _, name := range reply.GetChallenges() {
			fmt.Fprintf(app.stdout, "%s: replays open once %s\n", name, either(*undo, "the challenge has closed", "a lesson has ended"))
		}
		return err
	})
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

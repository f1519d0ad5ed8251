package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
)

// gradedFlags make learn play for points.
type gradedFlags struct{ on, yes bool }

func addGradedFlags(cmd *cobra.Command) *gradedFlags {
	f := new(gradedFlags)
	cmd.Flags().BoolVar(&f.on, "graded", false, "in a contest, play a whole attempt for points, or resume the open one")
	cmd.Flags().BoolVar(&f.yes, "yes", false, "with --graded, replace an earlier attempt without asking")
	return f
}

// learn plays the open attempt at a challenge, or else a new one.
func (f *gradedFlags) learn(ctx context.Context, conn *grpc.ClientConn, learner *learnerFlags, challenge string) error {
	contest := pb.NewContestServiceClient(conn)
	team, progress, err := findProgress(ctx, contest, challenge)
	if err != nil {
		return err
	}
	challenge = progress.GetChallenge()
	if err := learner.fits(ctx, conn, challenge); err != nil {
		return err
	}
	request := &pb.StartAttemptRequest{Challenge: challenge, Number: uint32(len(progress.GetAttempts()) + 1)}
	doing := "starting"
	if last := countedAttempt(progress); last.GetOpen() {
		request.Number, doing = last.GetNumber(), "resuming"
	} else if deadline := team.GetDeadline(); last != nil && !f.yes && deadline != nil && deadline.AsTime().Before(time.Now()) {
		// With --yes the contest's own clock decides.
		return fmt.Errorf("graded attempts ended at %s; practice is open", deadline.AsTime().Local().Format(course.TimeLayout))
	} else if last != nil && progress.GetAttemptsLeft() > 0 && !f.yes {
		if err := confirm(learner.app, progress); err != nil {
			return err
		}
	}
	started, err := contest.StartAttempt(ctx, request)
	if err != nil {
		return err
	}
	fmt.Fprintf(learner.app.stderr, "%s: %s attempt %d at %s\n", team.GetName(), doing, request.Number, challenge)
	if err := learner.playAttempt(ctx, conn, started.GetAttempt()); err != nil {
		return err
	}
	if team, progress, err = findProgress(ctx, contest, challenge); err != nil {
		return err
	}
	return learner.concludeAttempt(team, progress, progress.GetAttempts()[request.Number-1])
}

// findProgress returns the caller's team, and its progress at a graded challenge.
func findProgress(ctx context.Context, contest pb.ContestServiceClient, challenge string) (*pb.Team, *pb.Progress, error) {
	reply, err := contest.GetTeam(ctx, new(pb.GetTeamRequest))
	if status.Code(err) == codes.Unimplemented {
		return nil, nil, errors.New("--graded needs a contest, and this teacher runs none")
	} else if err != nil {
		return nil, nil, err
	}
	team := reply.GetTeam()
	if p := progressAt(team, challenge); p != nil {
		return team, p, nil
	} else if challenge == "" && len(team.GetProgress()) == 1 {
		return team, team.GetProgress()[0], nil
	}
	var names []string
	for _, p := range team.GetProgress() {
		names = append(names, p.GetChallenge())
	}
	return nil, nil, fmt.Errorf("--challenge must name a graded one: %s", strings.Join(names, ", "))
}

// fits says why the learner cannot play a challenge, before that costs an attempt.
func (f *learnerFlags) fits(ctx context.Context, conn *grpc.ClientConn, challenge string) error {
	list, err := pb.NewTeacherServiceClient(conn).ListChallenges(ctx, new(pb.ListChallengesRequest))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(list.GetChallenges(), func(c *pb.Challenge) bool { return c.GetName() == challenge })
	if i < 0 {
		return fmt.Errorf("the challenge %s has been withdrawn", challenge)
	}
	rules, err := wire.DecodeRules(list.GetChallenges()[i].GetRules())
	if err == nil {
		_, err = f.method(rules)
	}
	return err
}

func confirm(app *app, p *pb.Progress) error {
	warning := fmt.Sprintf("a new attempt at %s replaces your %.3f points, even if it does worse (%s left)",
		p.GetChallenge(), p.GetPoints(), show.Count(int(p.GetAttemptsLeft()), "attempt"))
	if !isTerminal(app.stdin) {
		return errors.New(warning + ": add --yes to start one")
	}
	fmt.Fprintf(app.stderr, "%s. Start one? [y/N] ", warning)
	answer, _ := bufio.NewReader(app.stdin).ReadString('\n') // no answer is a no
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return failure{errors.New("no attempt was started")}
	}
	return nil
}

// playAttempt runs the learner through each open lesson. If it breaks down in one,
// that stays open and the next is tried.
func (f *learnerFlags) playAttempt(ctx context.Context, conn *grpc.ClientConn, a *pb.Attempt) error {
	for i, l := range a.GetLessons() {
		if l.GetState() != pb.LessonState_LESSON_STATE_OPEN {
			continue
		}
		lesson, err := client.Resume(ctx, conn, l.GetLessonId())
		if err != nil {
			return err
		} else if lesson.Info().GetState() != pb.LessonState_LESSON_STATE_OPEN {
			continue // the deadline, or a teammate, came first
		}
		r, err := f.play(ctx, lesson)
		if err != nil {
			return err
		}
		outcome := show.Sprintf("solved at a cost of %d", r.Cost.Total(r.Rules.Price))
		if !r.Solved {
			outcome = "not solved: " + explain(r.Failure)
		}
		fmt.Fprintf(f.app.stderr, "lesson %d of %d: %s\n", i+1, len(a.GetLessons()), outcome)
	}
	return nil
}

// concludeAttempt prints an attempt, and fails unless every lesson is solved.
func (f *learnerFlags) concludeAttempt(team *pb.Team, p *pb.Progress, a *pb.Attempt) error {
	solved, lessons := 0, []map[string]any{}
	for _, l := range a.GetLessons() {
		if l.GetState() == pb.LessonState_LESSON_STATE_SOLVED {
			solved++
		}
		lessons = append(lessons, map[string]any{
			"lesson": l.GetLessonId(), "state": play.StateName(l.GetState()), "cost": l.GetTotalCost(),
			"membership": l.GetCost().GetMembership(), "equivalence": l.GetCost().GetEquivalence(),
		})
	}
	if f.json {
		err := printJSON(f.app.stdout, map[string]any{
			"challenge": p.GetChallenge(), "attempt": a.GetNumber(), "attempts_left": p.GetAttemptsLeft(), "points": a.GetPoints(),
			"solved": solved == len(lessons), "open": a.GetOpen(), "lessons": lessons,
		})
		if err != nil {
			return err
		}
	} else {
		fmt.Fprintf(f.app.stdout, "%s: %s\n", p.GetChallenge(), progressText(team, p))
		printAttempt(f.app.stdout, a)
	}
	switch {
	case a.GetOpen():
		return failure{errors.New("the attempt is still open: run this again to resume it, or give a lesson up with 'fallible lesson finish --lesson ID'")}
	case solved < len(lessons):
		return failure{fmt.Errorf("solved %d of %s", solved, show.Count(len(lessons), "lesson"))}
	}
	return nil
}

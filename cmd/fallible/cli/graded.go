package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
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
	team, progress, err := attempt.Find(ctx, conn, challenge)
	if err != nil {
		return err
	}
	challenge = progress.GetChallenge()
	if err := learner.fits(ctx, conn, challenge); err != nil {
		return err
	}
	number, resumes := attempt.Next(progress)
	if !f.yes {
		if err := attempt.Consent(progress, learner.app.confirm); err != nil {
			return err
		}
	}
	a, err := attempt.Start(ctx, conn, challenge, number)
	if err != nil {
		return err
	}
	doing := "starting"
	if resumes {
		doing = "resuming"
	}
	fmt.Fprintf(learner.app.stderr, "%s: %s attempt %d at %s\n", team.GetName(), doing, number, challenge)
	if err := learner.playAttempt(ctx, conn, a); err != nil {
		return err
	}
	if team, progress, err = attempt.Find(ctx, conn, challenge); err != nil {
		return err
	}
	return learner.concludeAttempt(team, progress, progress.GetAttempts()[number-1])
}

// fits says why the learner cannot play a challenge, before that costs an attempt.
func (f *learnerFlags) fits(ctx context.Context, conn *grpc.ClientConn, challenge string) error {
	rules, err := attempt.Rules(ctx, conn, challenge)
	if err == nil {
		_, err = f.method(rules)
	}
	return err
}

func (app *app) confirm(warning string) error {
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
	return attempt.Play(ctx, conn, a, func(i int, lesson *client.Lesson) error {
		r, err := f.play(ctx, lesson)
		if err != nil {
			return err
		}
		outcome := show.Sprintf("solved at a cost of %d", r.Cost.Total(r.Rules.Price))
		if !r.Solved {
			outcome = "not solved: " + explain(r.Failure)
		}
		fmt.Fprintf(f.app.stderr, "lesson %d of %d: %s\n", i+1, len(a.GetLessons()), outcome)
		return nil
	})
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

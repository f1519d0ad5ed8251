package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/cmd/internal/progress"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners/catalog"
)

// gradedFlags make learn play for points.
type gradedFlags struct{ on, yes bool }

func addGradedFlags(cmd *cobra.Command) *gradedFlags {
	f := new(gradedFlags)
	cmd.Flags().BoolVar(&f.on, "graded", false, "in a contest, play a whole attempt for points, or resume the open one")
	cmd.Flags().BoolVar(&f.yes, "yes", false, "with --graded, replace an earlier attempt without asking")
	return f
}

// learn plays the open attempt at a challenge, or else a new one. If the learner breaks
// down in a lesson, that stays open and the next is tried.
func (f *gradedFlags) learn(ctx context.Context, conn *grpc.ClientConn, learner *learnerFlags, challenge string) error {
	app := learner.app
	team, p, err := attempt.Find(ctx, conn, challenge)
	if err != nil {
		return err
	}
	challenge = p.GetChallenge()
	method, err := learner.methodFor(ctx, conn, challenge)
	if err == nil && !f.yes {
		err = attempt.Consent(p, app.confirm)
	}
	if err != nil {
		return err
	}
	number, resumes := attempt.Next(p)
	a, err := attempt.Start(ctx, conn, challenge, number)
	if err != nil {
		return err
	}
	fmt.Fprintf(app.stderr, "%s: %s attempt %d at %s\n", team.GetName(), either(resumes, "resuming", "starting"), number, challenge)
	err = attempt.Play(ctx, conn, a, func(i int, lesson *client.Lesson) error {
		r, err := learner.play(ctx, lesson, method)
		if err != nil {
			return err
		}
		outcome := show.Sprintf("solved at a cost of %d", r.Cost.Total(r.Rules.Price))
		if !r.Solved {
			outcome = "not solved: " + client.Explain(r.Failure)
		}
		fmt.Fprintf(app.stderr, "lesson %d of %d: %s\n", i+1, len(a.GetLessons()), outcome)
		return nil
	})
	if err != nil {
		return err
	}
	team, p, err = attempt.Find(ctx, conn, challenge)
	if err != nil {
		return err
	}
	a = p.GetAttempts()[number-1]
	if learner.json {
		err = printJSON(app.stdout, attempt.JSON(p, a))
	} else {
		fmt.Fprintf(app.stdout, "%s: %s\n", challenge, attempt.Standing(team, p))
		attempt.Print(app.stdout, a)
	}
	return cmp.Or(err, failed(attempt.Unsolved(a)))
}

// methodFor returns the learner for a challenge, or why there is none, before that costs an attempt.
func (f *learnerFlags) methodFor(ctx context.Context, conn *grpc.ClientConn, challenge string) (catalog.Method, error) {
	rules, err := attempt.Rules(ctx, conn, challenge)
	if err != nil {
		return catalog.Method{}, err
	}
	return f.method(rules)
}

func (app *app) confirm(warning string) error {
	if !progress.IsTerminal(app.stdin) {
		return errors.New(warning + ": add --yes to start one")
	}
	fmt.Fprintf(app.stderr, "%s. Start one? [y/N] ", warning)
	answer, _ := bufio.NewReader(app.stdin).ReadString('\n') // no answer is a no
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return failure{errors.New("no attempt was started")}
	}
	return nil
}

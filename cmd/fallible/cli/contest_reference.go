package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/cmd/internal/tickets"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

func newReference(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reference [NAME]",
		Short: "Enter a built-in learner, or a program of your own, as an unranked team",
		Long: `Enter a built-in learner, or a program, as an unranked reference team, and play an
attempt at each graded challenge that it fits. Such a team has no deadline.

A program given with --exec runs with your rights. Students' programs are for
'fallible contest grade', which confines them.`,
		Example: `  fallible contest reference
  fallible contest reference --learner angluin --wrapper split
  fallible contest reference 'Model answer' --tickets staff`,
		Args: arguments(0, 1),
	}
	only := cmd.Flags().String("challenge", "", "play only the challenge of this `name`")
	folder := cmd.Flags().String("tickets", "", "play nothing, but write the team's ticket to this `folder`")
	learner := addLearnerFlags(app, cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("out"))
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		name := cmp.Or(strings.Join(args, ""), learner.name())
		if name == "" || learner.files.Out != "" {
			return errors.New("with --exec give the team a name, and leave out --out")
		}
		if *folder != "" {
			return o.issueTo(*folder, func() (*pb.Ticket, error) { return tickets.Reference(ctx, o.conn, name) })
		}
		fits, err := o.fitting(ctx, learner, *only)
		if err != nil {
			return err
		}
		entered, err := tickets.Reference(ctx, o.conn, name)
		if err != nil {
			return err
		}
		conn, err := tickets.Dial(o.conn, entered)
		if err != nil {
			return err
		}
		defer conn.Close()
		var outcome error
		for _, challenge := range fits {
			err := (&gradedFlags{yes: true}).learn(ctx, conn, learner, challenge)
			if _, lost := errors.AsType[failure](err); lost {
				fmt.Fprintf(app.stderr, "%s: %v\n", challenge, err)
				outcome = errQuiet
			} else if err != nil {
				return err
			}
		}
		return outcome
	})
}

// name returns what to call the built-in learner that the flags choose.
func (f *learnerFlags) name() string {
	switch {
	case f.program.Command != "":
		return ""
	case f.wrapper != catalog.Auto:
		return f.learner + " under " + f.wrapper
	case f.learner != catalog.Auto:
		return f.learner
	}
	return "built-in"
}

// fitting returns the graded challenges that the learner can play.
func (o remote) fitting(ctx context.Context, learner *learnerFlags, only string) (names []string, err error) {
	board, err := o.GetStandings(ctx, new(pb.GetStandingsRequest))
	if err != nil {
		return nil, err
	}
	for _, name := range board.GetChallenges() {
		if only != "" && name != only {
			continue
		}
		if _, err := learner.methodFor(ctx, o.conn, name); err != nil {
			fmt.Fprintf(o.stderr, "%s is left out: %s\n", name, client.Explain(err))
		} else {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("nothing is left to play of the graded challenges: %s", strings.Join(board.GetChallenges(), ", "))
	}
	return names, nil
}

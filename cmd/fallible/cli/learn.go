package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/cmd/internal/recap"
)

func newLearn(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Learn the target of a teacher that is running",
		Long: `Open a lesson on a running teacher, and learn its target. The run rides out a
restart of the teacher. After a crash of its own, --lesson resumes it for free.`,
		Example: `  fallible learn --server 127.0.0.1:7400 --out result.pla
  fallible learn --ticket team.ticket --challenge liar --exec './mylearner'
  fallible learn --ticket team.ticket --challenge liar --exec './mylearner' --graded
  fallible learn --lesson ID`,
		Args: arguments(0, 0),
	}
	var challenge, id string
	server := addServerFlags(app, cmd)
	cmd.Flags().StringVar(&challenge, "challenge", "", "the challenge's `name`, if the teacher has several")
	cmd.Flags().StringVar(&id, "lesson", "", "resume the lesson with this `id`")
	graded := addGradedFlags(cmd)
	learner := addLearnerFlags(app, cmd)
	cmd.RunE = server.connected(func(cmd *cobra.Command, conn *grpc.ClientConn, _ []string) (err error) {
		if graded.on && (id != "" || learner.out != "" || learner.partial != "" || learner.replay != "") {
			return errors.New("--graded plays the several lessons of an attempt, and --lesson, --out, --partial and --replay are for a single one")
		} else if graded.on {
			return graded.learn(cmd.Context(), conn, learner, challenge)
		}
		var lesson *client.Lesson
		if id != "" {
			lesson, err = client.Resume(cmd.Context(), conn, id)
		} else {
			lesson, err = learner.open(cmd.Context(), conn, challenge)
		}
		if err != nil {
			return err
		}
		report, err := learner.play(cmd.Context(), lesson)
		return learner.conclude(cmd.Context(), recap.Recap{Lesson: lesson, Report: report}, err)
	})
	return cmd
}

// open starts a lesson and says how to resume it. One that the learner's flags
// do not fit is closed again.
func (f *learnerFlags) open(ctx context.Context, conn *grpc.ClientConn, challenge string) (*client.Lesson, error) {
	lesson, err := client.Open(ctx, conn, challenge)
	if err != nil {
		return nil, err
	}
	if _, err := f.method(lesson.Rules()); err != nil {
		_ = lesson.Finish(ctx, nil) // failing that, it expires
		return nil, err
	}
	fmt.Fprintf(f.app.stderr, "lesson %s (resume it with --lesson)\n", lesson.ID())
	return lesson, nil
}

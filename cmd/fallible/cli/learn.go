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
	cmd.RunE = server.connected(func(cmd *cobra.Command, conn *grpc.ClientConn, _ []string) error {
		if graded.on && (id != "" || learner.files != recap.Files{}) {
			return errors.New("--graded plays the several lessons of an attempt, and --lesson, --out, --partial and --replay are for a single one")
		} else if graded.on {
			return graded.learn(cmd.Context(), conn, learner, challenge)
		}
		return learner.learn(cmd.Context(), conn, challenge, id)
	})
	return cmd
}

// learn plays the lesson with that id, or else a new one. A new one that the flags do
// not fit is closed again.
func (f *learnerFlags) learn(ctx context.Context, conn *grpc.ClientConn, challenge, id string) (err error) {
	var lesson *client.Lesson
	if id == "" {
		lesson, err = client.Open(ctx, conn, challenge)
	} else {
		lesson, err = client.Resume(ctx, conn, id)
	}
	if err != nil {
		return err
	}
	method, err := f.method(lesson.Rules())
	if err != nil {
		if id == "" {
			_ = lesson.Finish(ctx, nil) // failing that, it expires
		}
		return err
	}
	if id == "" {
		fmt.Fprintf(f.app.stderr, "lesson %s (resume it with --lesson)\n", lesson.ID())
	}
	report, err := f.play(ctx, lesson, method)
	return f.conclude(ctx, recap.Recap{Lesson: lesson, Report: report}, err)
}

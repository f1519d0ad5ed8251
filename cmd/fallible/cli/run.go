package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/cmd/internal/recap"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/teacher"
)

func newRun(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run TARGET",
		Short: "Hide a target and learn it, in one process",
		Long:  "Hide a target behind a teacher in memory, and learn it through the protocol.\n\n" + targetHelp + "\n\n" + programHelp,
		Example: `  fallible run 'x1&x2 | x3&x4' --trace
  fallible run plant.xml --oracle mmq:lies=3,adversary=boundary --out cutsets.pla
  fallible run mdnf:n=64,terms=16,width=5 --oracle lmq:omissions=4 --learner angluin --wrapper isolate --replay lesson.html
  fallible run tcp.dot --output TIMEOUT --oracle mmq:lies=16 --json
  fallible run mdnf:n=32,terms=8,width=4 --exec 'python3 learner.py'
  fallible run --switches flags.txt --jobs 4 -- ./test.sh
  fallible run --inputs inputs.txt --out server.dot -- ./adapter`,
	}
	t, learner := addTeacherFlags(app, cmd), addLearnerFlags(app, cmd)
	t.program = addProgramFlags(cmd)
	t.program.addLearning(cmd)
	data := cmd.Flags().String("data", "", "keep a program's runs in this `folder`, so that the same command line resumes the search")
	cmd.Args = t.program.arguments
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if t.program.given() {
			return runProgram(cmd.Context(), app, t, learner, *data, args)
		}
		if *data != "" {
			return errors.New("--data keeps the runs of a program. For another target, 'fallible serve' keeps lessons on disk")
		}
		recipe, err := t.compile(app, args[0])
		if err != nil {
			return err
		}
		method, err := learner.method(recipe.Rules)
		if err != nil {
			return err
		}
		seed := t.chosenSeed()
		conn, stop := daemon.Embedded(seed, recipe)
		defer stop()
		lesson, err := client.Open(cmd.Context(), conn, "")
		if err != nil {
			return err
		}
		report, err := learner.play(cmd.Context(), lesson, method)
		if report.Solved && (recipe.Rules.Region || concepts.HasOutputs(recipe.Rules.Domain)) { // the teacher discloses no omitted values
			report.Told.Target = recipe.Draw(seed).Target
		}
		report.Seed = &seed
		c := recap.Recap{Lesson: lesson, Report: report, Subject: filepath.Base(args[0]), Setup: func() teacher.Setup { return recipe.Draw(seed) }}
		return learner.conclude(cmd.Context(), c, err)
	}
	return cmd
}

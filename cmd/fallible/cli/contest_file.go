package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client/par"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/whole"
)

func contestFile(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return "contest.yaml"
}

func newInit(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [FILE]",
		Short:   "Write contest.yaml, with a ready course of challenges",
		Example: "  fallible contest init --start '2030-05-17 14:00 Europe/Berlin' --length 90m\n  fallible contest init --course papers --length 14d",
		Args:    arguments(0, 1),
	}
	from := cmd.Flags().String("start", "", "the `time` at which graded play starts, with its zone (default now)")
	lasting := cmd.Flags().String("length", "2h", "the `duration`, such as 90m or 14d")
	which := cmd.Flags().String("course", "starter", "`starter`, or papers for a challenge on each main theorem")
	suggest(cmd, "course", "starter", "papers")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		write := map[string]func(time.Time, time.Duration) []byte{"starter": course.Starter, "papers": course.Papers}[*which]
		if write == nil {
			return fmt.Errorf("--course is starter or papers, not %q", *which)
		}
		name, start := contestFile(args), time.Now()
		if *from != "" {
			if start, err = course.ParseTime(*from); err != nil {
				return fmt.Errorf("--start: %w", err)
			}
		}
		length, err := course.ParseDuration(*lasting)
		if err != nil {
			return fmt.Errorf("--length: %w", err)
		} else if length < 10*time.Minute {
			return errors.New("--length must be at least 10m")
		} else if !isContestFile(name) {
			return fmt.Errorf("a contest's file must end in .yaml, unlike %s", name)
		}
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s exists already, and is left as it is", name)
		}
		if err := whole.WriteFile(name, write(start, length), 0o666); err != nil {
			return err
		}
		fmt.Fprintf(app.stdout, "wrote %s, which runs from %s to %s\nnext: fallible serve %[1]s --listen :7400\n",
			name, start.Format(course.TimeLayout), start.Add(length).Format(course.TimeLayout))
		return nil
	}
	return cmd
}

func newCheck(app *app) *cobra.Command {
	cmd := &cobra.Command{Use: "check [FILE]", Short: "Check a contest's file, and say what it sets", Args: arguments(0, 1)}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		file, err := course.Load(contestFile(args), app.Adversaries)
		if err != nil {
			return err
		} else if err := cmp.Or(file.Fair(nil), file.Ready()); err != nil {
			return err
		}
		play.Printf(app.stdout, "contest", "%s", file.Name)
		play.Printf(app.stdout, "start", "%s", file.Start.Format(course.TimeLayout))
		if !file.Freeze.IsZero() {
			play.Printf(app.stdout, "freeze", "%s", file.Freeze.Format(course.TimeLayout))
		}
		play.Printf(app.stdout, "end", "%s", file.End.Format(course.TimeLayout))
		for _, ch := range file.Challenges {
			fmt.Fprintf(app.stdout, "\n%s: %s\n", ch.Name, either(ch.Graded(), "graded", "for practice only"))
			play.Printf(app.stdout, "target", "%s", show.Target(ch.Rules))
			play.Print(app.stdout, play.Output(ch.Rules.Output), play.Letters(ch.Rules.Domain))
			play.Printf(app.stdout, "teacher", "%s", show.Teacher(ch.Rules))
			for _, fact := range ch.Grading() {
				play.Printf(app.stdout, strings.ToLower(fact.Label), "%s", fact.Text)
			}
		}
		if doubt := file.LongFreeze(); doubt != "" {
			printNotes(app, file.Source.Name, []string{doubt})
		}
		return nil
	}
	return cmd
}

func newPar(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "par [FILE]",
		Short: "Measure par: a learner's mean cost on each graded challenge",
		Args:  arguments(0, 1),
	}
	lessons := cmd.Flags().Int("lessons", 50, "measure on `N` lessons of each challenge")
	only := cmd.Flags().StringSlice("challenge", nil, "measure only the challenges with these `names`; the par of one that has been attempted cannot change")
	learner := cmd.Flags().String("learner", catalog.Auto, "the `learner` for challenges with no par_learner")
	wrapper := cmd.Flags().String("wrapper", catalog.Auto, "the `wrapper` for challenges with no par_wrapper")
	write := cmd.Flags().Bool("write", false, "put the figures in the file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := course.Load(contestFile(args), app.Adversaries)
		if err != nil {
			return err
		} else if *lessons < 1 {
			return errors.New("--lessons must be at least 1")
		}
		for _, name := range *only {
			if ch := file.Challenge(name); ch == nil || !ch.Graded() {
				return fmt.Errorf("%s has no graded challenge %q", file.Source.Name, name)
			}
		}
		costs, table := map[string]int{}, tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "challenge\tlearner\twrapper\tin the file\tmeasured")
		for _, ch := range file.Graded() {
			if len(*only) > 0 && !slices.Contains(*only, ch.Name) {
				continue
			}
			method, err := app.Catalog.Choose(ch.Rules, cmp.Or(ch.ParLearner, *learner), cmp.Or(ch.ParWrapper, *wrapper), os.ReadFile)
			if err != nil {
				return fmt.Errorf("%s: %w", ch.Name, err)
			}
			teacher := func(seed uint64) (grpc.ClientConnInterface, func()) { return daemon.Embedded(seed, ch.Recipe) }
			if costs[ch.Name], err = par.Measure(cmd.Context(), teacher, method, *lessons); err != nil {
				return failure{fmt.Errorf("%s: %w", ch.Name, err)}
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\n", ch.Name, method.Learner, method.Wrapper, ch.Par, costs[ch.Name])
		}
		if err := table.Flush(); err != nil || !*write {
			return err
		}
		text, err := file.WithPar(costs)
		if err != nil {
			return err
		}
		return whole.WriteFile(file.Source.Name, text, 0o666)
	}
	return cmd
}

func newUpdate(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update [FILE]",
		Short: "Put an edited file in force while the contest runs",
		Long: `Put an edited file in force while the contest runs. Challenges can be added, dates
extended and weights corrected. Any other edit that would move points is turned down.`,
		Args: arguments(0, 1),
	}
	return connectToContest(app, cmd, func(ctx context.Context, o remote, args []string) error {
		file, err := course.Load(contestFile(args), app.Adversaries)
		if err != nil {
			return err
		}
		reply, err := o.UpdateContest(ctx, &pb.UpdateContestRequest{Name: file.Source.Name, Content: file.Source.Text, Files: file.Source.Files})
		if err != nil {
			return err
		}
		for _, change := range reply.GetChanges() {
			fmt.Fprintln(app.stdout, change)
		}
		fmt.Fprintf(app.stdout, "%s is in force, with %s\n", file.Source.Name, show.Count(len(reply.GetChanges()), "change"))
		return nil
	})
}

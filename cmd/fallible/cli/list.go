package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/generate"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
)

func newList(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [TARGET]",
		Short: "List the algorithms and which fit together, or a teacher's challenges",
		Long: `List the learners, wrappers, generators and adversaries, and which learner is
sound under which wrapper. With a target, list the sound pairs for that lesson.
With --server or a ticket, list that teacher's challenges.`,
		Example: `  fallible list
  fallible list dfa:states=20 --oracle mmq:lies=2
  fallible list --ticket team.ticket`,
		Args: arguments(0, 1),
	}
	teacher, server := addTeacherFlags(app, cmd), addServerFlags(app, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
		defer w.Flush()
		switch {
		case len(args) > 0:
			recipe, err := teacher.compile(app, args[0])
			if err != nil {
				return err
			}
			return app.listPairs(w, recipe.Rules)
		case server.address != "" || server.ticketFile() != "":
			return listChallenges(cmd.Context(), w, server)
		}
		app.listAlgorithms(w)
		app.listFits(w)
		return nil
	}
	return cmd
}

func (a *app) listPairs(w io.Writer, rules concepts.Rules) error {
	if _, err := a.Catalog.Choose(rules, catalog.Auto, catalog.Auto, nil); err != nil {
		return err
	}
	fmt.Fprintf(w, "%s; %s\nSound pairs, first the one that auto chooses:\n", show.Target(rules), show.Teacher(rules))
	for _, p := range a.Catalog.Sound(rules) {
		fmt.Fprintf(w, "  %v\n", p)
	}
	return nil
}

func listChallenges(ctx context.Context, w io.Writer, server *serverFlags) error {
	conn, err := server.dial()
	if err != nil {
		return err
	}
	defer conn.Close()
	reply, err := pb.NewTeacherServiceClient(conn).ListChallenges(ctx, &pb.ListChallengesRequest{})
	for _, c := range reply.GetChallenges() {
		rules, err := wire.DecodeRules(c.GetRules())
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\t%s\n\t%s\n", c.GetName(), show.Target(rules), show.Teacher(rules))
		if text := strings.Join(strings.Fields(c.GetDescription()), " "); text != "" {
			fmt.Fprintf(w, "\t%s\n", text)
		}
	}
	return err
}

func (a *app) listAlgorithms(w io.Writer) {
	row := func(name, summary string) { fmt.Fprintf(w, "  %s\t%s\n", name, summary) }
	fmt.Fprintln(w, "Generators (TARGET)")
	for _, g := range generate.List() {
		row(g.Example, g.Summary)
	}
	fmt.Fprintln(w, "\nAdversaries (--oracle mmq:lies=4,adversary=NAME)")
	for _, e := range a.Adversaries.Adversaries {
		row(e.Name, e.Summary)
	}
	row("fixed", "the points listed in points=FILE")
	fmt.Fprintln(w, "\nCounterexamples (--counterexample)")
	for _, e := range a.Adversaries.Strategies {
		row(e.Name, e.Summary)
	}
	fmt.Fprintln(w, "\nLearners (--learner)")
	for _, l := range a.Catalog.Learners {
		row(l.Name, l.Summary)
	}
	fmt.Fprintln(w, "\nWrappers (--wrapper)")
	for _, wrapper := range a.Catalog.Wrappers {
		row(strings.TrimSuffix(wrapper.Name+":"+wrapper.Settings, ":"), wrapper.Summary)
	}
}

// listFits prints which teachers each pair survives, on the targets of some generator.
func (a *app) listFits(w io.Writer) {
	teachers := []struct {
		mark      string
		challenge challenge.Challenge
	}{
		{"h", challenge.Challenge{}},
		{"i", challenge.Challenge{Oracle: "imq:p=0.1"}},
		{"l", challenge.Challenge{Oracle: "lmq:omissions=1"}},
		{"r", challenge.Challenge{Oracle: "lmq:region=1"}},
		{"m", challenge.Challenge{Oracle: "mmq:lies=1"}},
		{"e", challenge.Challenge{FalseCounterexamples: 1}},
	}
	marks := map[[2]string][]string{}
	for _, t := range teachers {
		for _, g := range generate.List() {
			t.challenge.Target = g.Example
			recipe, err := challenge.Compile(t.challenge, challenge.Env{})
			if err != nil {
				continue // this teacher does not exist on this domain
			}
			for _, p := range a.Catalog.Sound(recipe.Rules) {
				pair := [2]string{p.Learner.Name, p.Wrapper.Name}
				marks[pair] = slices.Compact(append(marks[pair], t.mark))
			}
		}
	}
	fmt.Fprint(w, "\nWhich fit: h honest, i IMQ, l LMQ, r LMQ with a region, m MMQ, e false counterexamples\n")
	// A wrapper that cannot run without settings has no column.
	wrappers := slices.DeleteFunc(slices.Clone(a.Catalog.Wrappers), func(w catalog.Wrapper) bool {
		return !slices.ContainsFunc(a.Catalog.Learners, func(l learners.Learner) bool { return marks[[2]string{l.Name, w.Name}] != nil })
	})
	for _, wrapper := range wrappers {
		fmt.Fprint(w, "\t", wrapper.Name)
	}
	for _, l := range a.Catalog.Learners {
		fmt.Fprint(w, "\n  ", l.Name)
		for _, wrapper := range wrappers {
			fmt.Fprint(w, "\t", cmp.Or(strings.Join(marks[[2]string{l.Name, wrapper.Name}], ""), "-"))
		}
	}
	fmt.Fprintln(w)
}

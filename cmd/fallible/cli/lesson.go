package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/internal/recap"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/challenge"
)

// byHand is the command that lets a person be the learner.
type byHand struct {
	*app
	server           *serverFlags
	json, transcript bool
	files            recap.Files
}

func newLesson(app *app) *cobra.Command {
	cmd := group("lesson", "Play a lesson by hand, one query at a time")
	cmd.Example = `  id=$(fallible lesson open)
  fallible lesson ask --lesson $id 0101 1100
  fallible lesson guess --lesson $id 'x1&x2 | !x3'
  fallible lesson show --lesson $id --transcript
  fallible lesson show --lesson $id --replay lesson.html`
	h := &byHand{app: app, server: addServerFlags(app, cmd)}
	show := h.command("show", "Print the rules, state and cost", arguments(0, 0), h.show)
	show.Flags().BoolVar(&h.json, "json", false, "print them as JSON")
	show.Flags().BoolVar(&h.transcript, "transcript", false, "print each charged query and its reply instead")
	addReplayFlag(show, &h.files)
	show.MarkFlagsMutuallyExclusive("json", "transcript")
	cmd.AddCommand(
		h.open(),
		h.command("ask POINT...", "Ask membership queries; prints 0, 1 or * for each, or a machine's outputs", arguments(1, -1), h.ask),
		h.command("guess FORMULA|FILE", "Ask an equivalence query; prints yes, no POINT or undecided", arguments(1, 1), h.guess),
		show,
		h.command("finish [FORMULA|FILE]", "Give up or, where there is no EQ, hand in a hypothesis", arguments(0, 1), h.finish),
	)
	return cmd
}

func (h *byHand) open() *cobra.Command {
	cmd := &cobra.Command{Use: "open", Short: "Open a lesson and print its id", Args: arguments(0, 0)}
	challenge := cmd.Flags().String("challenge", "", "the challenge's `name`, if the teacher has several")
	cmd.RunE = h.server.connected(func(cmd *cobra.Command, conn *grpc.ClientConn, _ []string) error {
		lesson, err := client.Open(cmd.Context(), conn, *challenge)
		if err == nil {
			fmt.Fprintln(h.stdout, lesson.ID())
		}
		return err
	})
	return cmd
}

// command returns a command on the lesson that --lesson names.
func (h *byHand) command(use, short string, args cobra.PositionalArgs, run func(context.Context, *client.Lesson, []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args}
	id := cmd.Flags().String("lesson", "", "the lesson's `id`")
	cobra.CheckErr(cmd.MarkFlagRequired("lesson"))
	cmd.RunE = h.server.connected(func(cmd *cobra.Command, conn *grpc.ClientConn, args []string) error {
		lesson, err := client.Resume(cmd.Context(), conn, *id)
		if err == nil {
			err = run(cmd.Context(), lesson, args)
		}
		if errors.Is(err, learners.ErrBudget) {
			return failure{err}
		}
		return err
	})
	return cmd
}

func (h *byHand) ask(ctx context.Context, lesson *client.Lesson, args []string) error {
	points, err := concepts.ParsePoints(lesson.Rules().Domain, args)
	if err != nil {
		return err
	}
	replies, err := learners.Replies(ctx, lesson, lesson.Rules().Domain, points)
	for _, reply := range replies {
		fmt.Fprintln(h.stdout, reply)
	}
	return err
}

func (h *byHand) guess(ctx context.Context, lesson *client.Lesson, args []string) error {
	hypothesis, err := readHypothesis(lesson.Rules().Domain, args[0])
	if err != nil {
		return err
	}
	v, err := learners.Propose(ctx, lesson, lesson.Rules().Domain, hypothesis)
	if err != nil {
		return err
	}
	fmt.Fprintln(h.stdout, v.Format(lesson.Rules().Domain))
	if v.Outcome != concepts.Equal {
		return errQuiet
	}
	return nil
}

func (h *byHand) finish(ctx context.Context, lesson *client.Lesson, args []string) (err error) {
	var hypothesis concepts.Concept
	if len(args) > 0 {
		if hypothesis, err = readHypothesis(lesson.Rules().Domain, args[0]); err != nil {
			return err
		}
	}
	if err := lesson.Finish(ctx, hypothesis); err != nil {
		return err
	}
	if err := h.show(ctx, lesson, nil); err != nil || hypothesis == nil || lesson.Accepted() != nil {
		return err
	}
	return errQuiet
}

func (h *byHand) show(ctx context.Context, lesson *client.Lesson, _ []string) error {
	r, err := play.Describe(lesson)
	if err := cmp.Or(err, h.files.Check(lesson.Rules().Domain, h.inputs)); err != nil {
		return err
	}
	written, err := h.files.WriteReplay(ctx, recap.Recap{Lesson: lesson, Report: r})
	r.Extra = append(r.Extra, written)
	switch {
	case err != nil:
		return failure{err}
	case h.json:
		return printJSON(h.stdout, r)
	case h.transcript:
		return h.printTranscript(ctx, lesson)
	}
	if d, ok := r.Rules.Domain.(concepts.Assignments); ok { // every report has the letters
		r.Extra = append(r.Extra, play.Names(d))
	}
	if r.Told != nil && r.Told.Target != nil {
		r.Extra = append(r.Extra, play.Concept("it was", r.Rules.Domain, r.Told.Target, "the replay has the whole"))
	}
	play.Print(h.stdout, r.Fields()...)
	return nil
}

func (h *byHand) printTranscript(ctx context.Context, lesson *client.Lesson) error {
	domain, guesses := lesson.Rules().Domain, 0
	for e, err := range lesson.Transcript(ctx) {
		if err != nil {
			return err
		}
		play.PrintAnswers(h.stdout, domain, e.Points, e.Answers, e.Traces)
		if e.RequestID != "" {
			guesses++
			fmt.Fprintf(h.stdout, "! (hypothesis %d) -> %s\n", guesses, e.Verdict.Format(domain))
		}
	}
	return nil
}

// readHypothesis reads a file, or a hypothesis written on one line.
func readHypothesis(domain concepts.Domain, text string) (concepts.Concept, error) {
	if !format.Known(text) {
		return format.ParseLine(domain, text)
	}
	data, err := challenge.ReadFile(text)
	if err != nil {
		return nil, err
	}
	own, c, err := format.Read(text, data, "")
	if err != nil {
		return nil, err
	}
	return format.Align(own, c, domain)
}

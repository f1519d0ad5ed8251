package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/cmd/internal/recap"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// runProgram hides a real program and learns it. With a place for its data, the
// same command line goes on with the same lesson. One that differs only in how it
// searches opens a new lesson, which starts with all the runs of the earlier ones.
func runProgram(ctx context.Context, app *app, t *teacherFlags, learner *learnerFlags, data string, words []string) (err error) {
	subject, err := t.program.subject(app, words)
	if err != nil {
		return err
	}
	defer subject.stop()
	subject.Shared, t.challenge.Program = true, &subject.Program
	recipe, err := t.compile(app, "")
	if err != nil {
		return err
	}
	method, err := learner.method(recipe.Rules)
	if err != nil {
		return err
	}
	s, err := openRuns(ctx, app, data, subject)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	seed := t.chosenSeed()
	conn, book := daemon.EmbeddedOn(s, seed, recipe)
	defer book.Close()
	key := fmt.Sprint(subject.Fingerprint, recipe.Rules, t.seed, t.program.confidence, t.program.system.extraStates, method.Learner, method.Wrapper, learner.program.Command, learner.seed)
	lesson, err := client.OpenOnce(ctx, conn, "", fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	if err != nil {
		return err
	}
	earlier := int(lesson.Info().GetTesting().GetRuns())
	if earlier > 0 {
		fmt.Fprintf(app.stderr, "fallible: going on from %s on record\n", show.Count(earlier, "run"))
	}

	if search := subject.search; search != nil {
		record := func(visit func(teacher.Run)) error { return book.Runs(context.WithoutCancel(ctx), lesson.ID(), visit) }
		if err := search.Begin(record); err != nil {
			return err
		}
	}
	learner.subject = subject
	report, cutShort := learner.play(ctx, lesson, method)
	if earlier == 0 {
		report.Seed = &seed
	}
	c := recap.Recap{Lesson: lesson, Report: report}
	if len(words) > 0 {
		c.Subject = filepath.Base(words[0]) // a replay is passed on, and arguments may hold a password
	}
	return learner.conclude(ctx, c, cutShort)
}

// openRuns returns the store at a location or, if that is empty, one in memory.
func openRuns(ctx context.Context, app *app, location string, program *subject) (store.Store, error) {
	if location == "" {
		return store.NewMemory(), nil
	}
	s, err := store.Open(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	other, err := lessons.HasOtherRuns(ctx, s, &program.Program)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if other {
		fmt.Fprintln(app.stderr, "fallible: --data has runs of another command, or of this one before it was changed. Those are not used.")
	}
	return s, nil
}

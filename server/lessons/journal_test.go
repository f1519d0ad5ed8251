package lessons_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/switches"
	"github.com/fallible/fallible/server/teacher"
)

// A command fails where the target is true. It cannot be started for run number broken.
type command struct {
	runs   atomic.Int64
	broken int64
}

func (c *command) program(fingerprint string) *teacher.Program {
	return &teacher.Program{
		Domain: concepts.Variables(variables), Class: concepts.ClassBoolean, Fingerprint: fingerprint, Jobs: 1,
		Target: switches.Target(switches.DefaultConfidence),
		Run: func(_ context.Context, p concepts.Point) (teacher.Run, error) {
			if c.runs.Add(1) == c.broken {
				return teacher.Run{}, fmt.Errorf("%w: the disk is full", teacher.ErrProgram)
			}
			return teacher.Run{Point: p, Outputs: []concepts.Answer{target.Answer(p)}}, nil
		},
	}
}

func openOn(t *testing.T, b *lessons.Book, p *teacher.Program) string {
	t.Helper()
	return open(t, b, lessons.Draft{Setup: must(challenge.Compile(challenge.Challenge{Program: p}, challenge.Env{})).Draw(1)})
}

func TestAReplicaFinishesTheTestsOfAnother(t *testing.T) {
	undisturbed := new(command).program("same")
	alone := newBook(t, newStore(), lessons.Options{Program: undisturbed})
	reference := openOn(t, alone, undisturbed)
	must(alone.Ask(t.Context(), concepts.MMQ, batch(reference, 5, 6)))
	must(alone.Guess(t.Context(), whole(reference, "1", target)))
	want := must(alone.Get(t.Context(), reference)).GetTesting()

	s, c := newStore(), &command{broken: 20}
	s.shared = true
	first, second := newBook(t, s, lessons.Options{Program: c.program("same")}), newBook(t, s, lessons.Options{Program: c.program("same")})
	id := openOn(t, first, c.program("same"))
	must(second.Ask(t.Context(), concepts.MMQ, batch(id, 5, 6)))
	wantRefusal(t, failure(first.Guess(t.Context(), whole(id, "1", target))), wire.ProgramFailed, "the disk is full")
	wantSame(t, must(second.Guess(t.Context(), whole(id, "1", target))).GetOutcome(), pb.Outcome_OUTCOME_PASSED)

	lesson := must(first.Get(t.Context(), id))
	wantSame(t, lesson.GetState(), pb.LessonState_LESSON_STATE_TESTED)
	wantSame(t, lesson.GetTesting(), want)
	wantSame(t, c.runs.Load(), int64(want.GetRuns())+1) // the one that did not start
}

func TestAGlanceCountsTheRunsOfAnEQThatGotNoReply(t *testing.T) {
	p := (&command{broken: 4}).program("same")
	b := newBook(t, newStore(), lessons.Options{Program: p})
	id := openOn(t, b, p)
	wantRefusal(t, failure(b.Guess(t.Context(), whole(id, "1", target))), wire.ProgramFailed, "the disk is full")
	wantSame(t, must(b.Glance(t.Context(), id)).GetTesting().GetRuns(), uint64(3))
}

func TestALessonOnAnotherCommandIsOnlyRead(t *testing.T) {
	s, c := newStore(), new(command)
	before := newBook(t, s, lessons.Options{Program: c.program("old")})
	id := openOn(t, before, c.program("old"))
	answers := must(before.Ask(t.Context(), concepts.MMQ, batch(id, 5)))

	for _, p := range []*teacher.Program{c.program("new"), nil} {
		after := newBook(t, s, lessons.Options{Program: p})
		wantSame(t, must(after.Ask(t.Context(), concepts.MMQ, batch(id, 5))), answers)
		wantRefusal(t, failure(after.Ask(t.Context(), concepts.MMQ, batch(id, 6))), wire.ProgramFailed, "another command")
		wantRefusal(t, failure(after.Guess(t.Context(), whole(id, "1", target))), wire.ProgramFailed, "another command")
	}
	wantSame(t, c.runs.Load(), int64(1))
}

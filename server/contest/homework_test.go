package contest_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/store"
)

const day = 24 * time.Hour

// homework has two sheets, a week apart. One EQ solves a lesson at par, for 80 points.
const homework = `name: Term
start: 2030-05-17 10:00 UTC
freeze: 2030-05-30 10:00 UTC
end: 2030-05-31 10:00 UTC
scoring: {thrift: 40%, steepness: 2, counts: best}
challenges:
  - name: first
    target: mdnf:n=16,terms=4,width=3
    budget: 100
    lessons: 2
    par: 1
    end: 2030-05-24 10:00 UTC
    scoring: {late: 2d, late_penalty: 10%}
  - name: second
    target: mdnf:n=16,terms=4,width=3
    budget: 100
    lessons: 1
    par: 1
    start: 2030-05-24 10:00 UTC
    scoring: {submissions_only: true, counts: last, late: 1d, late_penalty: 0.5}
`

func at(d time.Duration) *timestamppb.Timestamp { return timestamppb.New(contesttest.Start.Add(d)) }

func TestTheBestAttemptCountsLessItsLateness(t *testing.T) {
	s, ctx := contesttest.New(t, store.NewMemory(), homework), t.Context()
	ash, elm, oak := s.Team("Ash"), s.Team("Elm"), s.Team("Oak")
	ash.Solve(ash.Attempt("first", 1)...)
	ash.Solve(ash.Attempt("first", 2)[0])
	expect(t, "while a worse one is open", start(t, ash, "first", 3), wire.TooManyLessons)
	elms, oaks := elm.Attempt("first", 1), oak.Attempt("first", 1)
	elm.Solve(elms[0])

	s.At(7*day + time.Minute)
	elm.Solve(elms[1])
	s.At(8*day + time.Minute)
	oak.Solve(oaks...)
	expect(t, "one and two days late", standings(t, s, ash), "1 Ash 80, 2 Elm 72, 3 Oak 64")
	expect(t, "a replay while late work is taken", oak.GiveUp(oaks[0]).GetReplayUrl(), "")

	s.At(9 * day)
	expect(t, "too late", start(t, oak, "first", 2), wire.ContestClosed)
	expect(t, "a replay, with the second sheet still on", refusal(s.Replay(ctx, oaks[0], path.Base(oak.GiveUp(oaks[0]).GetReplayUrl()))), 0)
	waiver := &pb.ExtendDeadlineRequest{Team: "Oak", Deadline: at(8*day + time.Hour)}
	expect(t, "an extension of sheets that differ", refusal(s.Instructor.ExtendDeadline(ctx, waiver)), wire.BadRequest)
	waiver.Challenge = "first"
	ok(s.Instructor.ExtendDeadline(ctx, waiver))
	expect(t, "with the penalty waived", standings(t, s, ash), "1 Ash 80, 2 Oak 80, 3 Elm 72")

	for change, allowed := range map[[2]string]bool{
		{"late_penalty: 10%", "late_penalty: 20%"}:    false,
		{"late: 2d", "late: 1d"}:                      false,
		{"end: 2030-05-24", "end: 2030-05-23"}:        false,
		{"counts: best", "counts: last"}:              false,
		{"thrift: 40%", "thrift: 41%"}:                false,
		{"lessons: 2", "lessons: 2\n    weight: 0.5"}: true,
	} {
		_, err := update(t, s, strings.Replace(homework, change[0], change[1], 1))
		expect(t, change[1]+" is allowed", err == nil, allowed)
	}
	expect(t, "with a corrected weight", standings(t, s, ash), "1 Ash 40, 2 Oak 40, 3 Elm 36")
}

func TestARunCountsOnceItIsFinished(t *testing.T) {
	s, ctx := contesttest.New(t, store.NewMemory(), homework), t.Context()
	ash := s.Team("Ash")
	s.At(8 * day)
	expect(t, "the team's own attempt", start(t, ash, "second", 1), wire.NotAllowed)

	s.At(30 * day)
	run := func(request string, handedIn *timestamppb.Timestamp) (*pb.FinishRunRequest, string) {
		a := ok(s.Instructor.StartRun(ctx, &pb.StartRunRequest{Team: "Ash", Challenge: "second", RequestId: request, HandInTime: handedIn})).GetAttempt()
		return &pb.FinishRunRequest{Team: "Ash", Challenge: "second", Number: a.GetNumber(), Errors: "none\n"}, a.GetLessons()[0].GetLessonId()
	}
	finish, lesson := run("a", nil)
	_, again := run("a", nil)
	expect(t, "a repeated request", again, lesson)
	expect(t, "the team playing it", refusal(ash.Guess(lesson, s.Target(lesson))), wire.NotAllowed)
	expect(t, "finishing it early", refusal(s.Instructor.FinishRun(ctx, finish)), wire.BadRequest)
	s.Instructor.Solve(lesson)
	expect(t, "before it is finished", standings(t, s, ash), "1 Ash 0")
	ok(s.Instructor.FinishRun(ctx, finish))
	expect(t, "long after the deadline", standings(t, s, ash), "1 Ash 80")
	expect(t, "its errors", ok(ash.GetTeam(ctx, nil)).GetTeam().GetProgress()[1].GetAttempts()[0].GetErrors(), "none\n")

	finish, lesson = run("b", at(14*day+time.Hour))
	expect(t, "while another is under way", standings(t, s, ash), "1 Ash 80")
	s.Instructor.Solve(lesson)
	ok(s.Instructor.FinishRun(ctx, finish))
	expect(t, "handed in late", standings(t, s, ash), "1 Ash 40")
	tooLate := &pb.StartRunRequest{Team: "Ash", Challenge: "second", RequestId: "c", HandInTime: at(16 * day)}
	expect(t, "handed in too late", refusal(s.Instructor.StartRun(ctx, tooLate)), wire.ContestClosed)
}

func TestAnExtensionForAllIsForWhatWasDueThen(t *testing.T) {
	const head = "name: Term\nstart: 2030-05-17 10:00 UTC\nend: 2030-05-%d 10:00 UTC\nchallenges:\n"
	const sheet = "- {name: %s, target: 'mdnf:n=16,terms=4,width=3', budget: 100, par: 1, end: 2030-05-%d 10:00 UTC}\n"
	s, ctx := contesttest.New(t, store.NewMemory(), fmt.Sprintf(head+sheet, 24, "first", 24)), t.Context()
	ash := s.Team("Ash")
	ok(s.Instructor.ExtendDeadline(ctx, &pb.ExtendDeadlineRequest{Team: "Ash", Deadline: at(9 * day)}))
	ok(update(t, s, fmt.Sprintf(head+sheet+sheet+sheet, 31, "first", 24, "earlier", 20, "later", 31)))
	for i, p := range ok(ash.GetTeam(ctx, nil)).GetTeam().GetProgress() {
		expect(t, p.GetChallenge(), p.GetDeadline().AsTime().Day(), []int{26, 20, 31}[i])
	}
}

func TestWhatIsPublishedStaysSo(t *testing.T) {
	s, ctx := trial(t), t.Context()
	ash := s.Team("Ash")
	frozen := func() bool { return ok(s.Board(ctx)).Frozen }
	id := ash.Attempt("liar", 1)[0]
	replay := func() bool { return ash.GiveUp(id).GetReplayUrl() != "" }
	expect(t, "thawing too early", refusal(s.Instructor.Thaw(ctx, new(pb.ThawRequest))), wire.BadRequest)

	s.At(freeze)
	for _, undo := range []bool{false, true} {
		ok(s.Instructor.Thaw(ctx, &pb.ThawRequest{Undo: undo}))
		ok(s.Instructor.OpenReplays(ctx, &pb.OpenReplaysRequest{Undo: undo}))
		expect(t, "frozen", frozen(), undo)
		expect(t, "a replay", replay(), !undo)
	}

	s.At(end)
	ok(update(t, s, edited("12:00", "14:00")))
	expect(t, "frozen once the end has moved", frozen(), false)
	expect(t, "a replay once the end has moved", replay(), true)
	ok(update(t, s, edited("12:00", "14:00", "11:30", "13:30")))
	s.At(freeze + 2*time.Hour)
	expect(t, "a new freeze", frozen(), true)
}

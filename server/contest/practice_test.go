package contest_test

import (
	"path"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/store"
)

func limited(t *testing.T, limits string, edits ...string) *contesttest.Server {
	return contesttest.New(t, store.NewMemory(), edited(edits...)+"limits: {"+limits+"}\n")
}

func TestPracticeRevealsAfterwardsAndScoresNothing(t *testing.T) {
	s, ctx := trial(t), t.Context()
	ash, elm := s.Team("Ash"), s.Team("Elm")
	s.At(-time.Hour)
	request := &pb.OpenLessonRequest{Challenge: "liar", RequestId: "r"}
	open := ok(ash.OpenLesson(ctx, request)).GetLesson()
	if open.GetDisclosure() != nil || open.GetReplayUrl() == "" || open.GetGraded() {
		t.Errorf("an open practice lesson: %v", open)
	}
	expect(t, "a repeated request", ok(ash.OpenLesson(ctx, request)).GetLesson().GetId(), open.GetId())
	expect(t, "another team's request opens the same", ok(elm.OpenLesson(ctx, request)).GetLesson().GetId() == open.GetId(), false)
	request.Challenge = "plain"
	expect(t, "the id reused", refusal(ash.OpenLesson(ctx, request)), wire.RequestIDReused)

	ash.Solve(open.GetId())
	ended := ash.GiveUp(open.GetId())
	target := ok(wire.DecodeHypothesis(concepts.Variables(16), concepts.DefaultLimits(), ended.GetDisclosure().GetTarget()))
	expect(t, "the target shown", target.Shape().Digest, s.Target(open.GetId()).Shape().Digest)
	expect(t, "the replay's team", ok(s.Replay(ctx, open.GetId(), path.Base(ended.GetReplayUrl()))).Team, "Ash")
	expect(t, "standings", standings(t, s, ash), "1 Ash 0, 1 Elm 0")
}

// A practice generator with 40,920 targets would meet a graded one's within these
// lessons about eight times.
func TestPracticeAndGradingShareNoTarget(t *testing.T) {
	const generator = "mdnf:n=33,terms=1,width=4"
	s := limited(t, "calls_per_second: 1000000", "mdnf:n=16,terms=4,width=3", generator, "lessons: 2", "lessons: 50", "attempts: 2", "attempts: 20")
	ash, graded := s.Team("Ash"), map[concepts.Digest]bool{}
	for number := range uint32(20) {
		for _, id := range ash.Attempt("plain", number+1) {
			graded[s.Target(id).Shape().Digest] = true
		}
		ok(s.Instructor.VoidAttempt(t.Context(), &pb.VoidAttemptRequest{Team: "Ash", Challenge: "plain", Number: number + 1}))
	}
	expect(t, "nearly all graded targets differ", len(graded) > 900, true)
	for range 330 {
		id := ash.Practise("liar")
		expect(t, "a practice target is graded", graded[s.Target(id).Shape().Digest], false)
		ash.GiveUp(id)
	}
}

func TestOpenPracticeLessonsGiveWayWhenIdle(t *testing.T) {
	s, ctx := limited(t, "open_lessons: 2"), t.Context()
	ash := s.Team("Ash")
	busy, idle := ash.Practise("plain"), ash.Practise("plain")
	expect(t, "a third", refusal(ash.OpenLesson(ctx, &pb.OpenLessonRequest{Challenge: "plain"})), wire.TooManyLessons)
	ash.Solve(ash.Attempt("plain", 1)...)
	s.Team("Elm").Practise("plain")

	s.Advance(time.Minute)
	ok(ash.Guess(busy, concepts.Const(true)))
	ash.Practise("plain")
	expect(t, "the idle one", ash.GiveUp(idle).GetState(), pb.LessonState_LESSON_STATE_EXPIRED)
	expect(t, "the busy one", ash.GiveUp(busy).GetState(), pb.LessonState_LESSON_STATE_ABANDONED)
}

func TestStoredPracticeIsBoundedAndUnlimited(t *testing.T) {
	s := limited(t, "open_lessons: 1, lesson_megabytes: 1, practice_megabytes: 3, calls_per_second: 1000000", "x1&x2 | x3", "dfa")
	ash, ctx := s.Team("Ash"), t.Context()
	graded := ash.Attempt("plain", 1)
	var ids []string
	for range 5 {
		id, reason := ash.Practise("fixed"), pb.ErrorReason(0)
		for length := 4096; reason == 0; {
			request := &pb.MembershipRequest{LessonId: id}
			for range 50 {
				length--
				request.Points = append(request.Points, &pb.Point{Kind: &pb.Point_Word{Word: &pb.Word{Letters: make([]uint32, length)}}})
			}
			reason = refusal(ash.MQ(ctx, request))
		}
		expect(t, "a full lesson", reason, wire.QuotaExceeded)
		ids = append(ids, ash.GiveUp(id).GetId())
	}
	kept := ok(ok(s.Instructor.ListTeams(ctx, new(pb.ListTeamsRequest))).Recv()).GetPracticeLessonIds()
	expect(t, "the lessons kept", strings.Join(kept, " "), strings.Join(ids[2:], " "))
	expect(t, "the lessons stored", len(ok(s.Book.Store().Logs(ctx, "lesson/"))), len(kept)+len(graded))
	ash.Solve(graded...)
}

package lessons_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

func TestRefusalsChangeNothing(t *testing.T) {
	ctx, s := t.Context(), newStore()
	b := newBook(t, s, lessons.Options{})
	d := draft(concepts.LMQ)
	d.Setup.Rules.Budget, d.Setup.Rules.Proper, d.Setup.Rules.Limits.Batch, d.Setup.Rules.Limits.HypothesisSize = 4, true, 5, 12
	id := open(t, b, d)
	ask := func(req *pb.MembershipRequest) error { return failure(b.Ask(ctx, concepts.LMQ, req)) }
	guess := func(req *pb.EQRequest) error { return failure(b.Guess(ctx, req)) }
	for _, c := range []struct {
		err    error
		reason pb.ErrorReason
		text   string
	}{
		{ask(batch("absent", 1)), wire.LessonNotFound, ""},
		{ask(batch("", 1)), wire.LessonNotFound, ""},
		{ask(batch(id+"\x00", 1)), wire.LessonNotFound, ""},
		{failure(b.Ask(ctx, concepts.MQ, batch(id, 1))), wire.NotGranted, "grant LMQ, not MQ"},
		{ask(batch(id, 1, 1<<variables)), wire.BadPoint, "point 2"},
		{ask(&pb.MembershipRequest{LessonId: id, Points: []*pb.Point{nil}}), wire.BadPoint, "point 1"},
		{ask(batch(id, 1, 1, 1, 1, 1, 1)), wire.LimitExceeded, "5 points"},
		{ask(batch(id, 1, 2, 3, 4, 5)), wire.BudgetExceeded, "costs 5"},
		{guess(whole(id, "", target)), wire.BadRequest, "request_id"},
		{guess(whole(id, strings.Repeat("x", 129), target)), wire.BadRequest, "129 bytes"},
		{guess(&pb.EQRequest{LessonId: id, RequestId: "1"}), wire.BadHypothesis, "neither"},
		{guess(whole(id, "1", concepts.NewDNF(term(variables)))), wire.BadHypothesis, "variable 11"},
		{guess(whole(id, "1", concepts.Excluding(target))), wire.ImproperHypothesis, ""},
		{guess(whole(id, "1", target.With(term(6, 7, 8)))), wire.LimitExceeded, "12"},
		{guess(amended(id, "1", "0", term(1))), wire.UnknownBase, "whole"},
		{guess(amended(id, "1", "", term(1))), wire.UnknownBase, "whole"},
		{failure(b.Finish(ctx, id, wire.EncodeHypothesis(target))), wire.NotGranted, "EQ"},
		{failure(b.Transcript(ctx, &pb.GetTranscriptRequest{LessonId: id, PageToken: "0"})), wire.BadRequest, "page_token"},
		{failure(b.Transcript(ctx, &pb.GetTranscriptRequest{LessonId: id, PageToken: "99"})), wire.BadRequest, "page_token"},
	} {
		wantRefusal(t, c.err, c.reason, c.text)
	}
	wantCost(t, b, id, 0, 0)
	wantSame(t, len(must(s.Read(ctx, lessons.LogName(id), 0))), 2)
	wantSame(t, must(b.Guess(ctx, whole(id, "1", target))).GetOutcome(), pb.Outcome_OUTCOME_YES)
}

func TestRepeatsAreFree(t *testing.T) {
	ctx, s := t.Context(), newStore()
	b := newBook(t, s, lessons.Options{})
	id := open(t, b, draft(concepts.MQ))
	start := concepts.NewDNF(term(0, 1))
	requests := []*pb.EQRequest{whole(id, "1", start), amended(id, "2", "1", term(5, 9)), amended(id, "3", "2", term(2, 3, 4))}
	var replies []*pb.EQResponse
	for i, req := range requests {
		must(b.Ask(ctx, concepts.MQ, batch(id, i)))
		replies = append(replies, must(b.Guess(ctx, req)))
	}
	wantSame(t, replies[2], &pb.EQResponse{Outcome: pb.Outcome_OUTCOME_YES, Cost: &pb.Cost{Membership: 3, Equivalence: 3}})

	for _, b := range []*lessons.Book{b, newBook(t, s, lessons.Options{})} {
		// Backwards, so that after the restart no base is at hand.
		for i := range requests {
			wantSame(t, must(b.Guess(ctx, requests[2-i])), replies[2-i])
		}
		wantSame(t, must(b.Guess(ctx, whole(id, "2", start.With(term(5, 9))))), replies[1])
		wantSame(t, must(b.Guess(ctx, amended(id, "3", "1", term(5, 9), term(2, 3, 4)))), replies[2])
		must(b.Ask(ctx, concepts.MQ, batch(id, 2, 0)))

		wantRefusal(t, failure(b.Guess(ctx, whole(id, "1", target))), wire.RequestIDReused, `"1"`)
		wantRefusal(t, failure(b.Guess(ctx, amended(id, "2", "1", term(7)))), wire.RequestIDReused, `"2"`)
		wantRefusal(t, failure(b.Guess(ctx, amended(id, "4", "absent"))), wire.LessonEnded, "solved")
		wantRefusal(t, failure(b.Ask(ctx, concepts.MQ, batch(id, 0, 99))), wire.LessonEnded, "solved")
		wantSame(t, must(b.Finish(ctx, id, nil)).GetState(), pb.LessonState_LESSON_STATE_SOLVED)
		wantCost(t, b, id, 3, 3)
	}
}

func TestOnlyRecentHypothesesCanBeAmended(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	id := open(t, b, draft(concepts.MQ))
	for v := range variables {
		must(b.Guess(t.Context(), whole(id, strconv.Itoa(v), concepts.NewDNF(term(v)))))
	}
	wantRefusal(t, failure(b.Guess(t.Context(), amended(id, "next", "0"))), wire.UnknownBase, "")
	must(b.Guess(t.Context(), amended(id, "next", "7")))
}

func TestAConclusionIsJudgedOnce(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	d := draft(concepts.MQ)
	d.Setup.Rules.Equivalence = false
	for want, conclusion := range map[pb.LessonState]*pb.Hypothesis{
		pb.LessonState_LESSON_STATE_SOLVED:    wire.EncodeHypothesis(target),
		pb.LessonState_LESSON_STATE_WRONG:     wire.EncodeHypothesis(concepts.Const(true)),
		pb.LessonState_LESSON_STATE_ABANDONED: nil,
	} {
		id := open(t, b, d)
		wantRefusal(t, failure(b.Guess(t.Context(), whole(id, "1", target))), wire.NotGranted, "FinishLesson")
		wantRefusal(t, failure(b.Finish(t.Context(), id, new(pb.Hypothesis))), wire.BadHypothesis, "")
		wantSame(t, must(b.Finish(t.Context(), id, conclusion)).GetState(), want)
		restarted := newBook(t, b.Store(), lessons.Options{})
		wantSame(t, must(restarted.Finish(t.Context(), id, wire.EncodeHypothesis(target))).GetState(), want)
		wantCost(t, restarted, id, 0, 0)
		wantSame(t, steps(t, must(b.History(t.Context(), id)))[0].Hypothesis != nil, conclusion != nil)
	}
}

func TestSecretsWaitForTheEnd(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	lies := batch("", 5, 6, 7).GetPoints()
	for reveal, want := range map[teacher.Reveal]*pb.Disclosure{
		teacher.RevealNothing: nil,
		teacher.RevealFaults:  {Lies: lies},
		teacher.RevealAll:     {Lies: lies, Target: wire.EncodeHypothesis(target)},
	} {
		d := draft(concepts.MMQ)
		d.Setup.Reveal, d.Setup.Rules.Faults = reveal, concepts.Undisclosed
		id := open(t, b, d)
		must(b.Ask(t.Context(), concepts.MMQ, batch(id, 5, 6, 7, 8)))
		if l := must(b.Get(t.Context(), id)); l.GetDisclosure() != nil || l.GetRules().FaultBound != nil {
			t.Errorf("an open lesson shows %v", l)
		}
		wantSame(t, must(b.Finish(t.Context(), id, nil)).GetDisclosure(), want)
		wantSame(t, must(newBook(t, b.Store(), lessons.Options{}).Get(t.Context(), id)).GetDisclosure(), want)
	}
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		b := newBook(t, newStore(), lessons.Options{})
		d := draft(concepts.MQ)
		d.Expire = time.Now().Add(time.Hour)
		late, solved, early := open(t, b, d), open(t, b, d), open(t, b, d)
		wantSame(t, must(b.Expire(ctx, early)).GetState(), pb.LessonState_LESSON_STATE_EXPIRED)
		time.Sleep(time.Hour - time.Second)
		must(b.Guess(ctx, whole(solved, "1", target)))
		must(b.Ask(ctx, concepts.MQ, batch(late, 1)))
		time.Sleep(time.Second)

		summaries := must(b.Summaries(ctx, late, solved))
		wantSame(t, []teacher.State{summaries[late].State, summaries[solved].State}, []teacher.State{teacher.Expired, teacher.Solved})
		wantRefusal(t, failure(b.Ask(ctx, concepts.MQ, batch(late, 2))), wire.LessonEnded, "expired")
		must(b.Ask(ctx, concepts.MQ, batch(late, 1)))
		wantSame(t, must(b.Expire(ctx, solved)).GetState(), pb.LessonState_LESSON_STATE_SOLVED)

		// The ending is in the log, so a clock that is set back does not undo it.
		behind := newBook(t, b.Store(), lessons.Options{Now: func() time.Time { return d.Expire.Add(-time.Hour) }})
		l := must(behind.Get(ctx, late))
		wantSame(t, []any{l.GetState(), l.GetExpireTime().AsTime()}, []any{pb.LessonState_LESSON_STATE_EXPIRED, d.Expire})
	})
}

func TestAFullLogTakesOnlyRepeatsAndEndings(t *testing.T) {
	ctx := t.Context()
	b := newBook(t, newStore(), lessons.Options{})
	d := draft(concepts.MQ)
	d.MaxBytes = 1000
	id := open(t, b, d)
	must(b.Guess(ctx, whole(id, "1", concepts.NewDNF())))
	var err error
	for p := 0; err == nil; p++ {
		err = failure(b.Ask(ctx, concepts.MQ, batch(id, p)))
	}
	wantRefusal(t, err, wire.QuotaExceeded, "1000 bytes")
	if used := must(b.Summaries(ctx, id))[id].Bytes; used < 900 || used > 1100 {
		t.Errorf("the log takes %d bytes, want about 1000", used)
	}
	wantRefusal(t, failure(b.Guess(ctx, whole(id, "2", target))), wire.QuotaExceeded, "")
	must(b.Guess(ctx, whole(id, "1", concepts.NewDNF())))
	must(b.Ask(ctx, concepts.MQ, batch(id, 0, 1)))
	wantSame(t, must(b.Finish(ctx, id, nil)).GetState(), pb.LessonState_LESSON_STATE_ABANDONED)
}

func TestAnEndingKeepsTheRefusalThatLedToIt(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	for wentOn, want := range map[bool]string{false: "the rules grant MQ, not MMQ", true: ""} {
		id := open(t, b, draft(concepts.MQ))
		wantRefusal(t, failure(b.Ask(t.Context(), concepts.MMQ, batch(id, 1))), wire.NotGranted, "")
		if wentOn {
			must(b.Ask(t.Context(), concepts.MQ, batch(id, 1)))
		}
		must(b.Get(t.Context(), id))
		must(b.Finish(t.Context(), id, nil))
		all := steps(t, must(b.History(t.Context(), id)))
		wantSame(t, all[len(all)-1].Refusal, want)
	}
}

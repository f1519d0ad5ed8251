package contest_test

import (
	"fmt"
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/store/storetest"
)

func start(t *testing.T, c *contesttest.Client, challenge string, number uint32) pb.ErrorReason {
	return refusal(c.StartAttempt(t.Context(), &pb.StartAttemptRequest{Challenge: challenge, Number: number}))
}

func TestTheLastAttemptCountsUnlessVoid(t *testing.T) {
	s, ctx := trial(t), t.Context()
	ash := s.Team("Ash")
	s.At(-time.Second)
	expect(t, "before the start", start(t, ash, "plain", 1), wire.ContestClosed)
	s.At(0)
	expect(t, "a practice challenge", start(t, ash, "fixed", 1), wire.BadRequest)
	expect(t, "a number skipped", start(t, ash, "plain", 2), wire.BadRequest)

	first := ash.Attempt("plain", 1)
	ok(ash.MQ(ctx, &pb.MembershipRequest{LessonId: first[0], Points: points(1, 2, 3, 4, 5, 6, 7, 8)}))
	ash.Solve(first[0])
	expect(t, "with one open", start(t, ash, "plain", 2), wire.TooManyLessons)
	ash.Solve(first[1])
	expect(t, "costs 9 and 1", standings(t, s, ash), "1 Ash 90") // 100 × (2 + (1/2 + 9/10)/2) / 3

	second := ash.Attempt("plain", 2)
	ash.Solve(second[0])
	if lesson := ash.GiveUp(second[1]); lesson.GetDisclosure() != nil || lesson.GetReplayUrl() != "" || !lesson.GetGraded() {
		t.Errorf("a graded lesson ended as %v", lesson)
	}
	expect(t, "one abandoned", standings(t, s, ash), "1 Ash 48.333") // 100 × (1 + (9/10)/2) / 3
	expect(t, "a third", start(t, ash, "plain", 3), wire.QuotaExceeded)

	void := &pb.VoidAttemptRequest{Team: "ash", Challenge: "plain", Number: 2}
	ok(s.Instructor.VoidAttempt(ctx, void))
	expect(t, "voided", standings(t, s, ash), "1 Ash 90")
	expect(t, "a third after voiding", start(t, ash, "plain", 3), wire.QuotaExceeded)
	for range 2 {
		granted := ok(s.Instructor.GrantAttempt(ctx, &pb.GrantAttemptRequest{Team: "ash", Challenge: "plain", RequestId: "once"}))
		expect(t, "attempts left", granted.GetTeam().GetProgress()[0].GetAttemptsLeft(), 1)
	}
	third := ash.Attempt("plain", 3)
	ash.Solve(third[0])
	void.Number = 3
	ok(s.Instructor.VoidAttempt(ctx, void))
	void.Undo = true
	ok(s.Instructor.VoidAttempt(ctx, void))
	expect(t, "a lesson that voiding ended", refusal(ash.Guess(third[1], s.Target(third[1]))), wire.LessonEnded)
	expect(t, "no longer void", standings(t, s, ash), "1 Ash 48.333")
}

func TestWeightsTiesAndDisqualification(t *testing.T) {
	s, ctx := trial(t), t.Context()
	ash, elm, oak := s.Team("Ash"), s.Team("Elm"), s.Team("Oak")
	late, open := ash.Attempt("liar", 1), elm.Attempt("plain", 1)
	elm.Solve(elm.Attempt("liar", 1)...)
	ash.Solve(late...)
	expect(t, "standings", standings(t, s, oak), "1 Elm 150, 2 Ash 150, 3 Oak 0") // 2 × 100 × (1 + 1/2) / 2

	ok(s.Instructor.Disqualify(ctx, &pb.DisqualifyRequest{Team: "Elm"}))
	expect(t, "without Elm", standings(t, s, oak), "1 Ash 150, 2 Oak 0")
	expect(t, "its open lesson", refusal(elm.Guess(open[0], concepts.Const(false))), wire.NotAllowed)
	expect(t, "its next attempt", start(t, elm, "liar", 2), wire.NotAllowed)
	elm.Solve(elm.Practise("plain"))
	ok(s.Instructor.Disqualify(ctx, &pb.DisqualifyRequest{Team: "Elm", Undo: true}))
	expect(t, "reinstated", standings(t, s, oak), "1 Elm 150, 2 Ash 150, 3 Oak 0")
}

func TestDeadlines(t *testing.T) {
	s, ctx := trial(t), t.Context()
	ash, elm := s.Team("Ash"), s.Team("Elm")
	extend := func(team string, to time.Duration) pb.ErrorReason {
		return refusal(s.Instructor.ExtendDeadline(ctx, &pb.ExtendDeadlineRequest{Team: team, Deadline: timestamppb.New(contesttest.Start.Add(to))}))
	}
	ashes, elms, untouched := ash.Attempt("plain", 1), elm.Attempt("plain", 1), ash.Attempt("liar", 1)[0]
	ash.Solve(ashes[0])
	expect(t, "a deadline before the end", extend("Elm", end-time.Minute), wire.BadRequest)
	expect(t, "a later deadline", extend("Elm", end+time.Hour), 0)

	s.At(end)
	expect(t, "a yes at the deadline", refusal(ash.Guess(ashes[1], s.Target(ashes[1]))), wire.LessonEnded)
	expect(t, "a repeat of an old one", ok(ash.Guess(ashes[0], s.Target(ashes[0]))).GetOutcome(), pb.Outcome_OUTCOME_YES)
	expect(t, "a new attempt", start(t, ash, "plain", 2), wire.ContestClosed)
	elm.Solve(elms...)
	expect(t, "the board while Elm plays", standings(t, s, ash), "1 Elm 96.667, 2 Ash 48.333")
	lesson := ok(ash.GetTeam(ctx, new(pb.GetTeamRequest))).GetTeam().GetProgress()[1].GetAttempts()[0].GetLessons()[0]
	expect(t, "a lesson left open", lesson.GetState(), pb.LessonState_LESSON_STATE_EXPIRED)
	key := path.Base(lesson.GetReplayUrl())

	s.At(end + time.Hour)
	expect(t, "reopening", extend("Ash", end+2*time.Hour), 0)
	expect(t, "a lesson that the old deadline ended", refusal(ash.Guess(untouched, s.Target(untouched))), wire.LessonEnded)
	expect(t, "its replay while Ash plays again", refusal(s.Replay(ctx, untouched, key)), 0)
	expect(t, "frozen again", ok(s.Board(ctx)).Frozen, false)
	ash.Solve(ash.Attempt("liar", 2)...)
	s.At(end + 2*time.Hour)
	expect(t, "the final board again", standings(t, s, ash), "1 Ash 198.333, 2 Elm 96.667")
	expect(t, "the replay", ok(s.Replay(ctx, untouched, key)).State, "expired")
	expect(t, "its key on another lesson", refusal(s.Replay(ctx, elms[0], key)), wire.LessonNotFound)
}

// The board must be the very same whatever the teams do behind the freeze.
func TestAFrozenBoardStandsStill(t *testing.T) {
	s, ctx := trial(t), t.Context()
	ash, elm, oak := s.Team("Ash"), s.Team("Elm"), s.Team("Oak")
	ash.Solve(ash.Attempt("plain", 1)...)
	open := elm.Attempt("plain", 1)
	s.At(freeze)
	before, told := ok(s.Board(ctx)), standings(t, s, oak)
	expect(t, "frozen", before.Frozen, true)

	ash.Attempt("plain", 2) // which takes its points away
	elm.Solve(open[0])
	elm.GiveUp(open[1])
	oak.Solve(oak.Attempt("liar", 1)...)
	expect(t, "what teams see", standings(t, s, oak), told)
	if diff := cmp.Diff(before.Rows, ok(s.Board(ctx)).Rows); diff != "" {
		t.Error(diff)
	}
	const truth = "1 Oak 150, 2 Elm 48.333, 3 Ash 0"
	expect(t, "what the instructor sees", standings(t, s, s.Instructor), truth)
	expect(t, "a team's own points", ok(oak.GetTeam(ctx, new(pb.GetTeamRequest))).GetTeam().GetPoints(), 150)
	s.At(end)
	expect(t, "after the end", standings(t, s, oak), truth)
}

func TestParallelRequestsGainNothing(t *testing.T) {
	t.Run("one daemon", func(t *testing.T) {
		s := trial(t)
		race(t, s, s)
	})
	t.Run("replicas", func(t *testing.T) {
		database := storetest.Postgres(t)
		open := func() store.Store {
			s := ok(store.Open(t.Context(), database.URL))
			t.Cleanup(func() { s.Close() })
			return s
		}
		s := contesttest.New(t, open(), contesttest.File)
		race(t, s, s.Replica(open(), contesttest.File))
	})
}

// race has one team send the same things to two servers at once.
func race(t *testing.T, a, b *contesttest.Server) {
	ctx, ash := t.Context(), a.Team("Ash")
	together := func(call func(c *contesttest.Client, i int) error) (accepted int) {
		var count atomic.Int32
		var all sync.WaitGroup
		for i := range 16 {
			c := []*contesttest.Server{a, b}[i%2].Dial(ash.Ticket)
			all.Go(func() {
				err := call(c, i)
				for wire.Reason(err) == wire.Overloaded {
					err = call(c, i)
				}
				if err == nil {
					count.Add(1)
				}
			})
		}
		all.Wait()
		return int(count.Load())
	}
	lessons := map[string]bool{}
	for number, want := range []int{16, 16, 0} {
		var mu sync.Mutex
		expect(t, fmt.Sprint("requests granted attempt ", number+1), together(func(c *contesttest.Client, _ int) error {
			reply, err := c.StartAttempt(ctx, &pb.StartAttemptRequest{Challenge: "plain", Number: uint32(number + 1)})
			mu.Lock()
			defer mu.Unlock()
			for _, l := range reply.GetAttempt().GetLessons() {
				lessons[l.GetLessonId()] = true
			}
			return err
		}), want)
		if want == 0 {
			break
		}
		ids := ash.Attempt("plain", uint32(number+1))
		expect(t, "batches of 11 within a budget of 100", together(func(c *contesttest.Client, i int) error {
			n := 11 * i
			_, err := c.MQ(ctx, &pb.MembershipRequest{LessonId: ids[0], Points: points(n, n+1, n+2, n+3, n+4, n+5, n+6, n+7, n+8, n+9, n+10)})
			return err
		}), 9)
		ash.Solve(ids...)
	}
	expect(t, "lessons handed out", len(lessons), 4)
	expect(t, "lessons stored", len(ok(a.Book.Store().Logs(ctx, "lesson/"))), 4)
	expect(t, "practice lessons opened", together(func(c *contesttest.Client, _ int) error {
		_, err := c.OpenLesson(ctx, &pb.OpenLessonRequest{Challenge: "plain"})
		return err
	}), 8)
	for _, s := range []*contesttest.Server{a, b} {
		expect(t, "standings", standings(t, s, s.Instructor), "1 Ash 83.043") // 100 × (2 + (9/109 + 9/10)/2) / 3
	}
	ok(a.Instructor.RevokeTicket(ctx, &pb.RevokeTicketRequest{Team: "Ash"}))
	expect(t, "the ticket at the other server", refusal(b.Dial(ash.Ticket).GetTeam(ctx, new(pb.GetTeamRequest))), wire.BadTicket)
}

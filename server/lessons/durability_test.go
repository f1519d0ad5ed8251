package lessons_test

import (
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// Whatever happens to replicas and their store, a learner that retries gets the
// replies that one undisturbed teacher gives. Only its counterexamples may be
// others, for a checker's memory is not stored.
func TestMishapsChangeNoReply(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]concepts.Membership{concepts.MQ, concepts.IMQ, concepts.MMQ}).Draw(t, "kind")
		d := draft(kind)
		d.ID, d.Setup.FalseCounterexamples, d.Setup.Rules.Budget = "one", 1, rapid.SampledFrom([]int{0, 25}).Draw(t, "budget")
		d.Setup.Reveal = teacher.RevealFaults
		calm, s := newBook(t, newStore(), lessons.Options{}), newStore()
		s.shared = true
		replicas := []*lessons.Book{newBook(t, s, lessons.Options{}), newBook(t, s, lessons.Options{})}
		open(t, calm, d)
		open(t, replicas[0], d)

		// send makes a call with a mishap, and then once more without.
		send := func(t *rapid.T, call func(*lessons.Book) (any, error)) (any, error) {
			replica := rapid.SampledFrom(replicas)
			s.down.Store(rapid.IntRange(0, 4).Draw(t, "down") == 4)
			s.lossy.Store(rapid.IntRange(0, 4).Draw(t, "lossy") == 4)
			reply, err := call(replica.Draw(t, "replica"))
			s.down.Store(false)
			s.lossy.Store(false)
			if wire.Reason(err) == wire.StorageUnavailable {
				return call(replica.Draw(t, "replica for the retry"))
			}
			return reply, err
		}
		verdicts := map[int]*pb.EQResponse{}
		t.Repeat(map[string]func(*rapid.T){
			"restart": func(t *rapid.T) { replicas[rapid.IntRange(0, 1).Draw(t, "replica")] = newBook(t, s, lessons.Options{}) },
			"ask": func(t *rapid.T) {
				req := batch(d.ID, rapid.SliceOfN(rapid.IntRange(990, 1023), 0, 5).Draw(t, "points")...)
				want, refusal := calm.Ask(ctx, kind, req)
				got, err := send(t, func(b *lessons.Book) (any, error) { return b.Ask(ctx, kind, req) })
				wantSame(t, []any{got, wire.Reason(err)}, []any{want, wire.Reason(refusal)})
			},
			"guess": func(t *rapid.T) {
				v := rapid.IntRange(0, variables-1).Draw(t, "variable")
				req := whole(d.ID, strconv.Itoa(v), concepts.NewDNF(term(v)))
				want, refusal := calm.Guess(ctx, req)
				reply, err := send(t, func(b *lessons.Book) (any, error) { return b.Guess(ctx, req) })
				got := reply.(*pb.EQResponse)
				wantSame(t, []any{got.GetOutcome(), got.GetCost(), wire.Reason(err)}, []any{want.GetOutcome(), want.GetCost(), wire.Reason(refusal)})
				if verdicts[v] != nil {
					wantSame(t, got, verdicts[v])
				}
				verdicts[v] = got
			},
			"": func(t *rapid.T) {
				got, want := must(replicas[0].Get(ctx, d.ID)), must(calm.Get(ctx, d.ID))
				wantSame(t, []any{got.GetState(), got.GetCost()}, []any{want.GetState(), want.GetCost()})
			},
		})
		wantSame(t, must(newBook(t, s, lessons.Options{}).Finish(ctx, d.ID, nil)).GetDisclosure(), must(calm.Finish(ctx, d.ID, nil)).GetDisclosure())
	})
}

func TestTheLoserOfARaceStartsAgain(t *testing.T) {
	s := newStore()
	s.shared = true
	a, b := newBook(t, s, lessons.Options{}), newBook(t, s, lessons.Options{})
	id := open(t, a, draft(concepts.MMQ))

	// While a is about to store a lie on point 0, b spends all three.
	s.beforeCommit = func() { must(b.Ask(t.Context(), concepts.MMQ, batch(id, 1, 2, 4))) }
	wantSame(t, must(a.Ask(t.Context(), concepts.MMQ, batch(id, 0))),
		&pb.MembershipResponse{Answers: []pb.Answer{pb.Answer_ANSWER_FALSE}, Cost: &pb.Cost{Membership: 4}})

	// Both get the same EQ, and it is charged once.
	var first *pb.EQResponse
	s.beforeCommit = func() { first = must(b.Guess(t.Context(), whole(id, "1", concepts.NewDNF()))) }
	wantSame(t, must(a.Guess(t.Context(), whole(id, "1", concepts.NewDNF()))), first)
	wantCost(t, a, id, 4, 1)
}

func TestAnAmendmentMayGoToAnotherReplica(t *testing.T) {
	s := newStore()
	s.shared = true
	a, b := newBook(t, s, lessons.Options{}), newBook(t, s, lessons.Options{})
	id := open(t, a, draft(concepts.MQ))
	must(b.Get(t.Context(), id))
	must(a.Guess(t.Context(), whole(id, "1", concepts.NewDNF(term(0, 1)))))
	must(b.Guess(t.Context(), amended(id, "2", "1", term(5, 9))))
	wantSame(t, must(a.Guess(t.Context(), amended(id, "3", "2", term(2, 3, 4)))).GetOutcome(), pb.Outcome_OUTCOME_YES)
}

func TestAnAnswerThatWasNotStoredIsForgotten(t *testing.T) {
	s := newStore()
	b := newBook(t, s, lessons.Options{})
	id := open(t, b, draft(concepts.MMQ))
	must(b.Get(t.Context(), id))
	s.down.Store(true)
	for range 2 {
		err := failure(b.Ask(t.Context(), concepts.MMQ, batch(id, 0, 1, 2)))
		if wantRefusal(t, err, wire.StorageUnavailable, "again"); strings.Contains(err.Error(), errDown.Error()) {
			t.Errorf("the learner is told %q", err)
		}
	}
	s.down.Store(false)
	wantCost(t, b, id, 0, 0)
}

func TestParallelCallsCannotPassTheBudget(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	d := draft(concepts.MQ)
	d.Setup.Rules.Budget = 20
	id := open(t, b, d)
	granted := make(chan int, 50)
	var all sync.WaitGroup
	for p := range cap(granted) {
		all.Go(func() {
			if failure(b.Ask(t.Context(), concepts.MQ, batch(id, p))) == nil {
				granted <- p
			}
		})
	}
	all.Wait()
	wantSame(t, len(granted), 20)
	wantCost(t, b, id, 20, 0)
}

func TestIdleLessonsLeaveMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBook(t, newStore(), lessons.Options{Idle: time.Minute})
		idle, busy := open(t, b, draft(concepts.MMQ)), open(t, b, draft(concepts.MQ))
		before := must(b.Ask(t.Context(), concepts.MMQ, batch(idle, 1, 2, 3, 4)))
		for range 3 {
			must(b.Get(t.Context(), busy))
			time.Sleep(40 * time.Second)
		}
		wantRefusal(t, failure(b.Get(t.Context(), "absent")), wire.LessonNotFound, "")
		wantSame(t, b.Cached(), 1)
		wantSame(t, must(b.Ask(t.Context(), concepts.MMQ, batch(idle, 1, 2, 3, 4))), before)
		must(b.Finish(t.Context(), busy, nil))
		time.Sleep(5 * time.Second)
		wantSame(t, b.Cached(), 1)
		time.Sleep(time.Minute)
		wantSame(t, b.Cached(), 0)
	})
}

func TestAPanicSpoilsNothing(t *testing.T) {
	s := newStore()
	b := newBook(t, s, lessons.Options{})
	id := open(t, b, draft(concepts.MQ))
	s.beforeCommit = func() { panic("fault") }
	func() {
		defer func() { wantSame(t, recover(), "fault") }()
		must(b.Ask(t.Context(), concepts.MQ, batch(id, 1)))
	}()
	wantCost(t, b, id, 0, 0)
}

func TestALessonThatCannotBeRebuiltIsAnInternalError(t *testing.T) {
	var log strings.Builder
	s := newStore()
	catalog := adversary.Builtin()
	catalog.Adversaries = nil
	b := newBook(t, s, lessons.Options{Adversaries: catalog, Log: slog.New(slog.NewTextHandler(&log, nil))})
	orphan, damaged := open(t, b, draft(concepts.MMQ)), open(t, b, draft(concepts.MQ))
	if err := s.Commit(t.Context(), store.Append{Log: lessons.LogName(damaged), At: 2, Record: []byte{0xff}}); err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{orphan, damaged} {
		log.Reset()
		wantRefusal(t, failure(b.Ask(t.Context(), concepts.MMQ, batch(id, 1))), wire.Internal, "its log says why")
		if !strings.Contains(log.String(), "cause=") || strings.Contains(log.String(), id) {
			t.Errorf("the log should have the cause and not the id: %s", &log)
		}
	}
	must(b.Get(t.Context(), orphan)) // only a new query needs the adversary
}

func TestDelete(t *testing.T) {
	s := newStore()
	a, b := newBook(t, s, lessons.Options{}), newBook(t, s, lessons.Options{})
	id := open(t, a, draft(concepts.MQ))
	must(a.Get(t.Context(), id))
	must(b.Get(t.Context(), id))
	if err := a.Delete(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, failure(a.Get(t.Context(), id)), wire.LessonNotFound, "")
	wantRefusal(t, failure(b.Ask(t.Context(), concepts.MQ, batch(id, 1))), wire.LessonNotFound, "")
}

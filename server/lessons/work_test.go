package lessons_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
)

// slow makes each proof that the gate admits take a while longer.
func slow(gate lessons.Work, while time.Duration) lessons.Work {
	return func(caller context.Context) (lessons.Permit, error) {
		permit, err := gate(caller)
		if err == nil {
			time.Sleep(while)
		}
		return permit, err
	}
}

func TestAnAcceptedEQOutlivesItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBook(t, newStore(), lessons.Options{Work: slow(lessons.Gate(time.Minute), 10*time.Second)})
		id := open(t, b, draft(concepts.MQ))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		must(b.Guess(ctx, whole(id, "1", target)))
		wantSame(t, must(b.Guess(t.Context(), whole(id, "1", target))),
			&pb.EQResponse{Outcome: pb.Outcome_OUTCOME_YES, Cost: &pb.Cost{Equivalence: 1}})
	})
}

func TestPastTheWorkLimitAnEQIsUndecidedAndCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBook(t, newStore(), lessons.Options{Work: lessons.Gate(0)})
		id := open(t, b, draft(concepts.MQ))
		want := &pb.EQResponse{Outcome: pb.Outcome_OUTCOME_UNDECIDED, Cost: &pb.Cost{Equivalence: 1}}
		wantSame(t, must(b.Guess(t.Context(), whole(id, "1", target))), want)
		quick := newBook(t, b.Store(), lessons.Options{})
		wantSame(t, must(quick.Guess(t.Context(), whole(id, "1", target))), want)
		wantSame(t, must(quick.Guess(t.Context(), whole(id, "2", target))).GetOutcome(), pb.Outcome_OUTCOME_YES)
	})
}

func TestASlowEQHoldsUpOnlyItsLesson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type hard struct{}
		gate := lessons.Gate(time.Hour)
		b := newBook(t, newStore(), lessons.Options{Work: func(caller context.Context) (lessons.Permit, error) {
			if caller.Value(hard{}) != nil {
				return slow(gate, time.Minute)(caller)
			}
			return gate(caller)
		}})
		stuck, other := open(t, b, draft(concepts.MQ)), open(t, b, draft(concepts.MQ))
		go func() { must(b.Guess(context.WithValue(t.Context(), hard{}, true), whole(stuck, "1", target))) }()
		synctest.Wait()

		start := time.Now()
		must(b.Ask(t.Context(), concepts.MQ, batch(other, 1)))
		must(b.Guess(t.Context(), whole(other, "1", target)))
		must(b.Summaries(t.Context(), stuck))
		wantSame(t, time.Since(start), time.Duration(0))

		// A call on the same lesson waits, but only for as long as its caller does.
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wantSame(t, status.Code(failure(b.Ask(ctx, concepts.MQ, batch(stuck, 1)))), codes.DeadlineExceeded)
		wantCost(t, b, stuck, 0, 1)
	})
}

func TestOverloadIsAFreeRefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := lessons.Gate(time.Hour)
		b := newBook(t, newStore(), lessons.Options{Work: gate})
		id := open(t, b, draft(concepts.MQ))
		first := must(b.Guess(t.Context(), whole(id, "1", concepts.NewDNF())))
		var release []func(time.Duration)
		for {
			permit, err := gate(t.Context())
			if err != nil {
				break
			}
			release = append(release, permit.Done)
		}
		wantRefusal(t, failure(b.Guess(t.Context(), whole(id, "2", target))), wire.Overloaded, "again")
		wantSame(t, must(b.Guess(t.Context(), whole(id, "1", concepts.NewDNF()))), first)
		wantCost(t, b, id, 0, 1)
		for _, done := range release {
			done(0)
		}
		wantSame(t, must(b.Guess(t.Context(), whole(id, "2", target))).GetOutcome(), pb.Outcome_OUTCOME_YES)
	})
}

func TestAProofThatShutdownInterruptsIsNotCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBook(t, newStore(), lessons.Options{Work: slow(lessons.Gate(time.Hour), time.Minute)})
		id := open(t, b, draft(concepts.MQ))
		time.AfterFunc(time.Second, b.Close)
		wantRefusal(t, failure(b.Guess(t.Context(), whole(id, "1", target))), wire.Overloaded, "shutting down")
		wantCost(t, newBook(t, b.Store(), lessons.Options{}), id, 0, 0)
	})
}

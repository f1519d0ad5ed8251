package lessons_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const variables = 10

// term returns the conjunction of the variables, counted from 0.
func term(vs ...int) concepts.Term {
	literals := make([]concepts.Literal, len(vs))
	for i, v := range vs {
		literals[i] = concepts.Lit(v, true)
	}
	t, _ := concepts.NewTerm(literals...)
	return t
}

var target = concepts.NewDNF(term(0, 1), term(2, 3, 4), term(5, 9))

// draft returns a lesson on the target. With LMQ or MMQ the first three points are faulty.
func draft(kind concepts.Membership) lessons.Draft {
	s := teacher.Setup{
		Rules: concepts.Rules{
			Domain: concepts.Variables(variables), Class: concepts.ClassMonotone, Membership: kind,
			Equivalence: true, Price: 1, Limits: concepts.DefaultLimits(),
		},
		Target: target, Seed: 7, Counterexample: "random",
	}
	switch kind {
	case concepts.IMQ:
		s.Rules.P = 0.3
	case concepts.LMQ, concepts.MMQ:
		s.Rules.Faults, s.Faults, s.Adversary = 3, 3, "first"
	}
	return lessons.Draft{Challenge: "three terms", Setup: s}
}

func point(number int) concepts.Point { return concepts.Point(fmt.Sprintf("%0*b", variables, number)) }

func batch(id string, numbers ...int) *pb.MembershipRequest {
	req := &pb.MembershipRequest{LessonId: id}
	for _, n := range numbers {
		req.Points = append(req.Points, wire.EncodePoint(concepts.Assignments{}, point(n)))
	}
	return req
}

func whole(id, request string, h concepts.Concept) *pb.EQRequest {
	return &pb.EQRequest{LessonId: id, RequestId: request, Proposal: &pb.EQRequest_Hypothesis{Hypothesis: wire.EncodeHypothesis(h)}}
}

func amended(id, request, base string, add ...concepts.Term) *pb.EQRequest {
	amendment := wire.EncodeAmendment(base, []concepts.Edit{{Add: add}})
	return &pb.EQRequest{LessonId: id, RequestId: request, Proposal: &pb.EQRequest_Amendment{Amendment: amendment}}
}

// A faulty store is a store in memory that can be made to fail.
type faulty struct {
	store.Store
	shared bool
	// down fails reads and commits. With lossy, a commit is made but reported as failed.
	down, lossy atomic.Bool
	// beforeCommit, unless nil, runs once, before the next commit.
	beforeCommit func()
}

var errDown = errors.New("disk /dev/secret is on fire")

func (f *faulty) Shared() bool { return f.shared }

func (f *faulty) Read(ctx context.Context, log string, from int) ([][]byte, error) {
	if f.down.Load() {
		return nil, errDown
	}
	return f.Store.Read(ctx, log, from)
}

func (f *faulty) Commit(ctx context.Context, appends ...store.Append) error {
	if hook := f.beforeCommit; hook != nil {
		f.beforeCommit = nil
		hook()
	}
	if err := ctx.Err(); err != nil {
		return err
	} else if f.down.Load() {
		return errDown
	}
	if err := f.Store.Commit(ctx, appends...); err != nil || !f.lossy.Load() {
		return err
	}
	return errDown
}

func newStore() *faulty { return &faulty{Store: store.NewMemory()} }

// newBook returns a book, as a daemon has after it starts.
func newBook(t interface{ Cleanup(func()) }, s store.Store, o lessons.Options) *lessons.Book {
	if o.Adversaries.Strategies == nil {
		o.Adversaries = adversary.Builtin()
	}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	b := lessons.New(s, o)
	t.Cleanup(b.Close)
	return b
}

// fatal is what [testing.T] and a property test have in common.
type fatal interface {
	Helper()
	Fatalf(format string, args ...any)
}

func open(t fatal, b *lessons.Book, d lessons.Draft) string {
	t.Helper()
	id, appends, err := b.Prepare(d)
	if err == nil {
		err = b.Store().Commit(context.Background(), appends...)
	}
	if err != nil {
		t.Fatalf("opening a lesson: %v", err)
	}
	return id
}

// must returns the reply of a call that cannot fail.
func must[T any](reply T, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}

func failure[T any](_ T, err error) error { return err }

func wantRefusal(t *testing.T, err error, reason pb.ErrorReason, text string) {
	t.Helper()
	if wire.Reason(err) != reason || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v (%v), want %v saying %q", wire.Reason(err), err, reason, text)
	}
}

func wantSame(t fatal, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func wantCost(t *testing.T, b *lessons.Book, id string, membership, equivalence uint64) {
	t.Helper()
	wantSame(t, must(b.Get(t.Context(), id)).GetCost(), &pb.Cost{Membership: membership, Equivalence: equivalence})
}

package service_test

import (
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/service"
	"github.com/fallible/fallible/server/store"
)

// must returns the result of a call that cannot fail.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func recipe(name, oracle string) *challenge.Recipe {
	return must(challenge.Compile(challenge.Challenge{Name: name, Target: "mdnf:n=16,terms=4,width=3", Oracle: oracle}, challenge.Env{}))
}

// A daemon is a service as it is after a start.
type daemon struct {
	*service.Teacher
	t    *testing.T
	book *lessons.Book
}

func start(t *testing.T, s store.Store, o service.Options) daemon {
	if o.Recipes == nil {
		o.Recipes = []*challenge.Recipe{recipe("only", "mq")}
	}
	book := lessons.New(s, lessons.Options{Adversaries: adversary.Builtin()})
	t.Cleanup(book.Close)
	return daemon{service.New(book, o), t, book}
}

func (d daemon) open(challenge, request string) (string, error) {
	reply, err := d.OpenLesson(d.t.Context(), &pb.OpenLessonRequest{Challenge: challenge, RequestId: request})
	return reply.GetLesson().GetId(), err
}

func (d daemon) refuses(challenge, request string, reason pb.ErrorReason, text string) {
	d.t.Helper()
	if _, err := d.open(challenge, request); wire.Reason(err) != reason || !strings.Contains(err.Error(), text) {
		d.t.Errorf("opening gives %v (%v), want %v saying %s", wire.Reason(err), err, reason, text)
	}
}

func (d daemon) seed(id string) uint64 { return must(d.book.History(d.t.Context(), id)).Setup.Seed }

// shared makes a store in memory look like one that replicas use.
type shared struct{ store.Store }

func (shared) Shared() bool { return true }

func TestEachChallengeGrantsItsOwnCall(t *testing.T) {
	oracles := []string{"mq", "imq:p=0.5", "lmq:omissions=1", "mmq:lies=1"}
	var o service.Options
	for _, oracle := range oracles {
		o.Recipes = append(o.Recipes, recipe(oracle, oracle))
	}
	d, ctx := start(t, store.NewMemory(), o), t.Context()
	for i, c := range must(d.ListChallenges(ctx, nil)).GetChallenges() {
		req := &pb.MembershipRequest{
			LessonId: must(d.open(c.GetName(), "")),
			Points:   wire.EncodePoints(concepts.Assignments{}, []concepts.Point{"0101010101010101"}),
		}
		_, mq := d.MQ(ctx, req)
		_, imq := d.IMQ(ctx, req)
		_, lmq := d.LMQ(ctx, req)
		_, mmq := d.MMQ(ctx, req)
		for j, err := range []error{mq, imq, lmq, mmq} {
			if i == j && err != nil || i != j && wire.Reason(err) != wire.NotGranted {
				t.Errorf("under %s, the call for %s returns %v", oracles[i], oracles[j], err)
			}
		}
	}
	d.refuses("", "", wire.ChallengeNotFound, "mq, imq:p=0.5")
	d.refuses("other", "", wire.ChallengeNotFound, `"other"`)
}

func TestARepeatOpensNoSecondLesson(t *testing.T) {
	s := shared{store.NewMemory()}
	replicas := []daemon{start(t, s, service.Options{}), start(t, s, service.Options{})}
	ids := make([]string, 8)
	var all sync.WaitGroup
	for i := range ids {
		all.Go(func() { ids[i] = must(replicas[i%2].open("", "once")) })
	}
	all.Wait()

	// Nor does it matter that the challenge is no longer on offer.
	later := start(t, s, service.Options{Recipes: []*challenge.Recipe{recipe("new", "mq")}})
	for _, id := range append(ids, must(later.open("only", "once"))) {
		if id != ids[0] {
			t.Errorf("one request opened %s and %s", ids[0], id)
		}
	}
	later.refuses("new", "once", wire.RequestIDReused, "another challenge")
	later.refuses("", strings.Repeat("x", 129), wire.BadRequest, "129")
	if logs := must(s.Logs(t.Context(), lessons.LogName(""))); len(logs) != 1 {
		t.Errorf("the store has the lessons %v", logs)
	}
}

func TestSeeds(t *testing.T) {
	draws := func(seed *uint64) (seeds [4]uint64) {
		s := store.NewMemory()
		for i := range seeds {
			d := start(t, s, service.Options{Seed: seed})
			seeds[i] = d.seed(must(d.open("", "")))
		}
		return seeds
	}
	seeded, distinct := draws(new(uint64(42))), map[uint64]bool{}
	if seeded[0] != 42 || seeded != draws(new(uint64(42))) {
		t.Errorf("the seed 42 gives %v, and should start with itself and give the same again", seeded)
	}
	for _, seeds := range [][4]uint64{seeded, draws(new(uint64(43))), draws(nil), draws(nil)} {
		for _, seed := range seeds {
			distinct[seed] = true
		}
	}
	if len(distinct) != 16 {
		t.Errorf("16 lessons have %d seeds", len(distinct))
	}
}

func TestLimitOnOpenLessons(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, o := store.NewMemory(), service.Options{MaxOpen: 2, Lifetime: time.Hour}
		d := start(t, s, o)
		first := must(d.open("", "first"))
		must(d.open("", ""))
		d.refuses("", "", wire.TooManyLessons, "2 lessons")
		must(d.open("", "first"))

		d = start(t, s, o)
		d.refuses("", "", wire.TooManyLessons, "")
		must(d.FinishLesson(t.Context(), &pb.FinishLessonRequest{LessonId: first}))
		time.Sleep(time.Millisecond)
		must(d.open("", ""))
		d.refuses("", "", wire.TooManyLessons, "")

		time.Sleep(time.Hour)
		must(d.open("", ""))
		must(d.open("", ""))
		d.refuses("", "", wire.TooManyLessons, "")
		if places := must(s.Logs(t.Context(), "open/")); len(places) != 2 {
			t.Errorf("%d places are held, want 2", len(places))
		}
	})
}

func TestReplicasShareTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, o := shared{store.NewMemory()}, service.Options{MaxOpen: 2}
		a, b := start(t, s, o), start(t, s, o)
		id := must(a.open("", ""))
		must(b.open("", ""))
		time.Sleep(time.Second)
		a.refuses("", "", wire.TooManyLessons, "")
		must(b.FinishLesson(t.Context(), &pb.FinishLessonRequest{LessonId: id}))
		time.Sleep(time.Second)
		must(a.open("", ""))
	})
}

// Package lessons makes lessons durable. A lesson is its log in a store; a
// teacher in memory is only a cache of that log, dropped when it is idle or in
// doubt, and rebuilt on demand.
//
// A reply leaves only after its step is committed, at the position that follows
// all the steps which the teacher has seen. So neither a crash nor a second
// replica can make a lesson forget or contradict an answer.
//
// Every error that a [Book] returns can be sent to a learner as it is.
package lessons

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// Options adjust a [Book]. Each but Adversaries has a default.
type Options struct {
	// Adversaries must have all those that the stored lessons name.
	Adversaries adversary.Catalog
	// Program is the target of the lessons that have no concept, if there is one.
	Program *teacher.Program
	// Work admits and bounds proofs. The default is [Gate]([DefaultWorkLimit]).
	Work Work
	// Idle is how long an unused lesson stays in memory, by default a minute.
	Idle time.Duration
	// Now is the clock.
	Now func() time.Time
	// Log gets the causes of internal errors, which a learner is not told.
	Log *slog.Logger
}

// A Book holds the lessons of a store. It is safe for concurrent use: calls on
// one lesson take turns, and calls on different lessons share nothing but the store.
type Book struct {
	store   store.Store
	options Options

	// running ends when the book closes.
	running context.Context
	stop    context.CancelFunc

	endings atomic.Int64
	traffic traffic
	targets sharedTargets
	jobs    *semaphore.Weighted // for the runs of the program

	mu    sync.Mutex
	slots map[string]*slot
}

// A slot caches one lesson, and is where the calls on it queue.
type slot struct {
	// turn holds a token while a call is using lesson.
	turn   chan struct{}
	lesson *lesson // nil until it is loaded, and after it is dropped

	// The book's mutex guards these.
	users int
	idle  *time.Timer
}

// New returns the book of the lessons in a store.
func New(s store.Store, o Options) *Book {
	if o.Work == nil {
		o.Work = Gate(DefaultWorkLimit)
	}
	if o.Idle == 0 {
		o.Idle = time.Minute
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Log == nil {
		o.Log = slog.Default()
	}
	b := &Book{store: s, options: o, slots: map[string]*slot{}}
	if o.Program != nil {
		b.jobs = semaphore.NewWeighted(int64(o.Program.Jobs))
	}
	b.running, b.stop = context.WithCancel(context.Background())
	return b
}

// Store returns the store that holds the lessons.
func (b *Book) Store() store.Store { return b.store }

// Now returns the time by the book's clock.
func (b *Book) Now() time.Time { return b.options.Now() }

// Cached returns the number of lessons in memory.
func (b *Book) Cached() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.slots)
}

// Endings returns the number of lessons that have ended through this book.
func (b *Book) Endings() int64 { return b.endings.Load() }

// Close frees the book's memory, and interrupts the proofs in progress. Their
// calls are refused, free, so that they can be sent again to another daemon.
// The store stays open. Closing twice is fine.
func (b *Book) Close() {
	b.stop()
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, s := range b.slots {
		if s.users == 0 {
			b.clear(id, s)
		}
	}
}

// attempts bounds how often a call starts again because another replica wrote first.
const attempts = 8

// with runs a call on a lesson that is up to date and that no other call is
// using. The call may be run again, so it must keep no state outside the lesson.
func with[T any](ctx context.Context, b *Book, id string, call func(*lesson) (T, error)) (reply T, err error) {
	if !validID(id) {
		return reply, errNotFound
	}
	b.traffic.calls.Add(1)
	s := b.join(id)
	defer b.leave(id, s)
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return reply, status.FromContextError(ctx.Err()).Err()
	}
	for range attempts {
		// The lesson goes back in the slot only if it still equals its log, which
		// is not known after a panic or a failed commit.
		l := s.lesson
		s.lesson = nil
		l, err = b.refresh(ctx, id, l)
		if err == nil {
			reply, err = call(l)
			l.note(err)
		}
		if l != nil && !l.ahead {
			s.lesson = l
		}
		if !store.IsConflict(err) {
			return reply, err
		}
	}
	return reply, wire.Errorf(wire.Overloaded, "other calls on this lesson keep coming first")
}

func (b *Book) join(id string) *slot {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.slots[id]
	if s == nil {
		s = &slot{turn: make(chan struct{}, 1)}
		b.slots[id] = s
	}
	s.users++
	return s
}

func (b *Book) leave(id string, s *slot) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s.users--
	switch {
	case s.users > 0:
	case s.lesson == nil || b.running.Err() != nil:
		b.clear(id, s)
	case s.idle != nil:
		s.idle.Reset(b.stay(s.lesson))
	default:
		s.idle = time.AfterFunc(b.stay(s.lesson), func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			if s.users == 0 && b.slots[id] == s {
				b.clear(id, s)
			}
		})
	}
}

// stay returns how long an unused lesson stays in memory. One that has ended
// goes sooner, as lessons can end at any rate and are seldom asked again.
func (b *Book) stay(l *lesson) time.Duration {
	if l.teacher.State() != teacher.Open {
		return b.options.Idle / 20
	}
	return b.options.Idle
}

// clear forgets a slot that nobody is using. The caller holds the mutex.
func (b *Book) clear(id string, s *slot) {
	if s.idle != nil {
		s.idle.Stop()
	}
	s.lesson = nil // a stopped timer may keep the slot alive for a while
	delete(b.slots, id)
}

var errNotFound = wire.Errorf(wire.LessonNotFound, "there is no lesson with this id")

// Unavailable turns an error of a store into what a learner is told. The cause
// is for the operator, who has it from the store's Check.
func Unavailable(err error) error {
	if err == nil || wire.AsRefusal(err) != nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return status.FromContextError(err).Err()
	}
	return wire.Errorf(wire.StorageUnavailable, "the teacher cannot reach or write its storage: send the same request again")
}

// internal logs a fault of the teacher, and returns what a learner is told of it.
func (b *Book) internal(doing string, err error) error {
	b.options.Log.Error("cannot "+doing, "cause", err)
	return wire.Errorf(wire.Internal, "the teacher cannot %s; its log says why", doing)
}

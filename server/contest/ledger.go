package contest

import (
	"bytes"
	"context"
	"encoding/json"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
)

const (
	ledgerLog = "contest"
	// rounds bounds how often a change starts again because another replica wrote first.
	rounds = 32
)

var errContended = wire.Errorf(wire.Overloaded, "other calls keep coming first: send the same request again")

// A ledger keeps a [state] in step with the contest's log.
type ledger struct {
	store   store.Store
	options Options
	state   atomic.Pointer[state]

	reading, writing *semaphore.Weighted
	// reads counts the reads of the log that have begun, and read is the count at
	// the last that succeeded. Callers that wait together share one.
	reads atomic.Int64
	read  int64
	// behind says that the log may be ahead of the state even in an unshared store.
	behind atomic.Bool
}

func newLedger(s store.Store, o Options) *ledger {
	l := &ledger{store: s, options: o, reading: semaphore.NewWeighted(1), writing: semaphore.NewWeighted(1)}
	l.state.Store(&state{holders: map[string]int{}})
	l.behind.Store(true)
	return l
}

// current returns a state with every change that was acknowledged, by any replica,
// before the call. A revoked ticket therefore fails at once everywhere.
func (l *ledger) current(ctx context.Context) (*state, error) {
	if l.store.Shared() || l.behind.Load() {
		return l.catchUp(ctx)
	}
	return l.state.Load(), nil
}

func (l *ledger) catchUp(ctx context.Context) (*state, error) {
	arrived := l.reads.Load()
	if err := l.reading.Acquire(ctx, 1); err != nil {
		return nil, lessons.Unavailable(err)
	}
	defer l.reading.Release(1)
	old := l.state.Load()
	if l.read > arrived {
		return old, nil
	}
	count, s := l.reads.Add(1), old
	err := store.Scan(ctx, l.store, ledgerLog, old.length, func(record []byte) error {
		if s == old {
			s = old.next()
		}
		e, err := decodeEvent(record, s.length)
		if err == nil {
			s.apply(e)
		}
		return err
	})
	if err != nil {
		return nil, lessons.Unavailable(err)
	}
	if s.course == nil && len(s.sources) > 0 {
		if s.course, err = course.Reopen(s.sources[len(s.sources)-1], l.options.Adversaries); err != nil {
			return nil, wire.Errorf(wire.Internal, "this program cannot run the stored contest: %v", err)
		}
		for _, cause := range s.course.Withdrawn {
			l.options.Log.Warn("a practice challenge of the stored contest is withdrawn until its target is mended", "cause", cause)
		}
	}
	l.state.Store(s)
	l.read = count
	return s, nil
}

func decodeEvent(record []byte, position int) (*event, error) {
	decoder, e := json.NewDecoder(bytes.NewReader(record)), new(event)
	decoder.DisallowUnknownFields() // a ruling that is not understood must not be passed over
	if err := decoder.Decode(e); err != nil {
		return nil, wire.Errorf(wire.Internal, "record %d of the contest is damaged, or was written by a later version", position)
	}
	return e, nil
}

// update commits the event that decide returns, if any, and returns the state after
// it. The event is appended to the very state that decide saw, or decide runs again:
// that is what keeps parallel requests, on any replicas, from gaining an attempt.
func (l *ledger) update(ctx context.Context, decide func(*state) (*event, error)) (*state, error) {
	if err := l.writing.Acquire(ctx, 1); err != nil {
		return nil, lessons.Unavailable(err)
	}
	defer l.writing.Release(1)
	ctx = context.WithoutCancel(ctx)
	for range rounds {
		s, err := l.current(ctx)
		if err != nil {
			return nil, err
		}
		l.behind.Store(false)
		now := l.options.Now()
		e, err := decide(s)
		if e == nil || err != nil {
			return s, err
		}
		e.Time = now
		record, err := json.Marshal(e)
		if err != nil {
			return nil, wire.Errorf(wire.BadRequest, "%v", err)
		}
		err = l.store.Commit(ctx, append(e.along, store.Append{Log: ledgerLog, At: s.length, Record: record})...)
		if err == nil {
			s, err = l.catchUp(ctx)
		}
		if err == nil {
			return s, nil
		}
		l.behind.Store(true)
		if !store.IsConflict(err) {
			return nil, lessons.Unavailable(err)
		}
	}
	return nil, errContended
}

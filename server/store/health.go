package store

import (
	"context"
	"crypto/rand"
	"sync/atomic"
)

// health remembers that a database has failed.
type health struct {
	unreported atomic.Pointer[error] // the last failure since the last Check
	ailing     atomic.Bool           // the last Check failed
	// reconnect, unless nil, drops the connections, which a failure has made suspect.
	reconnect func()
}

func (h *health) distrust() {
	if h.reconnect != nil {
		h.reconnect()
	}
}

// note returns err, and remembers it if it is a failure.
func (h *health) note(err error) error {
	if failure := err; failure != nil && !IsConflict(failure) {
		h.unreported.Store(&failure)
		h.distrust()
	}
	return err
}

// probeBytes is more than a usual commit writes, so that the last free bytes of
// a disk do not pass for room.
const probeBytes = 256 << 10

func (t *tables) Check(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	failure := t.health.unreported.Swap(nil)
	if failure != nil {
		err = *failure
	} else if t.health.ailing.Load() {
		filler := make([]byte, probeBytes)
		rand.Read(filler)
		err = t.exec(ctx, `UPDATE probe SET filler = $1`, filler)
	} else {
		err = t.reader.PingContext(ctx)
	}
	if err != nil {
		t.health.distrust()
	}
	t.health.ailing.Store(err != nil)
	return err
}

package lessons

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/teacher"
)

// Work admits one proof for a caller, or refuses it, which costs the learner nothing.
type Work func(caller context.Context) (Permit, error)

// A Permit lets one proof run.
type Permit struct {
	// Limit is how long it may work. Past that it is undecided, and charged.
	Limit time.Duration
	// Context, unless nil, can end it sooner, with the same result.
	Context context.Context
	// Done, unless nil, is called when it is over, with the time that it has worked.
	Done func(worked time.Duration)
}

// DefaultWorkLimit is how long a proof may take.
const DefaultWorkLimit = time.Minute

// Gate returns a [Work] that gives each proof the same time, whether or not its
// caller stays. A lesson has one proof at a time, and the gate admits several
// for each processor, so quick proofs pass slow ones. A proof that finds no room
// within a second is refused.
func Gate(limit time.Duration) Work {
	room := make(chan struct{}, 4*runtime.GOMAXPROCS(0))
	return func(context.Context) (Permit, error) {
		select {
		case room <- struct{}{}:
			return Permit{Limit: limit, Done: func(time.Duration) { <-room }}, nil
		case <-time.After(time.Second):
			return Permit{}, wire.Errorf(wire.Overloaded, "the teacher is busy with other proofs: send the same request again")
		}
	}
}

// prove lets the teacher take a step that needs a proof. The step is yet to be committed.
func (b *Book) prove(ctx context.Context, l *lesson, step func(context.Context) (teacher.Record, error)) (teacher.Record, error) {
	if l.setup.Rules.Tested { // its work is runs, which the operator bounds in other ways
		r, err := step(ctx)
		if err != nil {
			return r, b.refusal(err)
		}
		return r, nil
	}
	permit, err := b.options.Work(ctx)
	if err != nil {
		return teacher.Record{}, err
	}
	limit := b.traffic.pace(cmp.Or(permit.Context, context.Background()), permit.Limit)
	defer func() {
		worked := limit.stop()
		if permit.Done != nil {
			permit.Done(worked)
		}
	}()
	defer context.AfterFunc(b.running, limit.cancel)()

	r, err := step(limit)
	if err != nil {
		return r, b.refusal(err)
	}
	l.ahead = true
	if b.running.Err() != nil {
		return r, errClosing
	}
	return r, nil
}

var errClosing = wire.Errorf(wire.Overloaded, "the teacher is shutting down: send the same request again")

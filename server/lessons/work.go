package lessons

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/teacher"
)

// Work admits one proof for a caller. It returns the context that bounds the
// proof, and a function to call when the proof is over; or else a refusal, which
// costs the learner nothing. A proof whose context ends is undecided, and charged.
type Work func(caller context.Context) (limit context.Context, done func(), err error)

// DefaultWorkLimit is how long a proof may take.
const DefaultWorkLimit = time.Minute

// Gate returns a [Work] that gives each proof the same time, whether or not its
// caller stays. A lesson has one proof at a time, and the gate admits several
// for each processor, so quick proofs pass slow ones. A proof that finds no room
// within a second is refused.
func Gate(limit time.Duration) Work {
	room := make(chan struct{}, 4*runtime.GOMAXPROCS(0))
	return func(context.Context) (context.Context, func(), error) {
		select {
		case room <- struct{}{}:
		case <-time.After(time.Second):
			return nil, nil, wire.Errorf(wire.Overloaded, "the teacher is busy with other proofs: send the same request again")
		}
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		yield := borrowThreadIfSlow()
		return ctx, func() { yield(); cancel(); <-room }, nil
	}
}

// slowProof is long beside a usual proof, and short beside a person's patience.
const slowProof = 50 * time.Millisecond

var threads sync.Mutex // makes a change of GOMAXPROCS atomic

// borrowThreadIfSlow lets Go run one more thread while a slow proof holds one. Go's
// scheduler makes a quick call queue behind a computation, and the system's does not:
// on two cores, one proof otherwise slows all other lessons many times over.
func borrowThreadIfSlow() (yield func()) {
	add := func(n int) {
		threads.Lock()
		defer threads.Unlock()
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
	}
	borrowed := make(chan struct{})
	timer := time.AfterFunc(slowProof, func() { add(1); close(borrowed) })
	return func() {
		if !timer.Stop() {
			<-borrowed
			add(-1)
		}
	}
}

// prove lets the teacher take a step that needs a proof. The step is yet to be committed.
func (b *Book) prove(ctx context.Context, l *lesson, step func(context.Context) (teacher.Record, error)) (teacher.Record, error) {
	limit, done, err := b.options.Work(ctx)
	if err != nil {
		return teacher.Record{}, err
	}
	defer done()
	limit, interrupt := context.WithCancel(limit)
	defer interrupt()
	defer context.AfterFunc(b.running, interrupt)()

	r, err := step(limit)
	if err != nil {
		return r, b.refusal(err)
	}
	l.ahead = true
	if b.running.Err() != nil {
		return r, wire.Errorf(wire.Overloaded, "the teacher is shutting down: send the same request again")
	}
	return r, nil
}

package driver

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"
)

// ErrDiverged means that a learner asked something else when given the same
// replies again. Learners must be deterministic.
var ErrDiverged = errors.New("the learner is not deterministic: a replay asked a different query")

// An exchange is one query and its reply, linked to those before it. Exchanges
// never change, so forks share their common past.
type exchange struct {
	before *exchange
	query  uint64 // a fingerprint, so that old hypotheses can be freed
	reply  reply
}

func (e *exchange) then(q Query, rep reply) *exchange {
	return &exchange{e, q.fingerprint(), rep.clone()}
}

func (rep reply) clone() reply {
	rep.answers = slices.Clone(rep.answers)
	return rep
}

var fingerprintSeed = maphash.MakeSeed()

func (q Query) fingerprint() uint64 {
	if q.Hypothesis != nil {
		return maphash.Comparable(fingerprintSeed, q.Hypothesis.Shape().Digest)
	}
	var sum uint64
	for _, p := range q.Points {
		sum = sum*0x9e3779b97f4a7c15 + maphash.String(fingerprintSeed, string(p))
	}
	return sum
}

// A Checkpoint is a moment in a run, from which copies can be started later.
// It holds no goroutine, so a search can keep millions.
type Checkpoint struct {
	origin  *origin
	record  *exchange
	pending uint64
}

// Checkpoint returns the present moment of a run that is [Options.Forkable] and
// not done.
func (r *Run) Checkpoint() Checkpoint {
	if !r.options.Forkable || r.done {
		panic("driver: only a forkable run that waits on a query has a checkpoint")
	}
	return Checkpoint{r.origin, r.record, r.pending.fingerprint()}
}

// Resume returns a new run that waits on the same query as the original did,
// with the same context, seed, options and count of steps. It starts the learner
// afresh and replays the recorded replies: that repeats its computation, but no
// oracle is asked. The caller must close the run.
func (c Checkpoint) Resume() (*Run, error) {
	var past []*exchange
	for e := c.record; e != nil; e = e.before {
		past = append(past, e)
	}
	r := start(c.origin)
	for _, e := range slices.Backward(past) {
		if err := r.expect(e.query); err != nil {
			return nil, err
		}
		r.reply = e.reply.clone()
		r.advance()
	}
	if err := r.expect(c.pending); err != nil {
		return nil, err
	}
	r.record = c.record
	return r, nil
}

// expect closes a replay that does not wait on the recorded query.
func (r *Run) expect(query uint64) error {
	if !r.done && r.pending.fingerprint() == query {
		return nil
	}
	defer r.Close()
	if errors.Is(r.err, context.Canceled) || errors.Is(r.err, context.DeadlineExceeded) {
		return r.err
	}
	return ErrDiverged
}

// Fork returns an independent copy of r. It is [Run.Checkpoint], resumed at once.
func (r *Run) Fork() (*Run, error) { return r.Checkpoint().Resume() }

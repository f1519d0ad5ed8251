// Package driver turns a learner, which is a straight-line function, into a
// state machine that a wrapper can suspend, feed, budget, fork and discard.
//
//	run := driver.Start(ctx, base.Learn, rules, seed, driver.Options{})
//	defer run.Close()
//	for !run.Done() {
//		if q := run.Pending(); q.Hypothesis == nil {
//			run.Answer(answersTo(q.Points)...)
//		} else {
//			run.Refute(counterexampleTo(q.Hypothesis)) // or run.Accept()
//		}
//	}
//	return run.Result()
//
// A learner is suspended by withholding its answer. It cannot be interrupted
// between queries, so its own loops must end whatever it is told.
package driver

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

var (
	// ErrSteps is the result of a run whose next query would pass [Options.Steps].
	// It is a [learners.ErrStuck]: honest answers would have led to the end by now.
	ErrSteps = fmt.Errorf("the learner ran past its bound on queries: %w", learners.ErrStuck)
	// ErrClosed is the result of a run that was closed before its end.
	ErrClosed = errors.New("the learner was discarded")
)

// Options say how a learner is run.
type Options struct {
	// Steps, unless 0, bounds the learner's steps. A step is one point or one
	// hypothesis that it asks about, new or not.
	Steps int
	// Misled says that the learner may be fed lies or guesses. Its panic then
	// ends the run with [learners.ErrStuck]. Otherwise the panic surfaces in the
	// call that resumed it.
	Misled bool
	// Forkable keeps the record of replies that [Run.Fork] needs.
	Forkable bool
}

// A Query is what a learner waits on: a batch of Points, which is never empty,
// or else a Hypothesis. Points is the learner's own slice: read it only until
// the reply, and never change it.
type Query struct {
	Points     []concepts.Point
	Hypothesis concepts.Concept
}

// A reply is what a suspended call of the oracle returns.
type reply struct {
	answers        []concepts.Answer
	counterexample concepts.Point
	equal          bool
	err            error
}

// A Run is one copy of a learner, waiting on a query or done. It holds a
// goroutine until it is done or closed. One goroutine at a time may use it.
// A reply of the wrong kind or length, or to a run that is done, panics.
type Run struct {
	*origin
	resume func() (Query, bool)
	stop   func()

	pending Query
	reply   reply
	steps   concepts.Cost
	record  *exchange

	done   bool
	result concepts.Concept
	err    error
}

// An origin is what a run shares with its forks. It never changes.
type origin struct {
	learn   func(learners.Oracle) (concepts.Concept, error)
	options Options
}

// Start runs a learner up to its first query. The caller must close the run.
func Start(ctx context.Context, learn learners.Func, rules concepts.Rules, seed uint64, options Options) *Run {
	bound := func(o learners.Oracle) (concepts.Concept, error) { return learn(ctx, o, rules, seed) }
	return start(&origin{bound, options})
}

func start(from *origin) *Run {
	r := &Run{origin: from}
	r.resume, r.stop = iter.Pull(r.body)
	r.advance()
	return r
}

// body is the learner's side of the coroutine.
func (r *Run) body(yield func(Query) bool) {
	defer func() {
		switch p := recover(); {
		case p == nil || p == unwind{}:
		case r.options.Misled:
			r.err = fmt.Errorf("%w: the learner panicked: %v", learners.ErrStuck, p)
		default:
			panic(p)
		}
	}()
	r.result, r.err = r.learn(&suspender{run: r, yield: yield})
}

// advance resumes the learner until its next query or its end.
func (r *Run) advance() {
	q, waiting := r.resume()
	r.pending, r.done = q, !waiting
	switch {
	case r.done:
		return
	case q.Hypothesis != nil:
		r.steps.Equivalence++
	default:
		r.steps.Membership += len(q.Points)
	}
	if r.options.Steps > 0 && r.steps.Total(1) > r.options.Steps {
		r.end(ErrSteps)
	}
}

// Done reports whether the learner has ended or been closed.
func (r *Run) Done() bool { return r.done }

// Pending returns the query on which the learner waits, or the zero Query if it
// is done.
func (r *Run) Pending() Query { return r.pending }

// Steps counts the points and hypotheses that the learner has asked about,
// with repeats and with the pending query.
func (r *Run) Steps() concepts.Cost { return r.steps }

// Result returns the outcome of a run that is done.
func (r *Run) Result() (concepts.Concept, error) { return r.result, r.err }

// Answer replies to the pending points, in order, and runs the learner to its
// next query. The learner gets the slice and may change it.
func (r *Run) Answer(answers ...concepts.Answer) {
	r.send(len(answers) > 0 && len(answers) == len(r.pending.Points), reply{answers: answers})
}

// Refute replies to the pending hypothesis with a counterexample.
func (r *Run) Refute(counterexample concepts.Point) {
	r.send(r.pending.Hypothesis != nil, reply{counterexample: counterexample})
}

// Accept replies yes to the pending hypothesis.
func (r *Run) Accept() { r.send(r.pending.Hypothesis != nil, reply{equal: true}) }

// Forward puts the pending query to o and gives the learner its reply. An error
// of o goes to the learner too, and so comes back in [Run.Result].
func (r *Run) Forward(ctx context.Context, o learners.Oracle) {
	var rep reply
	if h := r.pending.Hypothesis; h != nil {
		rep.counterexample, rep.equal, rep.err = o.Guess(ctx, h)
	} else if !r.done {
		rep.answers, rep.err = o.Ask(ctx, r.pending.Points...)
	}
	r.send(!r.done, rep)
}

func (r *Run) send(fits bool, rep reply) {
	if !fits {
		panic("driver: the reply does not fit the pending query")
	}
	if r.options.Forkable {
		r.record = r.record.then(r.pending, rep)
	}
	r.reply = rep
	r.advance()
}

// Close discards the learner, whose pending query fails, and frees its
// goroutine. It does nothing to a run that is done.
func (r *Run) Close() {
	if !r.done {
		r.end(ErrClosed)
	}
}

func (r *Run) end(err error) {
	r.stop()
	r.pending, r.done, r.result, r.err = Query{}, true, nil, err
}

// A suspender is the oracle that a driven learner sees.
type suspender struct {
	run    *Run
	yield  func(Query) bool
	closed bool
}

// unwind is the panic that ends a learner which asks again after ErrClosed.
type unwind struct{}

func (s *suspender) wait(q Query) reply {
	if s.closed {
		panic(unwind{})
	}
	s.closed = !s.yield(q)
	if s.closed {
		return reply{err: ErrClosed}
	}
	return s.run.reply
}

func (s *suspender) Ask(_ context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if len(points) == 0 {
		return nil, nil
	}
	rep := s.wait(Query{Points: points})
	return rep.answers, rep.err
}

func (s *suspender) Guess(_ context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if h == nil {
		panic("driver: the learner guessed a nil hypothesis")
	}
	rep := s.wait(Query{Hypothesis: h})
	return rep.counterexample, rep.equal, rep.err
}

package adapter

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/teacher"
)

// stalled is how long a run may take before the status suspects the adapter.
const stalled = 10 * time.Second

// progress counts this process's work, for a person who is waiting.
type progress struct {
	resets, symbols atomic.Int64
	states          atomic.Int64 // of the latest hypothesis
	// waiting is when the latest line was sent, in Unix milliseconds, or 0 once it has its reply.
	waiting atomic.Int64
}

func (p *progress) count(r teacher.Run) {
	p.resets.Add(1)
	p.symbols.Add(int64(len(r.Outputs)))
}

// Status says in one line how the work stands.
func (p *progress) Status() string {
	if since := p.waiting.Load(); since > 0 && time.Since(time.UnixMilli(since)) > stalled {
		return fmt.Sprintf("no reply for %v: is the output flushed? --timeout ends the wait", time.Since(time.UnixMilli(since)).Round(time.Second))
	}
	return fmt.Sprintf("%s, %s; %s so far",
		show.Count(int(p.resets.Load()), "reset"), show.Count(int(p.symbols.Load()), "symbol"), show.Count(int(p.states.Load()), "state"))
}

// Watch is a decorator of a learner's oracle, from which the status knows the hypothesis.
func (p *progress) Watch(_ *client.Lesson, o learners.Oracle) learners.Oracle { return watcher{o, p} }

type watcher struct {
	learners.Oracle
	progress *progress
}

func (w watcher) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if m, ok := h.(*concepts.Machine); ok {
		w.progress.states.Store(int64(m.Len()))
	}
	return w.Oracle.Guess(ctx, h)
}

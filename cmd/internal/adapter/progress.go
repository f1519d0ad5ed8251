package adapter

import (
	"context"
	"fmt"
	"sync"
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
	// outputs has each that has been seen as a key. Ever more of them show a counter or a clock.
	outputs  sync.Map
	distinct atomic.Int64
	// waiting is when the latest line was sent, in Unix milliseconds, or 0 once it has its reply.
	waiting atomic.Int64
}

func (p *progress) count(r teacher.Run) {
	p.resets.Add(1)
	p.symbols.Add(int64(len(r.Outputs)))
	for _, output := range r.Outputs {
		if _, seen := p.outputs.LoadOrStore(output, nil); !seen {
			p.distinct.Add(1)
		}
	}
}

// Status says in one line how the work stands.
func (p *progress) Status() string {
	if since := p.waiting.Load(); since > 0 && time.Since(time.UnixMilli(since)) > stalled {
		return fmt.Sprintf("no reply for %v: is the output flushed? --timeout ends the wait", time.Since(time.UnixMilli(since)).Round(time.Second))
	}
	count := func(n *atomic.Int64, noun string) string { return show.Count(int(n.Load()), noun) }
	return fmt.Sprintf("%s, %s; %s and %s so far", count(&p.resets, "reset"), count(&p.symbols, "symbol"), count(&p.states, "state"), count(&p.distinct, "output"))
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

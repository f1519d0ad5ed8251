package adapter

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

// stalled is how long a run may take before the status suspects the adapter.
const stalled = 10 * time.Second

// progress counts this process's work, for a person who is waiting.
type progress struct {
	// waiting is when the latest line was sent, in Unix milliseconds, or 0 once it has its reply.
	waiting atomic.Int64

	mu              sync.Mutex
	resets, symbols int
	states          int // of the latest hypothesis
	// outputs has each that has been seen. Ever more of them show a counter or a clock.
	outputs map[concepts.Answer]bool
}

// count takes in a run, and reports whether its last output is new.
func (p *progress) count(r teacher.Run) (novel bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.outputs == nil {
		p.outputs = map[concepts.Answer]bool{}
	}
	for _, output := range r.Outputs {
		novel = !p.outputs[output]
		p.outputs[output] = true
	}
	p.resets, p.symbols = p.resets+1, p.symbols+len(r.Outputs)
	return novel
}

// Status says in one line how the work stands.
func (p *progress) Status() string {
	if since := p.waiting.Load(); since > 0 && time.Since(time.UnixMilli(since)) > stalled {
		return fmt.Sprintf("no reply for %v: is the output flushed? --timeout ends the wait", time.Since(time.UnixMilli(since)).Round(time.Second))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return fmt.Sprintf("%s, %s; %s and %s so far",
		show.Count(p.resets, "reset"), show.Count(p.symbols, "symbol"), show.Count(p.states, "state"), show.Count(len(p.outputs), "output"))
}

// Proposed tells the status of the learner's latest hypothesis.
func (p *progress) Proposed(h concepts.Concept) error {
	if m, ok := h.(*concepts.Machine); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.states = m.Len()
	}
	return nil
}

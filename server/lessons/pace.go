package lessons

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Go's scheduler knows no priorities, so on two cores one long proof leaves all other
// calls to queue for a single thread, and makes them many times slower. A slow proof
// therefore gives way: while other calls are coming in, and processors are scarce, it
// rests three times as long as it works. Three calls in four then do not meet it.
const (
	// slowProof is long beside a usual proof, and short beside a person's patience.
	slowProof = 50 * time.Millisecond
	// stint is how long a slow proof works between rests: about two quick calls' time.
	stint = 2 * time.Millisecond
	// restRatio is the rest for each unit of work.
	restRatio = 3
	// longestRest bounds the rest after a stint that overran, and so the delay of a shutdown.
	longestRest = 50 * time.Millisecond
	// reserved is the number of processors that quick calls need: one is often in a sync.
	reserved = 2
)

// traffic is what a proof needs to know of the other work of its book.
type traffic struct {
	calls atomic.Int64 // ever begun
	slow  atomic.Int64 // proofs in progress that have passed slowProof
}

// A pace is the context of one proof. It ends when the proof has worked for its
// limit; rests do not count, so that no load on the teacher makes a proof undecided
// by way of them. The proof rests inside Err, which every search keeps calling.
type pace struct {
	context.Context
	cancel  context.CancelFunc
	traffic *traffic
	// due is set by alarm at the end of a stint, and spares Err a look at the clock.
	due atomic.Bool

	mu             sync.Mutex
	alarm, limit   *time.Timer
	allowed        time.Duration
	rested         time.Duration
	began, resumed time.Time
	calls          int64 // traffic.calls when the last stint ended
	slow           bool
}

func (t *traffic) pace(parent context.Context, limit time.Duration) *pace {
	p := &pace{traffic: t, allowed: limit, began: time.Now(), resumed: time.Now(), calls: t.calls.Load()}
	p.Context, p.cancel = context.WithCancel(parent)
	p.limit = time.AfterFunc(limit, p.cancel)
	p.alarm = time.AfterFunc(slowProof, func() { p.due.Store(true) })
	if limit <= 0 {
		p.cancel()
	}
	return p
}

// Err implements [context.Context].
func (p *pace) Err() error {
	if p.due.Load() && p.due.Swap(false) {
		p.endStint()
	}
	return p.Context.Err()
}

func (p *pace) endStint() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.Context.Err() != nil {
		return
	}
	if !p.slow {
		p.slow = true
		p.traffic.slow.Add(1)
	}
	calls := p.traffic.calls.Load()
	scarce := int(p.traffic.slow.Load())+reserved > runtime.GOMAXPROCS(0)
	if scarce && calls > p.calls {
		p.limit.Stop()
		stopped := time.Now()
		time.Sleep(min(restRatio*stopped.Sub(p.resumed), longestRest))
		p.rested += time.Since(stopped)
		p.limit.Reset(p.allowed - p.worked())
	}
	p.calls, p.resumed = calls, time.Now()
	p.alarm.Reset(stint)
}

func (p *pace) worked() time.Duration { return time.Since(p.began) - p.rested }

// stop ends the context, and returns how long the proof has worked.
func (p *pace) stop() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancel()
	p.alarm.Stop()
	p.limit.Stop()
	if p.slow {
		p.traffic.slow.Add(-1)
	}
	return p.worked()
}

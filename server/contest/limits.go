package contest

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
)

const (
	// maxWait is the longest that a call is held back. One that would have to wait
	// longer is refused, free, to be sent again.
	maxWait = 2 * time.Second
	// bytesPerCall is the traffic that counts as one more call.
	bytesPerCall = 1 << 10
	// callsPerOpening is what opening a practice lesson counts as.
	callsPerOpening = 50
	// callsAtOnce bounds a team's calls in progress, and so the memory that they hold.
	callsAtOnce = 64
)

// A teamUsage is what one process keeps of a team's use of it. Graded play has an allowance of its
// own, so that runaway practice cannot starve it.
type teamUsage struct {
	practice, graded *allowance
	practiceLog      *practiceLog
	replaying        *semaphore.Weighted
}

func (c *Contest) usageOf(team int) *teamUsage {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.usage[team] == nil {
		proving := semaphore.NewWeighted(1)
		c.usage[team] = &teamUsage{newAllowance(proving), newAllowance(proving), newPracticeLog(team), semaphore.NewWeighted(1)}
	}
	return c.usage[team]
}

type allowance struct {
	calls, work bucket
	calling     *semaphore.Weighted
	// A proof holds the head of its allowance's queue, and then proving, which is the team's.
	queue, proving *semaphore.Weighted
}

func newAllowance(proving *semaphore.Weighted) *allowance {
	return &allowance{calling: semaphore.NewWeighted(callsAtOnce), queue: semaphore.NewWeighted(1), proving: proving}
}

// A bucket is a token bucket that can go into debt, for what is known to be costly
// only once it has been done. It holds the time at which all will be paid off.
type bucket struct {
	mu   sync.Mutex
	paid time.Time
}

// charge adds what takes d to pay off.
func (m *bucket) charge(d time.Duration) { m.take(d, 0, math.MaxInt64) }

// take charges d and returns how long to wait until the debt is within the credit.
// If that is longer than the limit, it charges nothing.
func (m *bucket) take(d, credit, limit time.Duration) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	debt := max(0, m.paid.Sub(now))
	if debt-credit <= limit {
		m.paid = now.Add(debt + d)
	}
	return debt - credit
}

// await charges d and waits its turn, or reports false if that would take too long.
// It waits then too, so that a client which retries at once is slowed all the same.
func (m *bucket) await(ctx context.Context, d, credit time.Duration) bool {
	wait := m.take(d, credit, maxWait)
	if wait <= 0 {
		return true
	}
	select {
	case <-time.After(min(wait, maxWait)):
		return wait <= maxWait
	case <-ctx.Done():
		return false
	}
}

// calls returns the time that it takes to earn n calls.
func (who *caller) calls(n int) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(who.course.Limits.CallsPerSecond)
}

// pace is a [daemon.Limiter]. A team has a second's calls in hand.
func (who *caller) pace(ctx context.Context) error {
	if !who.allowance.calls.await(ctx, who.calls(1), time.Second) {
		return wire.Errorf(wire.Overloaded, "your team is calling too quickly: wait, and send the same request again")
	}
	return nil
}

// limit keeps a team's calls within its allowance.
func (c *Contest) limit(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	who := callerOf(ctx)
	if who.own == nil {
		return handler(ctx, req)
	}
	usage := c.usageOf(who.own.number)
	who.allowance = usage.practice
	if forPoints(req) {
		who.allowance = usage.graded
	}
	if !who.allowance.calling.TryAcquire(1) {
		return nil, wire.Errorf(wire.Overloaded, "your team has %d calls in progress: wait, and send the same request again", callsAtOnce)
	}
	defer who.allowance.calling.Release(1)

	return daemon.Limiter(who.pace).Intercept(ctx, req, info, func(ctx context.Context, req any) (any, error) {
		reply, err := handler(ctx, req)
		traffic := proto.Size(req.(proto.Message))
		if err == nil {
			traffic += proto.Size(reply.(proto.Message))
		}
		who.allowance.calls.charge(who.calls(traffic / bytesPerCall))
		return reply, err
	})
}

// forPoints reports whether a request is part of graded play.
func forPoints(req any) bool {
	switch req := req.(type) {
	case *pb.StartAttemptRequest, *pb.GetTeamRequest:
		return true
	case interface{ GetLessonId() string }:
		_, graded := parseLessonID(req.GetLessonId())
		return graded
	}
	return false
}

var errOverworked = wire.Errorf(wire.Overloaded, "your team's EQs have used their share of the teacher's time: wait, and send the same request again")

// meteredWork gives a team one proof at a time, and each of its allowances, in the
// long run, its share of a processor. An allowance has the time for one proof of the
// greatest length in hand.
func meteredWork() lessons.Work {
	gate := lessons.Gate(time.Hour) // the contest's own limit is shorter
	return func(ctx context.Context) (lessons.Permit, error) {
		who := callerOf(ctx)
		a, limits := who.allowance, who.course.Limits
		longest := time.Duration(limits.EQSeconds * float64(time.Second))
		payoff := func(work time.Duration) time.Duration { return time.Duration(float64(work) / limits.EQShare) }

		if !acquire(ctx, a.queue) {
			return lessons.Permit{}, errOverworked
		}
		// An allowance in debt waits before it takes the team's turn from the other.
		if !a.work.await(ctx, 0, payoff(longest)) || !acquire(ctx, a.proving) {
			a.queue.Release(1)
			return lessons.Permit{}, errOverworked
		}
		release := func() { a.proving.Release(1); a.queue.Release(1) }
		room, err := gate(ctx)
		if err != nil {
			release()
			return lessons.Permit{}, err
		}
		return lessons.Permit{Limit: longest, Done: func(worked time.Duration) {
			room.Done(worked)
			a.work.charge(payoff(worked))
			release()
		}}, nil
	}
}

func acquire(ctx context.Context, s *semaphore.Weighted) bool {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	return s.Acquire(ctx, 1) == nil
}

package contest

import (
	"context"
	"sync"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/ratelimit"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
)

const (
	// patience is the longest that a call is held back. One that would have to wait
	// longer is refused, free, to be sent again.
	patience = 2 * time.Second
	// bytesPerCall is the traffic that counts as one more call.
	bytesPerCall = 1 << 10
	// callsPerOpening is what opening a practice lesson counts as.
	callsPerOpening = 50
	// callsAtOnce bounds a team's calls in progress, and so the memory that they hold.
	callsAtOnce = 64
)

// A desk is what one process keeps for a team. Graded play has an allowance of its
// own, so that runaway practice cannot starve it.
type desk struct {
	practice, graded *allowance
	shelf            *shelf
	replaying        *semaphore.Weighted
}

func (c *Contest) desk(team int) *desk {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.desks[team] == nil {
		proving := semaphore.NewWeighted(1)
		c.desks[team] = &desk{newAllowance(proving), newAllowance(proving), newShelf(team), semaphore.NewWeighted(1)}
	}
	return c.desks[team]
}

type allowance struct {
	calls, work meter
	calling     *semaphore.Weighted
	// A proof holds the head of its allowance's queue, and then proving, which is the team's.
	queue, proving *semaphore.Weighted
}

func newAllowance(proving *semaphore.Weighted) *allowance {
	return &allowance{calling: semaphore.NewWeighted(callsAtOnce), queue: semaphore.NewWeighted(1), proving: proving}
}

// A meter is a token bucket that can go into debt, for what is known to be costly
// only once it has been done. It holds the time at which all will be paid off.
type meter struct {
	mu   sync.Mutex
	paid time.Time
}

// charge adds what takes d to pay off.
func (m *meter) charge(d time.Duration) { m.take(d, 0, -1) }

// take charges d and returns how long to wait until the debt is within the credit.
// If that is longer than a limit which is not negative, it charges nothing.
func (m *meter) take(d, credit, limit time.Duration) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	debt := max(0, m.paid.Sub(now))
	if limit < 0 || debt-credit <= limit {
		m.paid = now.Add(debt + d)
	}
	return debt - credit
}

// await charges d and waits its turn, or reports false if that would take too long.
// It waits then too, so that a client which retries at once is slowed all the same.
func (m *meter) await(ctx context.Context, d, credit time.Duration) bool {
	wait := m.take(d, credit, patience)
	if wait <= 0 {
		return true
	}
	select {
	case <-time.After(min(wait, patience)):
		return wait <= patience
	case <-ctx.Done():
		return false
	}
}

// calls returns the time that it takes to earn n calls.
func (who *caller) calls(n int) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(who.course.Limits.CallsPerSecond)
}

// pace is the [ratelimit.Limiter]. A team has a second's calls in hand.
type pace struct{}

var errTooQuick = wire.Errorf(wire.Overloaded, "your team is calling too quickly: wait, and send the same request again")

func (pace) Limit(ctx context.Context) error {
	if who := callerOf(ctx); who.allowance != nil && !who.allowance.calls.await(ctx, who.calls(1), time.Second) {
		return errTooQuick
	}
	return nil
}

// limit keeps a team's calls within its allowance.
func (c *Contest) limit(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	who := callerOf(ctx)
	if who.own == nil {
		return handler(ctx, req)
	}
	d := c.desk(who.own.number)
	if who.allowance = d.practice; forPoints(req) {
		who.allowance = d.graded
	}
	if !who.allowance.calling.TryAcquire(1) {
		return nil, wire.Errorf(wire.Overloaded, "your team has %d calls in progress: wait, and send the same request again", callsAtOnce)
	}
	defer who.allowance.calling.Release(1)

	admitted := false
	reply, err := ratelimit.UnaryServerInterceptor(pace{})(ctx, req, info, func(ctx context.Context, req any) (any, error) {
		admitted = true
		return handler(ctx, req)
	})
	if !admitted {
		return nil, errTooQuick // the middleware's own code would tell clients not to retry
	}
	traffic := proto.Size(req.(proto.Message))
	if err == nil {
		traffic += proto.Size(reply.(proto.Message))
	}
	who.allowance.calls.charge(who.calls(traffic / bytesPerCall))
	return reply, err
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
	return func(ctx context.Context) (_ lessons.Permit, err error) {
		who := callerOf(ctx)
		a, limits := who.allowance, who.course.Limits
		longest := time.Duration(limits.EQSeconds * float64(time.Second))
		payoff := func(work time.Duration) time.Duration { return time.Duration(float64(work) / limits.EQShare) }

		var held []*semaphore.Weighted
		release := func() {
			for _, s := range held {
				s.Release(1)
			}
		}
		defer func() {
			if err != nil {
				release()
			}
		}()
		acquire := func(s *semaphore.Weighted) bool {
			queue, leave := context.WithTimeout(ctx, patience)
			defer leave()
			if s.Acquire(queue, 1) != nil {
				return false
			}
			held = append(held, s)
			return true
		}
		// An allowance in debt waits before it takes the team's turn from the other.
		if !acquire(a.queue) || !a.work.await(ctx, 0, payoff(longest)) || !acquire(a.proving) {
			return lessons.Permit{}, errOverworked
		}
		room, err := gate(ctx)
		if err != nil {
			return lessons.Permit{}, err
		}
		return lessons.Permit{Limit: longest, Done: func(worked time.Duration) {
			room.Done(worked)
			a.work.charge(payoff(worked))
			release()
		}}, nil
	}
}

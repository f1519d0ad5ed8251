package daemon

import (
	"context"
	"errors"
	"maps"
	"net"
	"sync"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/ratelimit"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"

	"github.com/fallible/fallible/proto/wire"
)

// RateLimit gives each caller, as key names it, a bucket of calls. A call that
// finds its bucket empty is refused as OVERLOADED, which clients retry.
func RateLimit(perSecond float64, burst int, key func(context.Context) string) grpc.UnaryServerInterceptor {
	limit := ratelimit.UnaryServerInterceptor(&buckets{rate: rate.Limit(perSecond), burst: burst, key: key, of: map[string]*rate.Limiter{}})
	return func(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		admitted := false
		reply, err := limit(ctx, req, info, func(ctx context.Context, req any) (any, error) {
			admitted = true
			return handler(ctx, req)
		})
		if !admitted {
			// The middleware's own code is RESOURCE_EXHAUSTED, which here means never to retry.
			return nil, wire.Errorf(wire.Overloaded, "more than %g calls a second: wait, or ask in batches", perSecond)
		}
		return reply, err
	}
}

// PeerHost is a key for [RateLimit]: the caller's address without its port.
func PeerHost(ctx context.Context) string {
	p, ok := peer.FromContext(ctx)
	if !ok {
		return ""
	}
	host, _, _ := net.SplitHostPort(p.Addr.String()) // callers with no host share a bucket
	return host
}

type buckets struct {
	rate  rate.Limit
	burst int
	key   func(context.Context) string

	mu    sync.Mutex
	of    map[string]*rate.Limiter
	swept time.Time
}

var errEmpty = errors.New("the bucket is empty")

// Limit implements [ratelimit.Limiter].
func (b *buckets) Limit(ctx context.Context) error {
	key := b.key(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if now.Sub(b.swept) > time.Minute {
		b.swept = now
		// A full bucket is as good as none.
		maps.DeleteFunc(b.of, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(b.burst) })
	}
	if b.of[key] == nil {
		b.of[key] = rate.NewLimiter(b.rate, b.burst)
	}
	if !b.of[key].AllowN(now, 1) {
		return errEmpty
	}
	return nil
}

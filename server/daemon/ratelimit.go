package daemon

import (
	"cmp"
	"context"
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

// A Limiter returns the refusal of a call that comes too soon, or nil.
type Limiter func(context.Context) error

// Limit implements [ratelimit.Limiter].
func (l Limiter) Limit(ctx context.Context) error { return l(ctx) }

// Intercept is a [grpc.UnaryServerInterceptor]. It passes the limiter's own refusal on,
// as the middleware's code is RESOURCE_EXHAUSTED, which here means never to retry.
func (l Limiter) Intercept(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	var refusal error
	reply, err := ratelimit.UnaryServerInterceptor(Limiter(func(ctx context.Context) error {
		refusal = l(ctx)
		return refusal
	}))(ctx, req, info, handler)
	return reply, cmp.Or(refusal, err)
}

// PerHost gives each calling host a token bucket that holds a second's calls. A call
// that finds it empty is refused as OVERLOADED, which clients retry.
func PerHost(perSecond int) Limiter {
	var mu sync.Mutex
	var swept time.Time
	buckets := map[string]*rate.Limiter{}
	return func(ctx context.Context) error {
		var host string // callers with none share a bucket
		if p, ok := peer.FromContext(ctx); ok {
			host, _, _ = net.SplitHostPort(p.Addr.String())
		}
		mu.Lock()
		defer mu.Unlock()
		now := time.Now()
		if now.Sub(swept) > time.Minute {
			swept = now
			// A full bucket is as good as none.
			maps.DeleteFunc(buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(perSecond) })
		}
		if buckets[host] == nil {
			buckets[host] = rate.NewLimiter(rate.Limit(perSecond), perSecond)
		}
		if !buckets[host].AllowN(now, 1) {
			return wire.Errorf(wire.Overloaded, "more than %d calls a second: wait, or ask in batches", perSecond)
		}
		return nil
	}
}

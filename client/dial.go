// Package client turns a lesson on a teacher into a [learners.Oracle].
//
//	conn, err := client.Dial("localhost:7400")
//	...
//	lesson, err := client.Open(ctx, conn, "")
//	...
//	h, err := monotone.Angluin.Learn(ctx, lesson, lesson.Rules(), 0)
//
// It retries without paying twice, cuts batches to size, and sends each
// hypothesis as its difference from the last. A refusal is a [*wire.Refusal].
package client

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/proto/wire"
)

const (
	// With pauses that double from firstPause to longestPause, attempts last
	// about five minutes: enough to restart a teacher, or the machine under it.
	attempts     = 300
	firstPause   = 10 * time.Millisecond
	longestPause = time.Second
	// A teacher that has never replied gets less, as the address may be wrong.
	firstAttempts = 8
)

// Dial returns a connection whose calls ride out a teacher that is busy or
// restarting. It is plain text unless the options say otherwise, as those of a
// ticket do. The caller closes it.
func Dial(address string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	var c contact
	return grpc.NewClient(address, append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(),              // HTTPS_PROXY is for the web: a campus proxy cannot reach a classroom's laptop
		grpc.WithDisableServiceConfig(), // it is looked up in DNS TXT records, a query that some networks drop
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 20 * time.Second}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 5 * firstPause, Multiplier: 2, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: 10 * time.Second,
		}),
		grpc.WithChainUnaryInterceptor(
			retry.UnaryClientInterceptor(retry.WithMax(attempts), retry.WithBackoff(pause), retry.WithRetriable(c.retriable)),
			c.note,
		),
	}, options...)...)
}

// OnRetry returns an option that calls f before each new try of a call, with the
// number of tries so far and the error of the last.
func OnRetry(f func(tries int, err error)) grpc.DialOption {
	return grpc.WithDefaultCallOptions(retry.WithOnRetryCallback(func(_ context.Context, tries uint, err error) { f(int(tries), err) }))
}

func pause(_ context.Context, tries uint) time.Duration {
	return min(firstPause<<min(tries, 16), longestPause)
}

// A contact knows whether a teacher has ever replied on a connection.
type contact struct {
	made     atomic.Bool
	failures atomic.Int32
}

func (c *contact) note(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	err := invoke(ctx, method, request, reply, conn, options...)
	if err == nil || wire.AsRefusal(err) != nil {
		c.made.Store(true)
	}
	return err
}

func (c *contact) retriable(err error) bool {
	return status.Code(err) == codes.Unavailable && (c.made.Load() || c.failures.Add(1) < firstAttempts)
}

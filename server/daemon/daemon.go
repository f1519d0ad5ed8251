// Package daemon puts a teacher behind gRPC: on a socket, with logging, limits,
// metrics, health and reflection, or embedded in the learner's own process.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
)

const (
	// maxCalls bounds the calls in progress on one connection. More must wait.
	maxCalls = 256
	// window is the flow-control window. A fixed one spares the ping with which
	// gRPC otherwise follows every small call to size its own.
	window = 1 << 20
	// DefaultGrace is how long calls in progress have to finish at shutdown.
	DefaultGrace = 5 * time.Second
	// handshakeLimit is how long a new connection may take to introduce itself.
	// gRPC cannot stop while one is doing so, so this is no longer than the grace.
	handshakeLimit = DefaultGrace
)

// Config describes a daemon.
type Config struct {
	Listener net.Listener
	// Book holds the lessons. The daemon is healthy while its store works.
	Book *lessons.Book
	// Register adds the services.
	Register func(grpc.ServiceRegistrar)
	// Credentials, unless nil, secure the connections.
	Credentials credentials.TransportCredentials
	// Unary and Stream guard every service but health. They run inside logging,
	// metrics and recovery.
	Unary  []grpc.UnaryServerInterceptor
	Stream []grpc.StreamServerInterceptor
	// Metrics, unless nil, is where Prometheus can scrape /metrics.
	Metrics net.Listener
	// Log defaults to [slog.Default], and Grace to [DefaultGrace].
	Log   *slog.Logger
	Grace time.Duration
}

// Serve runs a daemon until ctx ends, and then shuts it down gracefully. It
// closes the listeners and the book, but not the store.
func Serve(ctx context.Context, c Config) error {
	if c.Log == nil {
		c.Log = slog.Default()
	}
	if c.Grace == 0 {
		c.Grace = DefaultGrace
	}
	m := newMetrics(c.Book)
	server := grpc.NewServer(append(interceptors(c, m),
		grpc.Creds(c.Credentials),
		grpc.ConnectionTimeout(handshakeLimit),
		grpc.MaxRecvMsgSize(wire.MaxMessage),
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2(proto.Name)}),
		grpc.MaxConcurrentStreams(maxCalls),
		grpc.StaticStreamWindowSize(window),
		grpc.StaticConnWindowSize(window),
		grpc.NumStreamWorkers(uint32(runtime.GOMAXPROCS(0))),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 5 * time.Minute}),
		grpc.WaitForHandlers(true),
	)...)
	c.Register(sizeGuard{server})
	w := watch{health: health.NewServer(), store: c.Book.Store(), log: c.Log, up: m.storageUp}
	for name := range server.GetServiceInfo() {
		w.services = append(w.services, name)
	}
	w.report(nil)
	healthpb.RegisterHealthServer(server, w.health)
	reflection.Register(server)
	m.calls.InitializeMetrics(server)

	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return unless(grpc.ErrServerStopped, server.Serve(c.Listener)) })
	tasks.Go(func() error { w.run(ctx); return nil })
	scrapes := &http.Server{Handler: m.handler(), ReadHeaderTimeout: 10 * time.Second}
	if c.Metrics != nil {
		tasks.Go(func() error { return unless(http.ErrServerClosed, scrapes.Serve(c.Metrics)) })
	}

	<-ctx.Done()
	c.Log.Info("shutting down")
	w.health.Shutdown()
	force := time.AfterFunc(c.Grace, func() {
		c.Book.Close()
		server.Stop()
	})
	server.GracefulStop()
	force.Stop()
	c.Book.Close()
	return errors.Join(scrapes.Close(), tasks.Wait())
}

// unless returns err, unless it is the expected one.
func unless(expected, err error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}

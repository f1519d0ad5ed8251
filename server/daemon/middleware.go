package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/selector"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/fallible/fallible/proto/wire"
)

// interceptors returns the chains around every call, outermost first. The log
// gets a call's method, peer, code and duration: never its messages, for those
// carry the lesson's id.
func interceptors(c Config, m metrics) []grpc.ServerOption {
	logger := logging.LoggerFunc(func(ctx context.Context, level logging.Level, message string, fields ...any) {
		c.Log.Log(ctx, slog.Level(level), message, fields...)
	})
	logged := []logging.Option{logging.WithLogOnEvents(logging.FinishCall), logging.WithLevels(level)}
	recovered := recovery.WithRecoveryHandler(func(cause any) error {
		// The panic's value and its frames' arguments might quote a target or a seed.
		c.Log.Error("a call panicked", "type", fmt.Sprintf("%T", cause), "stack", stack())
		return wire.Errorf(wire.Internal, "the teacher has a fault; its log says where")
	})
	unary := []grpc.UnaryServerInterceptor{
		m.calls.UnaryServerInterceptor(), logging.UnaryServerInterceptor(logger, logged...), recovery.UnaryServerInterceptor(recovered),
	}
	stream := []grpc.StreamServerInterceptor{
		m.calls.StreamServerInterceptor(), logging.StreamServerInterceptor(logger, logged...), recovery.StreamServerInterceptor(recovered),
	}
	guarded := selector.MatchFunc(func(_ context.Context, call middleware.CallMeta) bool {
		return call.Service != healthpb.Health_ServiceDesc.ServiceName
	})
	for _, guard := range c.Unary {
		unary = append(unary, selector.UnaryServerInterceptor(guard, guarded))
	}
	for _, guard := range c.Stream {
		stream = append(stream, selector.StreamServerInterceptor(guard, guarded))
	}
	return []grpc.ServerOption{grpc.ChainUnaryInterceptor(unary...), grpc.ChainStreamInterceptor(stream...)}
}

// level keeps all but the teacher's own faults at the debug level, so that no
// learner can fill the log.
func level(code codes.Code) logging.Level {
	if code == codes.Internal || code == codes.Unknown {
		return logging.LevelError
	}
	return logging.LevelDebug
}

// stack returns the functions and lines that the goroutine is in.
func stack() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	var text strings.Builder
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		fmt.Fprintf(&text, "%s:%d ", f.Function, f.Line)
	}
	return text.String()
}

package daemon

import (
	"context"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/service"
	"github.com/fallible/fallible/server/store"
)

// embeddedWorkLimit is generous: a proof holds up nobody else, and its caller can interrupt it.
const embeddedWorkLimit = 10 * time.Minute

// Embedded returns a connection to a teacher in this process, with its lessons
// in memory. Calls go through the generated service, but through no socket, and
// run on the caller's goroutine. The seed is that of each recipe's first lesson.
// The recipes must have been compiled with the same adversaries.
//
// The caller must call stop, which frees the lessons. Twice is fine.
func Embedded(seed uint64, recipes ...*challenge.Recipe) (conn grpc.ClientConnInterface, stop func()) {
	conn, book := EmbeddedOn(store.NewMemory(), seed, recipes...)
	return conn, book.Close
}

// EmbeddedOn is [Embedded] with the lessons in a store. The caller must close the
// book, and then the store.
func EmbeddedOn(s store.Store, seed uint64, recipes ...*challenge.Recipe) (grpc.ClientConnInterface, *lessons.Book) {
	options := lessons.Options{
		Idle: math.MaxInt64, // a rebuilt lesson might give other counterexamples
		Work: func(caller context.Context) (lessons.Permit, error) {
			return lessons.Permit{Limit: embeddedWorkLimit, Context: caller}, nil
		},
	}
	for _, r := range recipes {
		options.Adversaries, options.Program = r.Adversaries, r.Program
	}
	book := lessons.New(s, options)
	e := embedded{}
	pb.RegisterTeacherServiceServer(e, service.New(book, service.Options{Recipes: recipes, Seed: &seed}))
	return e, book
}

// embedded is both ends of a connection. It maps a method's full name to its handler.
type embedded map[string]grpc.UnaryHandler

// RegisterService implements [grpc.ServiceRegistrar].
func (e embedded) RegisterService(service *grpc.ServiceDesc, server any) {
	for _, m := range service.Methods {
		e["/"+service.ServiceName+"/"+m.MethodName] = func(ctx context.Context, req any) (any, error) {
			// Handlers neither change nor keep a request, so it needs no copy: this
			// interceptor passes it on in place of the one that would be decoded.
			pass := func(ctx context.Context, _ any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
				return handler(ctx, req)
			}
			return m.Handler(server, ctx, func(any) error { return nil }, pass)
		}
	}
}

// Invoke implements [grpc.ClientConnInterface].
func (e embedded) Invoke(ctx context.Context, method string, req, reply any, _ ...grpc.CallOption) error {
	handler, ok := e[method]
	if !ok {
		return status.Errorf(codes.Unimplemented, "an embedded teacher has no method %s", method)
	}
	var result any
	var err error
	if ctx.Err() == nil {
		result, err = handler(ctx, req)
	}
	switch {
	case ctx.Err() != nil:
		return status.FromContextError(ctx.Err()).Err()
	case err != nil:
		return status.Convert(err).Err()
	}
	proto.Merge(reply.(proto.Message), result.(proto.Message))
	return nil
}

// NewStream implements [grpc.ClientConnInterface].
func (embedded) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, status.Error(codes.Unimplemented, "an embedded teacher has no streams")
}

package daemon

import (
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// Two bytes on the wire can be a message of a hundred in memory, so a request of
// 16 MiB could take most of a gigabyte to decode, only to be refused. The daemon
// therefore counts a request's elements first, and refuses one that is past the
// limits of any lesson.

// A request is a message to decode, and the refusal if it is not. That needs a
// field, because gRPC reports any error of a codec as INTERNAL.
type request struct {
	message proto.Message
	refusal error
}

// A sizeGuard registers services whose unary methods decode a [request].
type sizeGuard struct{ grpc.ServiceRegistrar }

func (s sizeGuard) RegisterService(service *grpc.ServiceDesc, server any) {
	guarded := *service
	guarded.Methods = slices.Clone(service.Methods)
	for i, m := range service.Methods {
		guarded.Methods[i].Handler = func(server any, ctx context.Context, decode func(any) error, chain grpc.UnaryServerInterceptor) (any, error) {
			return m.Handler(server, ctx, func(message any) error {
				r := request{message: message.(proto.Message)}
				if err := decode(&r); err != nil {
					return err
				}
				return r.refusal
			}, chain)
		}
	}
	s.ServiceRegistrar.RegisterService(&guarded, server)
}

// A codec is gRPC's own, but that it knows a [request].
type codec struct{ encoding.CodecV2 }

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	r, ok := v.(*request)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	buffer := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer buffer.Free()
	r.refusal = measure(buffer.ReadOnlyData(), r.message)
	if r.refusal == nil {
		if err := proto.Unmarshal(buffer.ReadOnlyData(), r.message); err != nil {
			r.refusal = wire.Errorf(wire.BadRequest, "the request is not a %s: %v", proto.MessageName(r.message), err)
		}
	}
	return nil
}

// measure refuses an encoded message that is too large for any lesson. The size
// of a hypothesis is just the number of its elements.
func measure(data []byte, m proto.Message) error {
	limits := concepts.DefaultLimits()
	limit, depth, what := limits.HypothesisSize, protowire.DefaultRecursionLimit, "the request's size is"
	if _, ok := m.(*pb.MembershipRequest); ok {
		limit, depth, what = limits.Batch, 0, "the batch's points are"
	}
	if len(data) > limit && elements(data, m.ProtoReflect().Descriptor(), depth, limit) > limit {
		return wire.Errorf(wire.LimitExceeded, "%s past the limit of %d", what, limit)
	}
	return nil
}

// elements counts the members of the repeated fields of an encoded message, and
// of the messages in it down to a depth. It stops past limit, or at malformed data.
func elements(data []byte, message protoreflect.MessageDescriptor, depth, limit int) (count int) {
	for len(data) > 0 && count <= limit {
		number, kind, tag := protowire.ConsumeTag(data)
		if tag < 0 {
			break
		}
		length := protowire.ConsumeFieldValue(number, kind, data[tag:])
		if length < 0 {
			break
		}
		field := message.Fields().ByNumber(number)
		var body []byte
		if kind == protowire.BytesType {
			body, _ = protowire.ConsumeBytes(data[tag:])
		}
		data = data[tag+length:]

		switch {
		case field == nil:
			continue
		case field.IsPacked() && kind == protowire.BytesType:
			for _, b := range body {
				count += int(^b >> 7) // the last byte of a varint
			}
		case field.Cardinality() == protoreflect.Repeated:
			count++
		}
		if field.Message() != nil && depth > 0 {
			count += elements(body, field.Message(), depth-1, limit-count)
		}
	}
	return count
}

package client

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/proto/wire"
)

// Explain words an error for people, without gRPC's wrapping.
func Explain(err error) string {
	if errors.Is(err, context.Canceled) || status.Code(err) == codes.Canceled {
		return "interrupted"
	}
	s, ok := err.(interface{ GRPCStatus() *status.Status })
	switch {
	case !ok:
		return err.Error()
	case wire.AsRefusal(err) != nil:
		return wire.AsRefusal(err).Message
	case s.GRPCStatus().Code() == codes.Unavailable:
		return "cannot reach the teacher: " + s.GRPCStatus().Message()
	}
	return s.GRPCStatus().Message()
}

package lessons

import (
	"context"
	"strings"

	"github.com/fallible/fallible/concepts"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// Ask answers a batch by the given kind of membership query.
func (b *Book) Ask(ctx context.Context, kind concepts.Membership, req *pb.MembershipRequest) (*pb.MembershipResponse, error) {
	return with(ctx, b, req.GetLessonId(), func(l *lesson) (*pb.MembershipResponse, error) {
		points, err := l.batch(kind, req.GetPoints())
		if err != nil {
			return nil, err
		}
		answers, r, err := l.teacher.Ask(ctx, points)
		if err != nil {
			return nil, b.refusal(err)
		}
		if r != nil {
			if err := b.commit(ctx, l, *r, new(logpb.Step)); err != nil {
				return nil, err
			}
		}
		reply := &pb.MembershipResponse{Cost: wire.EncodeCost(l.teacher.Cost())}
		reply.Answers, reply.Traces = wire.EncodeMembership(l.setup.Rules.Domain, answers, l.teacher.Traces(points))
		return reply, nil
	})
}

// batch returns the points of a membership call, if the lesson can take it.
func (l *lesson) batch(kind concepts.Membership, messages []*pb.Point) ([]concepts.Point, error) {
	rules := &l.setup.Rules
	if kind != rules.Membership {
		granted := strings.ToUpper(string(rules.Membership))
		if rules.Membership == concepts.NoMembership {
			granted = "only EQ"
		}
		return nil, wire.Errorf(wire.NotGranted, "the rules grant %s, not %s", granted, strings.ToUpper(string(kind)))
	}
	if len(messages) > rules.Limits.Batch {
		return nil, wire.Errorf(wire.LimitExceeded, "the batch has more than the limit of %d points", rules.Limits.Batch)
	}
	points, err := wire.DecodePoints(rules.Domain, messages)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, p := range points {
		size += packedSize(rules.Domain, p) + 3 // with its tag, length and answer
	}
	if err := l.room(size); err != nil && !l.teacher.Answered(points) {
		return nil, err
	}
	return points, nil
}

package bridge

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// Variable is set in a program's environment, so that a library which would
// otherwise dial a teacher knows to use standard input and output.
const Variable = "FALLIBLE_EXEC"

// call answers a line "@ METHOD REQUEST", which holds a message of the protocol.
// The reply is a message too, or "refused REASON: text". Unlike a refused request
// in text, that leaves the program running, as it would be over gRPC.
func (d *dialogue) call(ctx context.Context, text string) (string, error) {
	method, encoded, _ := strings.Cut(text, " ")
	request, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", fmt.Errorf("the message is not in base64: %w", err)
	}
	var reply proto.Message
	switch method {
	case "MQ", "IMQ", "LMQ", "MMQ":
		reply, err = serve(ctx, request, new(pb.MembershipRequest), d.membership)
	case "EQ":
		reply, err = serve(ctx, request, new(pb.EQRequest), d.equivalence)
	case "FinishLesson":
		reply, err = serve(ctx, request, new(pb.FinishLessonRequest), d.finish)
	default:
		return "", fmt.Errorf("there is no call %.20q", method)
	}
	if errors.Is(err, learners.ErrBudget) {
		d.shortfall, err = err, wire.Errorf(wire.BudgetExceeded, "%v", err)
	}
	if refusal := wire.AsRefusal(err); refusal != nil {
		return "refused " + strings.Join(strings.Fields(refusal.GRPCStatus().Message()), " "), nil
	}
	return encode(reply), err
}

func serve[R proto.Message](ctx context.Context, data []byte, request R, handle func(context.Context, R) (proto.Message, error)) (proto.Message, error) {
	if err := proto.Unmarshal(data, request); err != nil {
		return nil, err
	}
	return handle(ctx, request)
}

func encode(m proto.Message) string {
	data, _ := proto.Marshal(m) // it was built from what has crossed the wire before
	return base64.StdEncoding.EncodeToString(data)
}

func (d *dialogue) membership(ctx context.Context, request *pb.MembershipRequest) (proto.Message, error) {
	points, err := wire.DecodePoints(d.domain, request.GetPoints())
	if err != nil {
		return nil, err
	}
	if concepts.HasOutputs(d.domain) {
		traces, err := learners.Traces(ctx, d.oracle, points...)
		return &pb.MembershipResponse{Traces: wire.EncodeTraces(d.domain, traces), Cost: d.cost()}, err
	}
	answers, err := d.oracle.Ask(ctx, points...)
	return &pb.MembershipResponse{Answers: wire.EncodeAnswers(answers), Cost: d.cost()}, err
}

func (d *dialogue) equivalence(ctx context.Context, request *pb.EQRequest) (proto.Message, error) {
	h, err := wire.DecodeHypothesis(d.domain, d.limits, request.GetHypothesis())
	if err != nil {
		return nil, err
	}
	v, err := d.propose(ctx, h)
	if err != nil {
		return nil, err
	}
	reply := &pb.EQResponse{Cost: d.cost()}
	reply.Outcome, reply.Counterexample, reply.Trace = wire.EncodeVerdict(d.domain, v)
	return reply, nil
}

func (d *dialogue) finish(_ context.Context, request *pb.FinishLessonRequest) (_ proto.Message, err error) {
	if request.GetHypothesis() == nil {
		return nil, ErrGaveUp
	}
	d.conclusion, err = wire.DecodeHypothesis(d.domain, d.limits, request.GetHypothesis())
	return nil, err
}

// cost returns the teacher's count, if the oracle knows it.
func (d *dialogue) cost() *pb.Cost {
	if counted, ok := d.oracle.(interface{ Cost() concepts.Cost }); ok {
		return wire.EncodeCost(counted.Cost())
	}
	return nil
}

package client

import (
	"context"
	"fmt"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// Ask implements [learners.Oracle]. A batch too large for one call goes in
// several, of which the first may be charged and a later one refused.
//
// Of a machine with outputs, the lesson keeps every trace. So it sends only the
// words that are no prefix of another, or of an earlier word or counterexample.
func (l *Lesson) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if l.traces == nil {
		return l.ask(ctx, points)
	}
	if _, err := l.ask(ctx, l.traces.Missing(points)); err != nil {
		return nil, err
	}
	return l.traces.Answers(points), ctx.Err()
}

// ask gets the answers from the past or from the teacher, and keeps any traces.
func (l *Lesson) ask(ctx context.Context, points []concepts.Point) ([]concepts.Answer, error) {
	if answers, ok := l.past.answers(points, l.traces); ok {
		return answers, nil
	}
	answers := make([]concepts.Answer, 0, len(points))
	for len(answers) < len(points) {
		batch := l.firstBatch(points[len(answers):])
		reply, err := l.membership()(ctx, &pb.MembershipRequest{LessonId: l.ID(), Points: wire.EncodePoints(l.rules.Domain, batch)})
		if err != nil {
			return nil, l.failed(ctx, err)
		}
		more, traces, err := wire.DecodeMembership(l.rules.Domain, batch, reply)
		if err != nil {
			return nil, fmt.Errorf("the teacher's reply: %w", err)
		}
		for i, trace := range traces {
			l.traces.Add(batch[i], trace)
		}
		answers, l.cost = append(answers, more...), wire.DecodeCost(reply.GetCost())
	}
	return answers, nil
}

// firstBatch returns as many of the points as one call takes, and at least one.
func (l *Lesson) firstBatch(points []concepts.Point) []concepts.Point {
	limits, letters := l.rules.Limits, 0
	for i, p := range points {
		letters += len(p)
		bytes := 2*letters + 32*(i+1) // at least what the points take in a message
		if i > 0 && (i == limits.Batch || bytes > wire.MaxMessage || l.traces != nil && letters > limits.WordLength) {
			return points[:i]
		}
	}
	return points
}

func (l *Lesson) membership() func(context.Context, *pb.MembershipRequest, ...grpc.CallOption) (*pb.MembershipResponse, error) {
	switch l.rules.Membership {
	case concepts.IMQ:
		return l.teacher.IMQ
	case concepts.LMQ:
		return l.teacher.LMQ
	case concepts.MMQ:
		return l.teacher.MMQ
	}
	return l.teacher.MQ
}

// Guess implements [learners.Oracle]. The request's id is made of the query's
// ordinal and hypothesis, so the same learner run again repeats it for free.
//
// A machine's counterexample comes with its true outputs. From then on, they are what
// [Lesson.Ask] answers at its prefixes, whatever the teacher said before.
func (l *Lesson) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	id := fmt.Sprintf("%d-%v", l.guesses+1, h.Shape().Digest)
	v, ok := l.past.verdict(id)
	if !ok {
		var err error
		if v, err = l.propose(ctx, id, h); err != nil {
			return "", false, err
		}
	}
	l.guesses++
	if v.Trace != nil {
		l.traces.Overrule(v.Counterexample, v.Trace)
	}
	switch v.Outcome {
	case concepts.Equal, concepts.Passed:
		l.accepted = h
	case concepts.Undecided:
		return "", false, learners.ErrUndecided
	}
	return v.Counterexample, v.Outcome.Accepts(), nil
}

func (l *Lesson) propose(ctx context.Context, id string, h concepts.Concept) (concepts.Verdict, error) {
	reply, err := l.teacher.EQ(ctx, l.request(id, h))
	if wire.Reason(err) == wire.UnknownBase {
		l.last = nil
		reply, err = l.teacher.EQ(ctx, l.request(id, h))
	}
	if err != nil {
		return concepts.Verdict{}, l.failed(ctx, err)
	}
	l.last, l.lastID, l.cost = h, id, wire.DecodeCost(reply.GetCost())
	v, err := wire.DecodeVerdict(l.rules.Domain, reply)
	if err != nil {
		return v, fmt.Errorf("the teacher's reply: %w", err)
	}
	return v, nil
}

// request amends the last hypothesis, unless h has nothing in common with it.
func (l *Lesson) request(id string, h concepts.Concept) *pb.EQRequest {
	r := &pb.EQRequest{LessonId: l.ID(), RequestId: id}
	if edits := concepts.Diff(l.last, h); len(edits) == 1 && len(edits[0].Path) == 0 && edits[0].Replace != nil {
		r.Proposal = &pb.EQRequest_Hypothesis{Hypothesis: wire.EncodeHypothesis(h)}
	} else {
		r.Proposal = &pb.EQRequest_Amendment{Amendment: wire.EncodeAmendment(l.lastID, edits)}
	}
	return r
}

package lessons

import (
	"context"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/teacher"
)

// MaxRequestID is the most bytes in a request id.
const MaxRequestID = 128

// A reply is what an EQ got, kept for its repeats.
type reply struct {
	position int // of its step in the log
	digest   concepts.Digest
	verdict  concepts.Verdict
	// What had been charged before it, and with it.
	before, cost concepts.Cost
}

// firstProposed returns the earliest of the replies to a hypothesis.
func (l *lesson) firstProposed(digest concepts.Digest) (first reply) {
	for _, r := range l.replies {
		if r.digest == digest && (first.position == 0 || r.position < first.position) {
			first = r
		}
	}
	return first
}

// Guess answers an equivalence query, or repeats the answer that it got before.
func (b *Book) Guess(ctx context.Context, req *pb.EQRequest) (*pb.EQResponse, error) {
	id := req.GetRequestId()
	if id == "" || len(id) > MaxRequestID || !utf8.ValidString(id) {
		return nil, wire.Errorf(wire.BadRequest, "request_id has %d bytes, want 1 to %d of UTF-8", len(id), MaxRequestID)
	}
	if req.GetProposal() == nil {
		return nil, wire.Errorf(wire.BadHypothesis, "the request has neither a hypothesis nor an amendment")
	}
	return with(ctx, b, req.GetLessonId(), func(l *lesson) (*pb.EQResponse, error) {
		guess := &pb.EquivalenceEntry{RequestId: id, Proposal: &pb.EquivalenceEntry_Hypothesis{Hypothesis: req.GetHypothesis()}}
		if amendment := req.GetAmendment(); amendment != nil {
			guess.Proposal = &pb.EquivalenceEntry_Amendment{Amendment: amendment}
		}
		answer := b.first
		if _, ok := l.replies[id]; ok {
			answer = b.repeat
		}
		if err := answer(ctx, l, guess); err != nil {
			return nil, err
		}
		r := l.replies[id]
		outcome, counterexample, trace := wire.EncodeVerdict(l.setup.Rules.Domain, r.verdict)
		return &pb.EQResponse{Outcome: outcome, Counterexample: counterexample, Trace: trace, Cost: wire.EncodeCost(r.cost)}, nil
	})
}

// first decides and commits an EQ whose id is new.
func (b *Book) first(ctx context.Context, l *lesson, guess *pb.EquivalenceEntry) error {
	if !l.setup.Rules.Equivalence || l.teacher.State() != teacher.Open {
		// The teacher refuses whatever the hypothesis, so it need not be read.
		_, err := l.teacher.Guess(ctx, nil)
		return b.refusal(err)
	}
	h, err := l.hypothesis(guess)
	if err != nil {
		return err
	}
	if l.maxBytes > 0 {
		if err := l.room(proto.Size(guess)); err != nil {
			return err
		}
	}
	r, err := b.prove(ctx, l, func(limit context.Context) (teacher.Record, error) { return l.teacher.Guess(limit, h) })
	if err != nil {
		return err
	}
	digest := h.Shape().Digest
	if err := b.commit(ctx, l, r, &logpb.Step{Guess: guess, Digest: digest[:]}); err != nil {
		return err
	}
	l.proposals.Keep(guess.GetRequestId(), h)
	return nil
}

// repeat refuses an EQ whose id is known, unless its hypothesis is the same as
// then. The digest shows that, whole or amended. Where it does not, the log may:
// the very same amendment is a repeat even though its base is no longer at hand.
func (b *Book) repeat(ctx context.Context, l *lesson, guess *pb.EquivalenceEntry) error {
	id := guess.GetRequestId()
	h, refusal := l.hypothesis(guess)
	if refusal == nil && h.Shape().Digest == l.replies[id].digest {
		l.proposals.Keep(id, h)
		return nil
	}
	record, err := b.record(ctx, l.id, l.replies[id].position)
	if err != nil {
		return err
	}
	step, _, err := decodeStep(l.setup.Rules.Domain, record)
	if err != nil {
		return b.internal("read the lesson", err)
	}
	switch old := step.GetGuess(); {
	case proto.Equal(old.GetHypothesis(), guess.GetHypothesis()) && proto.Equal(old.GetAmendment(), guess.GetAmendment()):
		return nil
	case refusal != nil:
		return refusal
	}
	return wire.Errorf(wire.RequestIDReused, "request_id %q was used for another hypothesis", id)
}

// hypothesis returns the whole of what an EQ proposes.
func (l *lesson) hypothesis(guess *pb.EquivalenceEntry) (concepts.Concept, error) {
	return l.proposals.Resolve(&l.setup.Rules, guess)
}

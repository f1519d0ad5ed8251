package lessons

import (
	"context"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

const (
	// firstCall is the position of a log's first step after the opening.
	firstCall = 2
	// pageBytes keeps a page within the 4 MiB that a gRPC client takes by default,
	// unless a single entry is larger.
	pageBytes = 3 << 20
)

// Transcript returns a page of a lesson's charged calls. It shows what the
// teacher said, and never whether that was true. A page token is a position in the log.
func (b *Book) Transcript(ctx context.Context, req *pb.GetTranscriptRequest) (*pb.GetTranscriptResponse, error) {
	return with(ctx, b, req.GetLessonId(), func(l *lesson) (*pb.GetTranscriptResponse, error) {
		position := firstCall
		if token := req.GetPageToken(); token != "" {
			var err error
			if position, err = strconv.Atoi(token); err != nil || position < firstCall || position > l.length {
				return nil, wire.Errorf(wire.BadRequest, "page_token is not one that this lesson's transcript gave")
			}
		}
		records, err := b.store.Read(ctx, l.log, position)
		if err != nil {
			return nil, Unavailable(err)
		}
		page, size := new(pb.GetTranscriptResponse), 0
		for _, record := range records {
			e, err := entry(l.setup.Rules.Domain, record, req.GetIncludeHypotheses())
			if err != nil {
				return nil, b.internal("read the lesson", err)
			}
			if e.GetCall() != nil {
				size += proto.Size(e)
				if n := len(page.Entries); n > 0 && (size > pageBytes || uint32(n) == req.GetPageSize()) {
					break
				}
				page.Entries = append(page.Entries, e)
			}
			position++
		}
		if len(records) > 0 && position < l.length {
			page.NextPageToken = strconv.Itoa(position)
		}
		return page, nil
	})
}

// entry returns the entry for a step. It has no call if the step was not charged.
func entry(domain concepts.Domain, record []byte, hypotheses bool) (*pb.Entry, error) {
	step, r, err := decodeStep(domain, record)
	if err != nil {
		return nil, err
	}
	e := &pb.Entry{Time: timestamp(step.GetTime()), Cost: wire.EncodeCost(cost(step))}
	switch {
	case len(r.Points) > 0:
		batch := &pb.MembershipEntry{Points: wire.EncodePoints(domain, r.Points)}
		batch.Answers, batch.Traces = wire.EncodeMembership(domain, r.Answers, r.Traces)
		e.Call = &pb.Entry_Membership{Membership: batch}
	case r.Verdict.Outcome != "":
		if !hypotheses {
			step.Guess.Proposal = nil
		}
		e.Call = &pb.Entry_Equivalence{Equivalence: step.GetGuess()}
	}
	return e, nil
}

package client

import (
	"context"
	"iter"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// An Entry is one charged call: a batch if it has Points, else an EQ.
type Entry struct {
	// Time is when it was answered, and Cost the lesson's just after.
	Time time.Time
	Cost concepts.Cost

	// Points are those of the batch that were new, and Answers what they got.
	Points  []concepts.Point
	Answers []concepts.Answer
	// Traces has, for a machine with outputs, the answers along each of the Points.
	Traces []concepts.Trace

	RequestID string
	Verdict   concepts.Verdict
	// Hypothesis is whole, however it was sent. Only [Lesson.FullTranscript] has it.
	Hypothesis concepts.Concept
}

// Transcript yields the lesson's charged calls in order. An error comes last.
func (l *Lesson) Transcript(ctx context.Context) iter.Seq2[Entry, error] {
	return l.entries(ctx, false)
}

// FullTranscript is [Lesson.Transcript] with the hypotheses.
func (l *Lesson) FullTranscript(ctx context.Context) iter.Seq2[Entry, error] {
	return l.entries(ctx, true)
}

func (l *Lesson) entries(ctx context.Context, hypotheses bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		var proposals wire.Proposals
		for token, more := "", true; more; more = token != "" {
			page, err := l.teacher.GetTranscript(ctx, &pb.GetTranscriptRequest{LessonId: l.ID(), PageToken: token, IncludeHypotheses: hypotheses})
			if err != nil {
				yield(Entry{}, refusal(err))
				return
			}
			for _, m := range page.GetEntries() {
				e, err := l.entry(m)
				if err == nil && hypotheses && m.GetEquivalence() != nil {
					e.Hypothesis, err = proposals.Next(&l.rules, m.GetEquivalence())
				}
				if !yield(e, err) || err != nil {
					return
				}
			}
			token = page.GetNextPageToken()
		}
	}
}

func (l *Lesson) entry(m *pb.Entry) (e Entry, err error) {
	e.Time, e.Cost = m.GetTime().AsTime(), wire.DecodeCost(m.GetCost())
	if eq := m.GetEquivalence(); eq != nil {
		e.RequestID = eq.GetRequestId()
		e.Verdict, err = wire.DecodeVerdict(l.rules.Domain, eq)
		return e, err
	}
	e.Points, err = wire.DecodePoints(l.rules.Domain, m.GetMembership().GetPoints())
	if err == nil {
		e.Answers, e.Traces, err = wire.DecodeMembership(l.rules.Domain, e.Points, m.GetMembership())
	}
	return e, err
}

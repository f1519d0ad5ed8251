package gradebook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// writtenHypothesis is the size of the largest hypothesis that is exported. A few
// bytes of amendment can stand for a huge one, again and again.
const writtenHypothesis = 10_000

// A transcriptLine is one charged call.
type transcriptLine struct {
	Team      string    `json:"team"`
	Challenge string    `json:"challenge"`
	Attempt   uint32    `json:"attempt,omitempty"`
	Lesson    string    `json:"lesson"`
	Time      time.Time `json:"time"`
	Cost      int       `json:"cost"`

	Points  []string `json:"points,omitempty"`
	Answers string   `json:"answers,omitempty"`

	Hypothesis     string           `json:"hypothesis,omitempty"`
	HypothesisSize *int             `json:"hypothesis_size,omitempty"`
	Outcome        concepts.Outcome `json:"outcome,omitempty"`
	Counterexample string           `json:"counterexample,omitempty"`
}

// WriteTranscripts writes a line of JSON for each charged call of the teams' graded
// lessons and, if asked, of the practice lessons that are still kept.
func WriteTranscripts(ctx context.Context, conn grpc.ClientConnInterface, w io.Writer, teams []*pb.ListTeamsResponse, practice bool) error {
	var heads []transcriptLine
	for _, entry := range teams {
		name := entry.GetTeam().GetName()
		for _, p := range entry.GetTeam().GetProgress() {
			for _, a := range p.GetAttempts() {
				for _, l := range a.GetLessons() {
					heads = append(heads, transcriptLine{Team: name, Attempt: a.GetNumber(), Lesson: l.GetLessonId()})
				}
			}
		}
		for _, id := range entry.GetPracticeLessonIds() {
			if practice {
				heads = append(heads, transcriptLine{Team: name, Lesson: id})
			}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, head := range heads {
		err := writeTranscript(ctx, conn, encoder, head)
		if dropped := head.Attempt == 0 && wire.Reason(err) == wire.LessonNotFound; err != nil && !dropped {
			return fmt.Errorf("lesson %s: %w", head.Lesson, err)
		}
	}
	return nil
}

func writeTranscript(ctx context.Context, conn grpc.ClientConnInterface, encoder *json.Encoder, head transcriptLine) error {
	lesson, err := client.Resume(ctx, conn, head.Lesson)
	if err != nil {
		return err
	}
	head.Challenge = lesson.Info().GetChallenge()
	t := transcriber{lesson.Rules(), map[string]concepts.Concept{}}
	request := &pb.GetTranscriptRequest{LessonId: head.Lesson, IncludeHypotheses: true}
	for more := true; more; more = request.PageToken != "" {
		page, err := pb.NewTeacherServiceClient(conn).GetTranscript(ctx, request)
		if err != nil {
			return err
		}
		for _, e := range page.GetEntries() {
			line := head
			if err := t.fill(&line, e); err != nil {
				return err
			} else if err := encoder.Encode(line); err != nil {
				return err
			}
		}
		request.PageToken = page.GetNextPageToken()
	}
	return nil
}

// A transcriber words the entries of one lesson, in order.
type transcriber struct {
	concepts.Rules
	hypotheses map[string]concepts.Concept // by request id, for amendments
}

func (t transcriber) fill(line *transcriptLine, e *pb.Entry) error {
	line.Time, line.Cost = e.GetTime().AsTime(), wire.DecodeCost(e.GetCost()).Total(t.Price)
	if eq := e.GetEquivalence(); eq != nil {
		return t.fillEQ(line, eq)
	}
	points, err := wire.DecodePoints(t.Domain, e.GetMembership().GetPoints())
	if err != nil {
		return err
	}
	for _, p := range points {
		line.Points = append(line.Points, t.Domain.Format(p))
	}
	answers, err := wire.DecodeAnswers(e.GetMembership().GetAnswers())
	line.Answers = string(answers)
	return err
}

func (t transcriber) fillEQ(line *transcriptLine, eq *pb.EquivalenceEntry) error {
	verdict, err := wire.DecodeVerdict(t.Domain, eq.GetOutcome(), eq.GetCounterexample())
	if err != nil {
		return err
	}
	if line.Outcome = verdict.Outcome; verdict.Outcome == concepts.Different {
		line.Counterexample = t.Domain.Format(verdict.Counterexample)
	}
	var h concepts.Concept
	if base := t.hypotheses[eq.GetAmendment().GetBaseRequestId()]; base != nil {
		h, err = wire.DecodeAmendment(t.Domain, t.Limits, base, eq.GetAmendment())
	} else {
		h, err = wire.DecodeHypothesis(t.Domain, t.Limits, eq.GetHypothesis())
	}
	if err != nil {
		return err
	}
	t.hypotheses[eq.GetRequestId()] = h
	if line.HypothesisSize = new(h.Shape().Size); h.Shape().Size <= writtenHypothesis {
		line.Hypothesis = format.Line(t.Domain, h)
	}
	return nil
}

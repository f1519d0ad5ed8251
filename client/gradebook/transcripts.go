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
	// Outputs has a machine's trace on each of the Points, or on the Counterexample.
	Outputs []string `json:"outputs,omitempty"`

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
		for _, l := range gradedLessons(entry) {
			heads = append(heads, transcriptLine{Team: name, Attempt: l.attempt.GetNumber(), Lesson: l.GetLessonId()})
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
	for e, err := range lesson.FullTranscript(ctx) {
		if err != nil {
			return err
		}
		if err := encoder.Encode(head.with(lesson.Rules(), e)); err != nil {
			return err
		}
	}
	return nil
}

// with returns the line for an entry.
func (line transcriptLine) with(rules concepts.Rules, e client.Entry) transcriptLine {
	line.Time, line.Cost, line.Outcome = e.Time, e.Cost.Total(rules.Price), e.Verdict.Outcome
	switch {
	case e.Traces != nil:
		line.Outputs = concepts.FormatReplies(rules.Domain, nil, e.Traces)
	case e.Verdict.Trace != nil:
		line.Outputs = concepts.FormatReplies(rules.Domain, nil, []concepts.Trace{e.Verdict.Trace})
	default:
		line.Answers = concepts.Spell(e.Answers)
	}
	for _, p := range e.Points {
		line.Points = append(line.Points, rules.Domain.Format(p))
	}
	if e.Verdict.Outcome == concepts.Different {
		line.Counterexample = rules.Domain.Format(e.Verdict.Counterexample)
	}
	if h := e.Hypothesis; h != nil {
		line.HypothesisSize = new(h.Shape().Size)
		if h.Shape().Size <= writtenHypothesis {
			line.Hypothesis = format.Line(rules.Domain, h)
		}
	}
	return line
}

package lessons

import (
	"context"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// A Summary says how a lesson stands.
type Summary struct {
	State teacher.State
	Cost  concepts.Cost
	// Bytes is the storage that its queries take.
	Bytes int
	// Opened and Last are the times of its first and last steps.
	Opened, Last time.Time
}

// Summaries returns, by id, how those of the lessons stand that exist. It reads
// one record of each, and neither loads nor waits for any.
func (b *Book) Summaries(ctx context.Context, ids ...string) (map[string]Summary, error) {
	last, err := b.store.Last(ctx, logNames(ids)...)
	if err != nil {
		return nil, Unavailable(err)
	}
	summaries := make(map[string]Summary, len(last))
	for _, a := range last {
		step := new(logpb.Step)
		if err := proto.Unmarshal(a.Record, step); err != nil {
			return nil, b.internal("read the lesson", err)
		}
		state, err := decodeState(step.GetState())
		if err != nil {
			return nil, b.internal("read the lesson", err)
		}
		if state == teacher.Open && due(step.GetExpireTime(), b.Now) {
			state = teacher.Expired
		}
		summaries[strings.TrimPrefix(a.Log, logPrefix)] = Summary{
			State:  state,
			Cost:   cost(step),
			Bytes:  int(step.GetEarlierBytes()) + len(a.Record),
			Opened: time.UnixMicro(step.GetOpenTime()),
			Last:   time.UnixMicro(step.GetTime()),
		}
	}
	return summaries, nil
}

func logNames(ids []string) []string {
	names := make([]string, 0, len(ids))
	for _, id := range ids {
		if validID(id) {
			names = append(names, LogName(id))
		}
	}
	return names
}

// A History is all of a lesson, its secrets included.
type History struct {
	Challenge string
	Setup     teacher.Setup
	Opened    time.Time
	Steps     []Step
}

// A Step is a batch, an EQ or an ending.
type Step struct {
	teacher.Record
	Time time.Time
	// Cost is the lesson's just after the step.
	Cost concepts.Cost
	// Hypothesis is the whole of what an EQ proposed or FinishLesson handed in, or nil.
	Hypothesis concepts.Concept
}

// History reads a lesson from the store. It is not for the eyes of its learner.
func (b *Book) History(ctx context.Context, id string) (*History, error) {
	if !validID(id) {
		return nil, errNotFound
	}
	var history *History
	var proposals wire.Proposals
	read := func(record []byte) error {
		if history == nil {
			header, setup, err := decodeHeader(record)
			history = &History{Challenge: header.GetChallenge(), Setup: setup}
			return err
		}
		step, r, err := decodeStep(history.Setup.Rules.Domain, record)
		if err != nil || history.Opened.IsZero() {
			history.Opened = time.UnixMicro(step.GetOpenTime())
			return err
		}
		s := Step{Record: r, Time: time.UnixMicro(step.GetTime()), Cost: cost(step)}
		if guess := step.GetGuess(); guess != nil {
			s.Hypothesis, err = proposals.Next(&history.Setup.Rules, guess)
		}
		history.Steps = append(history.Steps, s)
		return err
	}
	err := store.Scan(ctx, b.store, LogName(id), 0, func(record []byte) error {
		if err := read(record); err != nil {
			return b.internal("read the lesson", err)
		}
		return nil
	})
	if err != nil {
		return nil, Unavailable(err)
	} else if history == nil {
		return nil, errNotFound
	}
	return history, nil
}

package lessons

import (
	"context"
	"errors"
	"iter"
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
	// Summary says how the lesson stood when the history was made.
	Summary

	book *Book
	id   string
}

// A Step is a batch, an EQ or an ending.
type Step struct {
	teacher.Record
	Time time.Time
	// Cost is the lesson's just after the step.
	Cost concepts.Cost
	// Hypothesis is the whole of what an EQ proposed or FinishLesson handed in, or nil.
	Hypothesis concepts.Concept
	// Refusal is, for an ending, the message of a refused call that led to it.
	Refusal string
}

// History reads how a lesson opened and how it stands. It is not for the eyes of its learner.
func (b *Book) History(ctx context.Context, id string) (*History, error) {
	summaries, err := b.Summaries(ctx, id)
	if err != nil {
		return nil, err
	} else if len(summaries) == 0 {
		return nil, errNotFound
	}
	record, err := b.record(ctx, id, 0)
	if err != nil {
		return nil, err
	}
	header, setup, err := decodeHeader(record)
	if err != nil {
		return nil, b.internal("read the lesson", err)
	}
	return &History{header.GetChallenge(), setup, summaries[id], b, id}, nil
}

// record returns one record of a lesson's log.
func (b *Book) record(ctx context.Context, id string, position int) ([]byte, error) {
	page, err := b.store.Read(ctx, LogName(id), position)
	if err != nil {
		return nil, Unavailable(err)
	} else if len(page) == 0 {
		return nil, errNotFound
	}
	return page[0], nil
}

// Steps reads the steps after the opening, a page at a time. An error comes last.
// A caller that keeps every Hypothesis may need thousands of times the log's size.
func (h *History) Steps(ctx context.Context) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		var proposals wire.Proposals
		errEnough := errors.New("the caller has stopped")
		err := store.Scan(ctx, h.book.store, LogName(h.id), firstCall, func(record []byte) error {
			step, err := h.step(record, &proposals)
			if err != nil {
				return h.book.internal("read the lesson", err)
			} else if !yield(step, nil) {
				return errEnough
			}
			return ctx.Err()
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(Step{}, Unavailable(err))
		}
	}
}

func (h *History) step(record []byte, proposals *wire.Proposals) (Step, error) {
	stored, r, err := decodeStep(h.Setup.Rules.Domain, record)
	step := Step{Record: r, Time: time.UnixMicro(stored.GetTime()), Cost: cost(stored), Refusal: stored.GetRefusal()}
	if err == nil && stored.GetGuess() != nil {
		step.Hypothesis, err = proposals.Next(&h.Setup.Rules, stored.GetGuess())
	}
	return step, err
}

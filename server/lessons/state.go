package lessons

import (
	"context"
	"errors"
	"strings"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/concepts"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/teacher"
)

// Get returns what a learner may know of a lesson.
func (b *Book) Get(ctx context.Context, id string) (*pb.Lesson, error) {
	return with(ctx, b, id, func(l *lesson) (*pb.Lesson, error) { return l.public(), nil })
}

// Glance is [Book.Get], but leaves a lesson that has had no query out of memory.
// Many are opened and never used.
func (b *Book) Glance(ctx context.Context, id string) (*pb.Lesson, error) {
	last, err := b.store.Last(ctx, logNames([]string{id})...)
	if err != nil {
		return nil, Unavailable(err)
	} else if len(last) == 0 {
		return nil, errNotFound
	}
	opening := new(logpb.Step)
	if last[0].At >= firstCall || proto.Unmarshal(last[0].Record, opening) != nil || due(opening.GetExpireTime(), b.Now) {
		return b.Get(ctx, id)
	}
	record, err := b.record(ctx, id, 0)
	if err != nil {
		return nil, err
	}
	header := new(logpb.Header)
	if err := proto.Unmarshal(record, header); err != nil {
		return nil, b.internal("read the lesson", err)
	}
	if header.GetRules().GetTested() { // a program may have runs, though the lesson has no step
		return b.Get(ctx, id)
	}
	return &pb.Lesson{
		Id: id, Challenge: header.GetChallenge(), Rules: header.GetRules(), State: opening.GetState(), Cost: new(pb.Cost),
		OpenTime: timestamp(opening.GetOpenTime()), ExpireTime: timestamp(opening.GetExpireTime()),
	}, nil
}

// Finish ends a lesson by handing in a hypothesis or, if that is nil, by giving
// up. It leaves a lesson that has ended as it is.
func (b *Book) Finish(ctx context.Context, id string, conclusion *pb.Hypothesis) (*pb.Lesson, error) {
	return b.end(ctx, id, func(l *lesson) error {
		if conclusion != nil {
			return b.handIn(ctx, l, conclusion)
		}
		r, err := l.teacher.Finish(ctx, nil)
		if err != nil {
			return b.refusal(err)
		}
		return b.commit(ctx, l, r, new(logpb.Step))
	})
}

// handIn asks for no room in the log: it happens once, and a learner is owed its verdict.
func (b *Book) handIn(ctx context.Context, l *lesson, conclusion *pb.Hypothesis) error {
	guess := &pb.EquivalenceEntry{Proposal: &pb.EquivalenceEntry_Hypothesis{Hypothesis: conclusion}}
	h, err := l.hypothesis(guess)
	if err != nil {
		return err
	}
	r, err := b.prove(ctx, l, func(limit context.Context) (teacher.Record, error) { return l.teacher.Finish(limit, h) })
	if err != nil {
		return err
	}
	return b.commit(ctx, l, r, &logpb.Step{Guess: guess})
}

// Expire ends a lesson now, unless it has ended.
func (b *Book) Expire(ctx context.Context, id string) (*pb.Lesson, error) {
	return b.end(ctx, id, func(l *lesson) error { return b.commit(ctx, l, l.teacher.Expire(), new(logpb.Step)) })
}

func (b *Book) end(ctx context.Context, id string, step func(*lesson) error) (*pb.Lesson, error) {
	return with(ctx, b, id, func(l *lesson) (*pb.Lesson, error) {
		if l.teacher.State() == teacher.Open {
			if err := step(l); err != nil {
				return nil, err
			}
		}
		return l.public(), nil
	})
}

// Delete removes lessons for good. Another replica takes no new query on them,
// but may repeat old answers for as long as it has the lessons in memory.
func (b *Book) Delete(ctx context.Context, ids ...string) error {
	logs := logNames(ids)
	for _, log := range logs {
		logs = append(logs, journalPrefix+strings.TrimPrefix(log, logPrefix))
	}
	if err := b.store.Delete(ctx, logs...); err != nil {
		return Unavailable(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range ids {
		if s := b.slots[id]; s != nil && s.users == 0 {
			b.clear(id, s)
		}
	}
	return nil
}

// public is the one place where any secret of a lesson's setup reaches a learner.
func (l *lesson) public() *pb.Lesson {
	m := &pb.Lesson{
		Id:         l.id,
		Challenge:  l.challenge,
		Rules:      wire.EncodeRules(l.setup.Rules),
		State:      EncodeState(l.teacher.State()),
		Cost:       wire.EncodeCost(l.teacher.Cost()),
		OpenTime:   timestamp(l.opened),
		ExpireTime: timestamp(l.expires),
	}
	if l.journal != nil {
		m.Testing = l.journal.testing(l.findings, l.costToResult)
	}
	if l.teacher.State() == teacher.Open || l.setup.Reveal == teacher.RevealNothing {
		return m
	}
	told, domain := l.teacher.Told(), l.setup.Rules.Domain
	m.Disclosure = &pb.Disclosure{
		Unanswered:           uint64(len(told.Unanswered)),
		Lies:                 wire.EncodePoints(domain, told.Lies),
		FalseCounterexamples: wire.EncodePoints(domain, told.FalseCounterexamples),
	}
	if l.setup.Reveal == teacher.RevealAll {
		m.Disclosure.Target = wire.EncodeHypothesis(l.setup.Target)
	} else if rules := l.setup.Rules; rules.Membership == concepts.LMQ && !rules.Region && !concepts.HasOutputs(domain) && l.teacher.State() == teacher.Solved {
		m.Disclosure.Omissions = omissions(l.setup, told.Unanswered)
	}
	return m
}

func omissions(setup teacher.Setup, unanswered []concepts.Point) *pb.Omissions {
	omitted := unanswered
	if setup.Adversary == "" {
		omitted = setup.Fixed // which EQ passes over whether or not they were asked
	}
	byValue := map[bool][]concepts.Point{}
	for _, p := range omitted {
		value := setup.Target.Eval(p)
		byValue[value] = append(byValue[value], p)
	}
	domain := setup.Rules.Domain
	return &pb.Omissions{TruePoints: wire.EncodePoints(domain, byValue[true]), FalsePoints: wire.EncodePoints(domain, byValue[false])}
}

// timestamp returns nil for 0, which stands for never.
func timestamp(micros int64) *timestamppb.Timestamp {
	if micros == 0 {
		return nil
	}
	return timestamppb.New(time.UnixMicro(micros))
}

func cost(step *logpb.Step) concepts.Cost { return wire.DecodeCost(step) }

var reasons = map[error]pb.ErrorReason{
	teacher.ErrNotGranted: wire.NotGranted,
	teacher.ErrEnded:      wire.LessonEnded,
	teacher.ErrBudget:     wire.BudgetExceeded,
	teacher.ErrLimit:      wire.LimitExceeded,
	teacher.ErrPoint:      wire.BadPoint,
	teacher.ErrHypothesis: wire.BadHypothesis,
	teacher.ErrImproper:   wire.ImproperHypothesis,
	teacher.ErrProgram:    wire.ProgramFailed,
}

// refusal turns an error of a teacher into what a learner is told.
func (b *Book) refusal(err error) error {
	if _, worded := status.FromError(err); worded && err != nil { // by the journal of runs
		return err
	}
	for cause, reason := range reasons {
		if errors.Is(err, cause) {
			return wire.Errorf(reason, "%v", err)
		}
	}
	return b.internal("decide the query", err)
}

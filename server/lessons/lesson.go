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

// A lesson is a log, replayed.
type lesson struct {
	id, log   string
	challenge string
	setup     teacher.Setup
	target    *concepts.Concept // setup.Target, which other lessons may share while this points to it
	maxBytes  int
	// In microseconds since 1970; expires is 0 if the lesson never does.
	opened, expires int64

	teacher *teacher.Teacher
	journal *journal // nil unless the target is a program
	// ahead says that the teacher has taken a step that the log may lack. Nothing
	// that it says may be sent until commit has cleared this.
	ahead bool
	// length counts the log's records, and bytes measures its steps.
	length, bytes int
	// refused is the message of a refusal since the last step, if the learner was at
	// fault. A refusal is free, so it is stored only as the cause of an ending.
	refused string

	charged concepts.Cost // at the last step
	// These two are of the hypothesis that passed.
	findings     *concepts.Findings
	costToResult concepts.Cost

	replies   map[string]reply // by request id
	proposals wire.Proposals
}

// refresh returns the lesson as its log now has it. The lesson l is what was
// known before, or nil. A lesson that is due to expire does so here.
func (b *Book) refresh(ctx context.Context, id string, l *lesson) (*lesson, error) {
	loading := l == nil
	if loading {
		l = &lesson{id: id, log: LogName(id), replies: map[string]reply{}}
		// A caller that gave up on a long log would otherwise start anew at each retry.
		ctx = context.WithoutCancel(ctx)
	}
	if loading || b.store.Shared() {
		err := store.Scan(ctx, b.store, l.log, l.length, func(record []byte) error {
			l.ahead = true
			if err := b.replay(l, record, !loading); err != nil {
				return b.internal("rebuild the lesson", err)
			}
			l.ahead = false
			return nil
		})
		switch {
		case err != nil && loading:
			return nil, Unavailable(err)
		case err != nil:
			return l, Unavailable(err)
		case l.length == 0:
			return nil, errNotFound
		}
		if l.journal != nil {
			if err := l.journal.catchUp(ctx); err != nil {
				return nil, err
			}
		}
	}
	if l.teacher.State() == teacher.Open && due(l.expires, b.Now) {
		return l, b.commit(ctx, l, l.teacher.Expire(), new(logpb.Step))
	}
	return l, nil
}

func due(expires int64, now func() time.Time) bool {
	return expires != 0 && now().UnixMicro() >= expires
}

// replay applies the next record of the log. With follow it keeps up with the
// hypotheses too, so that a learner can amend here what it sent to another replica.
func (b *Book) replay(l *lesson, record []byte, follow bool) error {
	if l.length == 0 {
		header, setup, err := decodeHeader(record)
		if err != nil {
			return err
		}
		l.challenge, l.setup, l.maxBytes, l.length = header.GetChallenge(), setup, int(header.GetMaxBytes()), 1
		if setup.Rules.Tested {
			l.journal = b.journal(l.id, setup)
			l.teacher = teacher.Hiding(l.journal.target(setup), setup, b.options.Adversaries)
			return nil
		}
		if l.target, err = b.targets.share(header, setup.Target); err != nil {
			return err
		}
		l.setup.Target = *l.target
		l.teacher = teacher.New(l.setup, b.options.Adversaries)
		return nil
	}
	step, r, err := decodeStep(l.setup.Rules.Domain, record)
	if err != nil {
		return err
	}
	l.teacher.Replay(r)
	l.opened, l.expires = step.GetOpenTime(), step.GetExpireTime()
	l.advance(r, step, len(record))
	if (follow || l.teacher.Transcribing()) && r.Verdict.Outcome != "" {
		if h, err := l.hypothesis(step.GetGuess()); err == nil {
			l.proposals.Keep(step.GetGuess().GetRequestId(), h)
			l.teacher.Proposed(h)
		}
	}
	return nil
}

// commit completes the step from what the teacher has just done, and appends it
// to the log. It runs to its end even if the caller leaves.
func (b *Book) commit(ctx context.Context, l *lesson, r teacher.Record, step *logpb.Step) error {
	l.ahead = true
	cost := l.teacher.Cost()
	step.Time, step.OpenTime, step.ExpireTime = b.Now().UnixMicro(), l.opened, l.expires
	step.Membership, step.Equivalence, step.EarlierBytes = uint64(cost.Membership), uint64(cost.Equivalence), uint64(l.bytes)
	step.Resets, step.Symbols = uint64(cost.Resets), uint64(cost.Symbols)
	encodeRecord(l.setup.Rules.Domain, r, step)
	if r.State == teacher.Abandoned || r.State == teacher.Expired {
		step.Refusal = l.refused
	}
	record, err := proto.Marshal(step)
	if err != nil {
		return b.internal("write the step down", err)
	}
	err = b.store.Commit(context.WithoutCancel(ctx), store.Append{Log: l.log, At: l.length, Record: record})
	if store.IsConflict(err) {
		return err
	} else if err != nil {
		return Unavailable(err)
	}
	l.advance(r, step, len(record))
	l.ahead = false
	if r.State != teacher.Open {
		b.endings.Add(1)
	}
	return nil
}

// advance notes a step that is in the log, and that the teacher has taken.
func (l *lesson) advance(r teacher.Record, step *logpb.Step, size int) {
	if r.Verdict.Outcome != "" {
		l.replies[step.GetGuess().GetRequestId()] = reply{l.length, [2]uint64(step.GetDigest()), r.Verdict, l.charged, cost(step)}
	}
	if r.Verdict.Outcome == concepts.Passed {
		l.findings, l.costToResult = r.Verdict.Findings, l.firstProposed([2]uint64(step.GetDigest())).before
	}
	l.charged = cost(step)
	l.refused = ""
	l.length++
	l.bytes += size
}

// note remembers the error of a call, if that broke the lesson's rules.
func (l *lesson) note(err error) {
	switch wire.Reason(err) {
	case wire.BudgetExceeded, wire.QuotaExceeded, wire.LimitExceeded, wire.NotGranted, wire.BadPoint, wire.BadHypothesis, wire.ImproperHypothesis:
		l.refused = strings.ToValidUTF8(wire.AsRefusal(err).Message, "?")
	}
}

// room refuses a step of about the given size if the log has no room for it.
func (l *lesson) room(size int) error {
	if l.maxBytes > 0 && l.bytes+size > l.maxBytes && l.teacher.State() == teacher.Open {
		return wire.Errorf(wire.QuotaExceeded, "the lesson's queries may take %d bytes of storage, and this one does not fit", l.maxBytes)
	}
	return nil
}

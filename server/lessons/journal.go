package lessons

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// A journal is the [teacher.Runner] of a lesson on a program. It has a log of its
// own beside the lesson's, because a run is a fact whether or not the query that
// caused it is ever answered. So an EQ of hours that is killed repeats no run.
type journal struct {
	book   *Book
	log    string
	domain concepts.Domain

	mu   sync.Mutex // the runs of one batch end at the same time
	runs []teacher.Run
}

const journalPrefix = "runs/"

func (b *Book) journal(id string, s teacher.Setup) *journal {
	if s.SharedRuns {
		id = s.Program
	}
	return &journal{book: b, log: journalPrefix + id, domain: s.Rules.Domain}
}

// Record implements [teacher.Runner].
func (j *journal) Record() []teacher.Run { return j.runs }

// Run implements [teacher.Runner]. The program's jobs are shared by all lessons.
func (j *journal) Run(ctx context.Context, points []concepts.Point, test bool) ([]teacher.Run, error) {
	limit, interrupt := context.WithCancel(ctx)
	defer interrupt()
	defer context.AfterFunc(j.book.running, interrupt)()
	batch, running := errgroup.WithContext(limit)
	runs := make([]teacher.Run, len(points))
	for i, p := range points {
		if j.book.jobs.Acquire(running, 1) != nil {
			break
		}
		batch.Go(func() error {
			defer j.book.jobs.Release(1)
			r, err := j.book.options.Program.Run(running, p)
			if err != nil {
				return err
			}
			r.Test = test
			runs[i], err = j.append(context.WithoutCancel(ctx), r)
			return err
		})
	}
	err := batch.Wait()
	switch {
	case j.book.running.Err() != nil:
		return nil, errClosing
	case ctx.Err() != nil:
		return nil, status.FromContextError(ctx.Err()).Err()
	}
	return runs, err
}

// target returns what the lesson hides. If the operator has no such program, the
// lesson can be read, and refuses new queries.
func (j *journal) target(s teacher.Setup) teacher.Target {
	if p := j.book.options.Program; p != nil && p.Fingerprint == s.Program {
		return p.Target(j, s)
	}
	return absent{fmt.Errorf("%w: the lesson was begun on another command, and its runs say nothing of this one", teacher.ErrProgram)}
}

type absent struct{ err error }

func (a absent) Values(context.Context, []concepts.Point) ([]concepts.Answer, error) {
	return nil, a.err
}

func (a absent) Compare(context.Context, concepts.Concept, equiv.Search) (concepts.Verdict, error) {
	return concepts.Verdict{}, a.err
}

func (absent) Concept() concepts.Concept { return nil }

// testing sums up the runs for a learner.
func (j *journal) testing(findings *concepts.Findings, costToResult concepts.Cost) *pb.Testing {
	m := &pb.Testing{Runs: uint64(len(j.runs)), Findings: wire.EncodeFindings(findings)}
	if findings != nil {
		m.CostToResult = wire.EncodeCost(costToResult)
	}
	for _, r := range j.runs {
		if r.Test {
			m.Tests++
		}
		if slices.Contains(r.Outputs, concepts.Unanswered) {
			m.Unanswered++
		}
	}
	return m
}

// append commits a run, and returns it as the record has it.
func (j *journal) append(ctx context.Context, r teacher.Run) (teacher.Run, error) {
	record, err := proto.Marshal(encodeRun(j.domain, r))
	if err != nil {
		return r, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for {
		err := j.book.store.Commit(ctx, store.Append{Log: j.log, At: len(j.runs), Record: record})
		if err == nil {
			r.Printed = ""
			j.runs = append(j.runs, r)
			return r, nil
		}
		if !store.IsConflict(err) {
			return r, Unavailable(err)
		}
		if err := j.catchUp(ctx); err != nil {
			return r, err
		}
	}
}

// catchUp reads the runs that the log has gained.
func (j *journal) catchUp(ctx context.Context) error {
	return j.scan(ctx, len(j.runs), func(r teacher.Run) {
		r.Printed = ""
		j.runs = append(j.runs, r)
	})
}

func (j *journal) scan(ctx context.Context, from int, visit func(teacher.Run)) error {
	return Unavailable(store.Scan(ctx, j.book.store, j.log, from, func(record []byte) error {
		r, err := decodeRun(j.domain, record)
		if err != nil {
			return j.book.internal("read the runs", err)
		}
		visit(r)
		return nil
	}))
}

// Runs visits the runs of a lesson in order, with what the program printed. They
// are not for the eyes of its learner.
func (b *Book) Runs(ctx context.Context, id string, visit func(teacher.Run)) error {
	_, err := with(ctx, b, id, func(l *lesson) (struct{}, error) {
		return struct{}{}, b.journal(id, l.setup).scan(ctx, 0, visit)
	})
	return err
}

// HasOtherRuns reports whether a store has runs besides those that the lessons
// on a program share.
func HasOtherRuns(ctx context.Context, s store.Store, p *teacher.Program) (bool, error) {
	logs, err := s.Logs(ctx, journalPrefix)
	return len(logs) > 1 || len(logs) == 1 && logs[0] != journalPrefix+p.Fingerprint, err
}

func encodeRun(domain concepts.Domain, r teacher.Run) *logpb.Run {
	m := &logpb.Run{Point: pack(domain, []concepts.Point{r.Point})[0], Test: r.Test, Printed: []byte(r.Printed)}
	for _, output := range r.Outputs {
		m.Outputs = append(m.Outputs, []byte(output))
	}
	return m
}

func decodeRun(domain concepts.Domain, record []byte) (teacher.Run, error) {
	m := new(logpb.Run)
	if err := proto.Unmarshal(record, m); err != nil {
		return teacher.Run{}, err
	}
	points, err := unpack(domain, [][]byte{m.GetPoint()})
	if err != nil {
		return teacher.Run{}, err
	}
	r := teacher.Run{Point: points[0], Test: m.GetTest(), Printed: string(m.GetPrinted())}
	for _, output := range m.GetOutputs() {
		r.Outputs = append(r.Outputs, concepts.Answer(output))
	}
	return r, nil
}

package grade

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	table "github.com/shirou/gopsutil/v4/process"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/process"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Limits hold for a program in each lesson.
type Limits struct {
	// Time leaves out the wait for charged replies, so a slow teacher costs a team nothing.
	Time time.Duration
	// Memory, in bytes, is for all its processes together, and Output for its standard error.
	Memory, Output int
}

const (
	// watchStep is how often time and memory are checked. A check reads the system's
	// whole table of processes, which takes some milliseconds.
	watchStep = 200 * time.Millisecond
	// maxProcesses is ample for a compiler, or for a pool of workers.
	maxProcesses = 128
	// tailBytes of standard error are kept: enough for a stack trace.
	tailBytes = 2 << 10
)

// A supervisor keeps a program within its limits for one lesson. It stands between the
// program and the teacher, and takes its standard error.
type supervisor struct {
	Limits
	lesson *client.Lesson
	cmd    *exec.Cmd
	// calls outlasts the program, so that a call which is under way ends in good order.
	calls context.Context
	stop  context.CancelCauseFunc

	mu       sync.Mutex
	deadline time.Time
	waiting  bool // for the teacher

	// These may be read once learn has returned.
	outage  error // a failure of the teacher
	written int
	tail    process.Tail
}

// learn is a [learners.Func].
func (w *supervisor) learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	w.calls, w.deadline, w.tail.Bytes = ctx, time.Now().Add(w.Time), tailBytes
	ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	program := bridge.Program{Stderr: w, Idle: bridge.DefaultIdle, Started: func(p *os.Process) { go w.watch(ctx, p) }}
	h, err := program.LearnWith(ctx, w.cmd, timed{w, o}, rules, seed)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return h, err
}

func (w *supervisor) watch(ctx context.Context, p *os.Process) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(watchStep):
			if err := w.check(p.Pid); err != nil {
				w.stop(err)
			}
		}
	}
	_ = p.Kill() // it may have ended
}

func (w *supervisor) check(pid int) error {
	w.mu.Lock()
	late := !w.waiting && time.Now().After(w.deadline)
	w.mu.Unlock()
	switch processes, memory := usage(pid); {
	case late:
		return w.late()
	case processes > maxProcesses:
		return fmt.Errorf("the program started more than %d processes", maxProcesses)
	case memory > w.Memory:
		return fmt.Errorf("the program passed its memory limit of %d MiB", w.Memory>>20)
	}
	return nil
}

// usage counts a process and its descendants, and adds up their resident memory.
func usage(pid int) (processes, memory int) {
	children := map[int32][]int32{}
	all, _ := table.Pids() // a process that cannot be read has ended, or is another user's
	for _, id := range all {
		if parent, err := (&table.Process{Pid: id}).Ppid(); err == nil {
			children[parent] = append(children[parent], id)
		}
	}
	for queue := []int32{int32(pid)}; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		processes++
		if m, err := (&table.Process{Pid: queue[0]}).MemoryInfo(); err == nil {
			memory += int(m.RSS)
		}
	}
	return processes, memory
}

func (w *supervisor) Write(p []byte) (int, error) {
	w.written += len(p)
	if w.written > w.Output {
		w.stop(fmt.Errorf("the program wrote more than %d MiB to standard error", w.Output>>20))
	}
	return w.tail.Write(p)
}

// await runs a call to the teacher, and gives the time back if it was charged. Free
// repeats are not given back, or a program could go on for ever.
func (w *supervisor) await(call func() error) {
	began, before := time.Now(), w.lesson.Cost()
	w.mu.Lock()
	w.waiting = true
	w.mu.Unlock()
	err := call()
	if slices.Contains([]codes.Code{codes.Unavailable, codes.Internal, codes.DeadlineExceeded}, status.Code(err)) {
		w.outage = err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = false
	if w.lesson.Cost() != before {
		w.deadline = w.deadline.Add(time.Since(began))
	}
	if time.Now().After(w.deadline) {
		w.stop(w.late())
	}
}

func (w *supervisor) late() error {
	return fmt.Errorf("the program passed its time limit of %v", w.Time)
}

// timed is the teacher as the program meets it.
type timed struct {
	*supervisor
	oracle learners.Oracle
}

func (t timed) Ask(_ context.Context, points ...concepts.Point) (answers []concepts.Answer, err error) {
	t.await(func() error { answers, err = t.oracle.Ask(t.calls, points...); return err })
	return answers, err
}

func (t timed) Guess(_ context.Context, h concepts.Concept) (counterexample concepts.Point, equal bool, err error) {
	t.await(func() error { counterexample, equal, err = t.oracle.Guess(t.calls, h); return err })
	return counterexample, equal, err
}

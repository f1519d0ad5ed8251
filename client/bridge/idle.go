package bridge

import (
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	idleStep = 500 * time.Millisecond
	// A program is computing if it uses this share of a processor. A runtime that
	// only keeps house, as the JVM does while it waits, uses less.
	busyShare = 0.03
)

// An idleWatch tells a program that is thinking from one that is waiting.
type idleWatch struct {
	pid  int
	used float64
	idle time.Duration
}

// step is called every idleStep, and returns how long the program has been idle.
func (w *idleWatch) step() time.Duration {
	used := processorTime(&process.Process{Pid: int32(w.pid)})
	w.idle += idleStep
	if used-w.used > busyShare*idleStep.Seconds() || used < w.used {
		w.idle = 0
	}
	w.used = used
	return w.idle
}

// processorTime returns the seconds used by p and its living descendants. One
// that has just ended counts for nothing.
func processorTime(p *process.Process) (seconds float64) {
	if t, err := p.Times(); err == nil {
		seconds = t.User + t.System
	}
	children, _ := p.Children()
	for _, child := range children {
		seconds += processorTime(child)
	}
	return seconds
}

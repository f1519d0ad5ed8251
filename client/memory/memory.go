// Package memory ends long work in good order before the memory is gone. Go
// cannot recover from a failed allocation, and the kernel gives no warning.
package memory

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/shirou/gopsutil/v4/mem"
)

// ErrFull is the cause with which [Watch] ends its context.
var ErrFull = errors.New("memory is running out")

const (
	// interval is short enough that little is allocated between two looks.
	interval = 100 * time.Millisecond
	// Work ends once its live data is this share of all that it could get: by
	// default the collector would now let the heap grow to the whole.
	fullShare = 0.5
	// The collector is told to stay under this share, which leaves room for a large
	// table to grow, and for the report.
	collectShare = 0.7
)

// Watch returns a context that ends, with [ErrFull] as its cause, when memory
// runs short. The caller must call stop, and only one watch may run at a time.
func Watch(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		cancel(watch(ctx))
	}()
	return ctx, func() { cancel(nil); <-done }
}

func watch(ctx context.Context) error {
	usersLimit := debug.SetMemoryLimit(-1)
	defer debug.SetMemoryLimit(usersLimit)
	for tick := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		machine, err := mem.VirtualMemory()
		if err != nil {
			continue // nothing is known, so nothing is stopped
		}
		live, mapped, released := usage()
		reach := float64(min(machine.Available+mapped-released, allowance(mapped)))
		if float64(live) > fullShare*reach {
			return fmt.Errorf("%w: %d MB are in use, of %.0f MB within reach", ErrFull, live/1e6, reach/1e6)
		}
		debug.SetMemoryLimit(min(usersLimit, int64(collectShare*reach)))
	}
}

// usage returns the bytes that survived the last collection, those that the
// runtime has mapped, and those of the latter that it has given back.
func usage() (live, mapped, released uint64) {
	s := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(s)
	return s[0].Value.Uint64(), s[1].Value.Uint64(), s[2].Value.Uint64()
}

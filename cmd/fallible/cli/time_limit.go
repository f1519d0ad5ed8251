package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fallible/fallible/client/memory"
)

// limited returns a context that ends at the time limit, unless that is 0, and
// before the memory is gone. Its cause says which.
func limited(ctx context.Context, limit time.Duration) (_ context.Context, stop func()) {
	ctx, stopWatch := memory.Watch(ctx)
	if limit == 0 {
		return ctx, stopWatch
	}
	// Not a deadline, which gRPC would pass on to a teacher with another clock.
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(failure{fmt.Errorf("the time limit of %v is up", limit)}) })
	return ctx, func() { timer.Stop(); cancel(nil); stopWatch() }
}

// A timeLimit is the value of a flag, and refuses to be negative.
type timeLimit struct{ time.Duration }

func (l *timeLimit) Type() string { return "duration" }

func (l *timeLimit) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("want a duration such as 30s, 5m or 2h, or 0 for no limit")
	}
	l.Duration = d
	return nil
}

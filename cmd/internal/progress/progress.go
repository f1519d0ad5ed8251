// Package progress says how long work stands, on a terminal or in a log.
package progress

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// redraw is the time between two states of a terminal's line of progress.
	redraw = 100 * time.Millisecond
	// A log hears nothing of a short run, and then ever less often of a long one.
	firstLog, rarestLog = 5 * time.Second, time.Minute
)

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Show keeps saying how work stands until stop is called: on one line
// that it redraws, or else as a log. It calls status on a goroutine of its own.
func Show(w io.Writer, oneLine bool, status func() string) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var shown sync.WaitGroup
	if oneLine {
		shown.Go(func() { redrawProgress(ctx, w, status) })
	} else {
		shown.Go(func() { logProgress(ctx, w, status) })
	}
	return func() { cancel(); shown.Wait() }
}

func redrawProgress(ctx context.Context, w io.Writer, status func() string) {
	const dots = 14 // the spinner
	bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(w), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish(), progressbar.OptionSpinnerType(dots))
	for pause(ctx, redraw) {
		bar.Describe(status())
	}
	_ = bar.Finish() // progress that cannot be shown is no failure
}

func logProgress(ctx context.Context, w io.Writer, status func() string) {
	start := time.Now()
	for wait := firstLog; pause(ctx, wait); wait = min(time.Since(start), rarestLog) {
		fmt.Fprintf(w, "after %v: %s\n", time.Since(start).Round(time.Second), status())
	}
}

// pause waits, and reports whether ctx outlasted that.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

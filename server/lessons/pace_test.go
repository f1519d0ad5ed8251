package lessons

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowProofGivesWayAndKeepsItsTime(t *testing.T) {
	const limit, step = 10 * time.Second, 700 * time.Microsecond
	for name, c := range map[string]struct {
		calls, rivals int // for each step, and the other slow proofs
		stretch       float64
	}{
		"to calls, where processors are scarce": {1, runtime.GOMAXPROCS(0), 1 + restRatio},
		"not on an idle teacher":                {0, runtime.GOMAXPROCS(0), 1},
		"not with processors to spare":          {1, -reserved, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			var others traffic
			others.slow.Store(int64(c.rivals))
			p, began := others.pace(t.Context(), limit), time.Now()
			var worked time.Duration
			for p.Err() == nil {
				time.Sleep(step)
				synctest.Wait()
				worked += step
				others.calls.Add(int64(c.calls))
			}
			if got := p.stop(); got != worked || (worked-limit).Abs() > step {
				t.Errorf("%s: it worked for %v and reports %v, want %v", name, worked, got, limit)
			}
			if stretch := time.Since(began).Seconds() / limit.Seconds(); stretch < 0.99*c.stretch || stretch > 1.01*c.stretch {
				t.Errorf("%s: it took %.2f times its limit, want %g", name, stretch, c.stretch)
			}
			if others.slow.Load() != int64(c.rivals) {
				t.Errorf("%s: it still counts as slow", name)
			}
		})
	}
}

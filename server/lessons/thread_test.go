package lessons

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyASlowProofBorrowsAThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		usual := runtime.GOMAXPROCS(0)
		for length, want := range map[time.Duration]int{slowProof / 2: usual, 2 * slowProof: usual + 1} {
			yield := borrowThreadIfSlow()
			time.Sleep(length)
			during := runtime.GOMAXPROCS(0)
			yield()
			time.Sleep(time.Minute)
			if after := runtime.GOMAXPROCS(0); during != want || after != usual {
				t.Errorf("a proof of %v: %d threads during it and %d after, want %d and %d", length, during, after, want, usual)
			}
		}
	})
}

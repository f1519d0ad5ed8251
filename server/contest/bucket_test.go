package contest

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestABucketSpendsItsCreditAndThenPaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m bucket
		time.Sleep(time.Hour) // being idle earns no more than the credit
		began := time.Now()
		for range 301 {
			if !m.await(t.Context(), 10*time.Millisecond, time.Second) {
				t.Fatal("a caller who waits its turn was refused")
			}
		}
		if got := time.Since(began); got != 2*time.Second {
			t.Errorf("301 calls at 100 a second, with 100 in hand, took %v", got)
		}
		m.charge(time.Minute)
		owed := m.paid
		if m.await(t.Context(), 10*time.Millisecond, time.Second) || m.paid != owed {
			t.Error("a caller deep in debt was admitted, or charged for the refusal")
		}
	})
}

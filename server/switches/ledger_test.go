package switches_test

import (
	"strings"
	"testing"
)

func TestACommandThatBreaksDownStopsTheSearch(t *testing.T) {
	for _, after := range []int{5, 30, 60} {
		b := box{n: 32, fails: dnf(t, 32, "x3&x7 | x9"), breaksAfter: after}
		o := b.search(t, 1)
		if o.err == nil || !strings.Contains(o.err.Error(), "gave an answer before") || len(o.runs) > after+35 {
			t.Errorf("broken after %d runs: %v after %d", after, o.err, len(o.runs))
		}
	}
}

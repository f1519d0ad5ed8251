// Package par measures what a challenge costs a learner, to judge others' thrift by.
package par

import (
	"context"
	"fmt"
	"math"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/daemon"
)

// Measure returns the mean cost over so many lessons, which are the same each time.
// It fails if a lesson is not solved, since a mean without it would flatter.
func Measure(ctx context.Context, ch *course.Challenge, method catalog.Method, lessons int) (int, error) {
	total := 0
	for seed := range lessons {
		conn, stop := daemon.Embedded(uint64(seed), ch.Recipe)
		r, err := play.Open(ctx, conn, method, 0)
		stop()
		if err != nil {
			return 0, err
		} else if !r.Solved {
			return 0, fmt.Errorf("%s did not solve lesson %d, so the challenge may be too hard for its budget: %w", method.Learner, seed+1, r.Failure)
		}
		total += r.Cost.Total(ch.Rules.Price)
	}
	return max(1, int(math.Round(float64(total)/float64(lessons)))), nil
}

// Package par measures what a challenge costs a learner, to judge others' thrift by.
package par

import (
	"context"
	"fmt"
	"math"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/learners/catalog"
)

// A Teacher starts one that draws its lesson of the challenge from the seed.
type Teacher func(seed uint64) (conn grpc.ClientConnInterface, stop func())

// Measure returns the mean cost over so many lessons, which are the same each time.
// It fails if a lesson is not solved, since a mean without it would flatter.
func Measure(ctx context.Context, start Teacher, method catalog.Method, lessons int) (int, error) {
	total := 0
	for seed := range lessons {
		conn, stop := start(uint64(seed))
		r, err := play.Open(ctx, conn, method, 0)
		stop()
		if err != nil {
			return 0, err
		} else if !r.Solved {
			return 0, fmt.Errorf("%s did not solve lesson %d, so the challenge may be too hard for its budget: %w", method.Learner, seed+1, r.Failure)
		}
		total += r.Cost.Total(r.Rules.Price)
	}
	return max(1, int(math.Round(float64(total)/float64(lessons)))), nil
}

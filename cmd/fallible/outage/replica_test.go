package outage

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/store/storetest"
)

func TestReplicas(t *testing.T) {
	const budget = 20_000
	database := storetest.Postgres(t)
	flags := slices.Concat(liar, []string{"--data", database.URL, "--max-queries", fmt.Sprint(budget)})
	a, b := serve(t, anyPort, flags...), serve(t, anyPort, flags...)
	w := newWitness(t, a.teacher(), b.teacher())
	w.watch(func() {
		w.progress(100)
		kill(t, a.Cmd)
		w.progress(50)
		a = serve(t, a.address, flags...)
		w.progress(50)

		database.Stop()
		for _, s := range []*server{a, b} {
			s.awaitHealth("NOT_SERVING", 1)
			if _, err := s.teacher().MMQ(t.Context(), batch(w.id, point(0))); wire.Reason(err) != wire.StorageUnavailable {
				t.Errorf("with no database, a call returns %v", err)
			}
		}
		if status, _, stderr := run(t, append([]string{"serve", "--listen", anyPort}, flags...)...); status != 1 {
			t.Errorf("with no database, a new replica exits with %d, want 1: %s", status, stderr)
		}
		database.Start()
		a.awaitHealth("SERVING", 0)
		b.awaitHealth("SERVING", 0)
		w.progress(100)
	})

	w.drain()

	// Leave a little of the budget, and let both replicas race for it.
	const left = 20
	for next := 600_000; len(w.answers)+len(w.verdicts) < budget-left && !t.Failed(); {
		var points []string
		for len(points) < min(budget-left-len(w.answers)-len(w.verdicts), 4000) {
			points, next = append(points, point(next)), next+1
		}
		w.ask(points...)
	}
	var all sync.WaitGroup
	for i := range 2 * left {
		all.Go(func() { w.ask(point(700_000 + i)) })
	}
	all.Wait()

	lesson := w.testify()
	if cost := wire.DecodeCost(lesson.GetCost()).Total(1); cost != budget || lesson.GetState() != pb.LessonState_LESSON_STATE_BUDGET_SPENT {
		t.Errorf("the lesson is %v at a cost of %d, want the budget of %d spent", lesson.GetState(), cost, budget)
	}
}

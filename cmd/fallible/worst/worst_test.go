package worst_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/fallible/worst"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/teacher"
)

// The parity learner believes every answer, so one lie is enough.
func Example() {
	recipe, _ := challenge.Compile(challenge.Challenge{Target: "parity:n=8", Oracle: "mmq:lies=3", Reveal: teacher.RevealFaults}, challenge.Env{})
	method, _ := catalog.Builtin().Choose(recipe.Rules, "parity", "none", nil)
	found, _ := worst.Search{Recipe: recipe, Method: method, Tries: 50, Jobs: 2}.Run(context.Background())
	fmt.Println(found.Honest.Solved, found.Worst.Solved, len(found.Worst.Points))
	// Output: true false 1
}

func search(t *testing.T, target, oracle string) worst.Search {
	t.Helper()
	recipe, err := challenge.Compile(challenge.Challenge{Target: target, Oracle: oracle, Reveal: teacher.RevealFaults}, challenge.Env{})
	if err != nil {
		t.Fatal(err)
	}
	method, err := catalog.Builtin().Choose(recipe.Rules, catalog.Auto, catalog.Auto, nil)
	if err != nil {
		t.Fatal(err)
	}
	return worst.Search{Recipe: recipe, Seed: 1, Method: method, Tries: worst.DefaultTries(recipe.Faults()), Jobs: 1}
}

func run(t *testing.T, s worst.Search) worst.Result {
	t.Helper()
	found, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// cost plays the search's lesson with faults at the points.
func cost(t *testing.T, s worst.Search, points ...concepts.Point) int {
	t.Helper()
	conn, stop := daemon.Embedded(s.Seed, s.Recipe.SpentOn(points))
	defer stop()
	report, err := play.Open(t.Context(), conn, s.Method, s.LearnerSeed)
	if err != nil || !report.Solved {
		t.Fatal(err, report.Failure)
	}
	return report.Cost.Total(report.Rules.Price)
}

func TestFindsTheDearestSingleFault(t *testing.T) {
	const n = 5
	for _, oracle := range []string{"mmq:lies=1", "lmq:omissions=1"} {
		s, dearest := search(t, fmt.Sprintf("mdnf:n=%d,terms=3,width=2", n), oracle), 0
		for x := range 1 << n {
			dearest = max(dearest, cost(t, s, concepts.Point(fmt.Sprintf("%0*b", n, x))))
		}
		if got := run(t, s).Worst.Total(); got != dearest {
			t.Errorf("%s: the search found %d, and trying every point %d", oracle, got, dearest)
		}
	}
}

func TestThePointsRepeatTheCostWhateverTheJobs(t *testing.T) {
	for _, target := range []string{"mdnf:n=16,terms=4,width=3", "dfa:states=6", "mealy:states=4"} {
		for _, oracle := range []string{"mmq:lies=3", "lmq:omissions=3"} {
			s := search(t, target, oracle)
			s.Tries = 30
			found := run(t, s)
			if again := cost(t, s, found.Worst.Points...); again != found.Worst.Total() || again <= found.Honest.Total() || found.Unrepeatable {
				t.Errorf("%s, %s: honestly %d, at worst %d, and again %d", target, oracle, found.Honest.Total(), found.Worst.Total(), again)
			}
			s.Jobs = 4
			if other := run(t, s); !slices.Equal(other.Worst.Points, found.Worst.Points) {
				t.Errorf("%s, %s: one job found %q, and four %q", target, oracle, found.Worst.Points, other.Worst.Points)
			}
		}
	}
}

func TestAnEndlessLearnerIsBeaten(t *testing.T) {
	const point = concepts.Point("1")
	for name, loop := range map[string]func(context.Context, learners.Oracle) error{
		"asking": func(ctx context.Context, o learners.Oracle) (err error) {
			for err == nil {
				_, err = o.Ask(ctx, point)
			}
			return err
		},
		"thinking": func(ctx context.Context, _ learners.Oracle) error {
			<-ctx.Done()
			return ctx.Err()
		},
	} {
		s := search(t, "x1", "mmq:lies=2")
		if name == "thinking" {
			s.Patience = 50 * time.Millisecond
		}
		s.Method = catalog.Method{Learner: name}
		s.Method.Learn = func(ctx context.Context, o learners.Oracle, _ concepts.Rules, _ uint64) (concepts.Concept, error) {
			if answers, err := o.Ask(ctx, point); err != nil || answers[0] == concepts.True {
				return s.Recipe.Draw(s.Seed).Target, err
			}
			return nil, loop(ctx, o)
		}
		if w := run(t, s).Worst; !errors.Is(w.Failure, learners.ErrStuck) || len(w.Points) > 1 {
			t.Errorf("%s: %v, with lies at %q", name, w.Failure, w.Points)
		}
	}
}

func TestASearchThatIsCutShortKeepsItsWorst(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := search(t, "mdnf:n=16,terms=4,width=3", "mmq:lies=4")
	var played atomic.Int64
	s.Played = func(worst.Trial) {
		if played.Add(1) == 30 {
			cancel()
		}
	}
	found, err := s.Run(ctx)
	if !errors.Is(err, context.Canceled) || found.Worst.Total() <= found.Honest.Total() || cost(t, s, found.Worst.Points...) != found.Worst.Total() {
		t.Errorf("%v: honestly %d, and at worst %d", err, found.Honest.Total(), found.Worst.Total())
	}
}

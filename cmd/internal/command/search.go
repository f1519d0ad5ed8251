package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// statusWidth leaves room on a line of 80 characters for a spinner and a clock.
	statusWidth = 68
	// A run is pointed out once it has lasted slowRun, and slowFactor times as long
	// as any that gave an answer.
	slowRun, slowFactor = 10 * time.Second, 5
)

// A Search follows the hunt for a command's causes, for a person who is waiting.
// It sees both the runs and the hypotheses, so it is for a learner in the teacher's process.
type Search struct {
	Command Switches
	// MostCauses stops a learner that proposes more.
	MostCauses int

	mu      sync.Mutex
	runs    int
	slowest time.Duration // of the runs that gave an answer
	started []time.Time   // of those in progress
	causes  *concepts.DNF
}

// Run is [Switches.Run].
func (s *Search) Run(ctx context.Context, p concepts.Point) (teacher.Run, error) {
	start := time.Now()
	s.mu.Lock()
	s.started = append(s.started, start)
	s.mu.Unlock()

	r, err := s.Command.Run(ctx, p)

	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.started, start)
	s.runs, s.started = s.runs+1, slices.Delete(s.started, i, i+1)
	if err == nil && r.Outputs[0] != concepts.Unanswered {
		s.slowest = max(s.slowest, time.Since(start))
	}
	return r, err
}

// Status says in one line how the search stands.
func (s *Search) Status() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	text := show.Count(s.runs, "run")
	if len(s.started) > 0 && time.Since(s.started[0]) > max(slowRun, slowFactor*s.slowest) {
		return fmt.Sprintf("%s; this one has taken %v: --timeout cuts a hang short", text, time.Since(s.started[0]).Round(time.Second))
	}
	if s.causes == nil || s.causes.Len() == 0 {
		return text + "; no cause yet"
	}
	var causes []string
	for _, t := range formula.ShortestFirst(s.causes) {
		causes = append(causes, play.Cause(concepts.Assignments{Names: s.Command.Names}, t))
	}
	return show.Shorten(fmt.Sprintf("%s; %s so far: %s", text, show.Count(len(causes), "cause"), strings.Join(causes, "; ")), statusWidth)
}

// Watch is a [play.Decorator].
func (s *Search) Watch(lesson *client.Lesson, o learners.Oracle) learners.Oracle {
	return watcher{o, s, lesson.Rules().Domain}
}

type watcher struct {
	learners.Oracle
	search *Search
	domain concepts.Domain
}

func (w watcher) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	s := w.search
	if causes, ok := h.(*concepts.DNF); ok && w.domain.Admit(h) == nil {
		if causes.Len() > s.MostCauses {
			return "", false, fmt.Errorf("there are more than %d causes. Leave out the switches that they have in common, or raise --max-causes", s.MostCauses)
		}
		s.mu.Lock()
		s.causes = causes
		s.mu.Unlock()
	}
	return w.Oracle.Guess(ctx, h)
}

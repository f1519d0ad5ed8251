package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/show"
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

	record Record

	mu      sync.Mutex
	runs    int
	slowest time.Duration // of the runs that gave an answer
	started []time.Time   // of those in progress
	causes  *concepts.DNF
}

// A Record visits the runs of a lesson in order, with what they printed.
type Record func(visit func(teacher.Run)) error

// Begin takes the record that the report will quote. It refuses one in which another
// timeout has decided what a run means.
func (s *Search) Begin(record Record) error {
	s.record = record
	fit := true
	if err := record(func(r teacher.Run) { fit = fit && s.Command.fits(r) }); err != nil || fit {
		return err
	}
	return errors.New("--data has runs that another --timeout cut short: give the same one, or another folder")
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
		causes = append(causes, play.Cause(s.domain(), t))
	}
	return show.Shorten(fmt.Sprintf("%s; %s so far: %s", text, show.Count(len(causes), "cause"), strings.Join(causes, "; ")), statusWidth)
}

// Proposed tells the status of the learner's latest hypothesis. It fails if that
// has too many causes.
func (s *Search) Proposed(h concepts.Concept) error {
	causes, ok := h.(*concepts.DNF)
	if !ok || s.domain().Admit(h) != nil {
		return nil
	}
	if causes.Len() > s.MostCauses {
		return fmt.Errorf("there are more than %d causes. Leave out the switches that they have in common, or raise --max-causes", s.MostCauses)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.causes = causes
	return nil
}

func (s *Search) domain() concepts.Assignments { return concepts.Assignments{Names: s.Command.Names} }

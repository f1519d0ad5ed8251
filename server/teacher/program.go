package teacher

import (
	"context"
	"errors"

	"github.com/fallible/fallible/concepts"
)

// ErrProgram refuses a call because the program that is the target cannot be
// run, or gives nothing to learn from. Only its operator can mend that.
var ErrProgram = errors.New("the target cannot be tested")

// A Program is a real target. Only the operator of a teacher can supply one: the
// protocol cannot name it, and a stored lesson holds no more than its fingerprint.
type Program struct {
	Domain concepts.Domain
	// Class is announced unless the operator promises a narrower one.
	Class concepts.Class
	// Fingerprint changes with whatever would change the program's answers.
	Fingerprint string
	// Jobs is how many runs may be in progress at once, at least 1.
	Jobs int
	// Shared lets all lessons on the program keep one record of runs, so that a
	// lesson with new rules profits from the last.
	Shared bool
	// Run runs the program once, and fills in all of the result but Test. It fails
	// with [ErrProgram], or with the context's error.
	Run func(ctx context.Context, p concepts.Point) (Run, error)
	// Target returns what answers a lesson's queries by runs. It must keep nothing
	// that it could not work out again from the runner's record, as a lesson may be
	// rebuilt at any time.
	Target func(Runner, Setup) Target
}

// A Run is what a program did at one point.
type Run struct {
	Point concepts.Point
	// Outputs has the one answer of a command, or one for each letter of a word.
	Outputs []concepts.Answer
	// Test says that the teacher chose the point to test a hypothesis.
	Test bool
	// Printed is the end of what the program wrote. It is for the operator: a
	// learner never gets it, and a [Runner] leaves it out.
	Printed string
}

// A Runner is a [Target]'s only way to a [Program]. It keeps the record of runs.
type Runner interface {
	// Run runs the program once for each of the points, which may repeat, and
	// returns the results in the same order. Each run joins the record as it ends,
	// so after an error the record has those that did.
	Run(ctx context.Context, points []concepts.Point, test bool) ([]Run, error)
	// Record returns every run of the lesson, also those from before a restart.
	// It only grows. The slice is shared: only read it.
	Record() []Run
}

// InMemory is a [Runner] that runs one point after another, and keeps its record
// in memory. It serves to try a [Target] on a simulated program.
type InMemory struct {
	Program func(ctx context.Context, p concepts.Point) (Run, error)
	Runs    []Run
}

// Run implements [Runner].
func (m *InMemory) Run(ctx context.Context, points []concepts.Point, test bool) ([]Run, error) {
	first := len(m.Runs)
	for _, p := range points {
		r, err := m.Program(ctx, p)
		if err != nil {
			return nil, err
		}
		r.Test = test
		m.Runs = append(m.Runs, r)
	}
	return m.Runs[first:], nil
}

// Record implements [Runner].
func (m *InMemory) Record() []Run { return m.Runs }

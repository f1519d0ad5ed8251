package switches

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/culprit"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// conflictSize is that of the largest conflict that is sure to be told from chance.
	conflictSize = 3
	// conflictRisk is the probability with which such a conflict may be taken for
	// chance, each time that it is met.
	conflictRisk = 0.005
	// silentLead is by how many the silent neighbours of a setting must outnumber the
	// others to show a conflict. Where a tenth of all settings are silent at random,
	// that misleads once in 700 times.
	silentLead = 3
	// mostSearches bounds the searches for conflicts, which take some twenty runs each.
	mostSearches = 300
)

var errTangled = fmt.Errorf("%w: too many settings give no answer for the conflicts to be mapped. Leave out switches that "+
	"need or exclude others, or have the command add what a setting needs", teacher.ErrProgram)

// conflicts works out where the command gives no answer. Some settings are silent
// by chance, and a neighbour can stand in for them. But two flags that do not build
// together spoil every setting with both, and the tests must go round those.
//
// A conflict is a cause of silence, and is found as causes of failure are. The
// counterexamples are the runs on record, taken in order.
type conflicts struct {
	ledger *ledger
	domain concepts.Assignments
	seed   uint64
	jobs   int

	theory   *culprit.Theory // nil before the first update
	examined int             // runs
	searches int
	probes   map[concepts.Point]bool // the settings that were run to find conflicts
	tried    *concepts.DNF           // the conflicts that have been run in other company
}

func (c *conflicts) start() {
	c.examined, c.searches, c.probes, c.tried = 0, 0, map[concepts.Point]bool{}, concepts.NewDNF()
	c.theory = &culprit.Theory{Test: c.silent, Random: concepts.Rand(c.seed, "conflicts"), Batch: c.jobs, Noise: culprit.Belief{
		culprit.NewNoise(culprit.Rare, culprit.Rare, 0.7),
		culprit.NewNoise(culprit.Rare, 0.1, 0.2),
		culprit.NewNoise(culprit.Rare, 0.3, 0.1),
	}}
}

// known returns the function that is true where no answer is to be had.
func (c *conflicts) known() *concepts.DNF { return c.theory.Causes() }

// silent says of each point whether its first run gave no answer.
func (c *conflicts) silent(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	tallies, err := c.ledger.runOnce(ctx, points, true)
	answers := make([]concepts.Answer, len(tallies))
	for i, t := range tallies {
		answers[i], c.probes[t.point] = concepts.AnswerOf(t.first == concepts.Unanswered), true
	}
	return answers, err
}

// update examines the runs that it has not seen. After an error, as after a
// restart, it begins with the first again, which leads to the same place for free.
func (c *conflicts) update(ctx context.Context) error {
	if c.theory == nil {
		c.start()
	}
	for ; c.examined < len(c.ledger.runs()); c.examined++ {
		if err := c.examine(ctx, c.ledger.runs()[c.examined]); err != nil {
			c.theory = nil
			return err
		}
	}
	return nil
}

func (c *conflicts) examine(ctx context.Context, r teacher.Run) error {
	if c.refutes(r) {
		return c.refine(ctx, r.Point)
	}
	if r.Outputs[0] != concepts.Unanswered || !r.Test || c.probes[r.Point] || c.known().Eval(r.Point) {
		return nil
	}
	if region, err := c.inRegion(ctx, r.Point); !region {
		return err
	}
	return c.refine(ctx, r.Point)
}

// refutes reports whether a run gave an answer in spite of a conflict.
func (c *conflicts) refutes(r teacher.Run) bool {
	return r.Outputs[0] != concepts.Unanswered && c.known().Eval(r.Point)
}

// inRegion reports whether the neighbours of a silent setting are silent too.
func (c *conflicts) inRegion(ctx context.Context, p concepts.Point) (bool, error) {
	// Under a conflict, only a neighbour that differs in one of its switches answers.
	// chance is that of as many answers in a row as have been seen.
	chance, answered, silent := 1.0, 0, 0
	for _, v := range c.theory.Random.Perm(len(p)) {
		answers, err := c.silent(ctx, p.Flip(v))
		if err != nil {
			return false, err
		}
		if answers[0] == concepts.True {
			silent++
		} else {
			chance *= float64(conflictSize-answered) / float64(len(p)-answered)
			answered++
		}
		if chance < conflictRisk || silent == answered+silentLead {
			break
		}
	}
	return chance >= conflictRisk, nil
}

// refine makes the conflicts right at p, and at the answered runs examined so far.
func (c *conflicts) refine(ctx context.Context, p concepts.Point) error {
	c.searches++
	if c.searches > mostSearches {
		return errTangled
	}
	err := c.theory.Refine(ctx, p)
	if errors.Is(err, culprit.ErrContradiction) {
		return errTangled
	}
	if err != nil {
		return err
	}
	earlier := c.ledger.runs()[:c.examined+1]
	if i := slices.IndexFunc(earlier, c.refutes); i >= 0 {
		return c.refine(ctx, earlier[i].Point)
	}
	return c.tryInCompany(ctx)
}

// tryInCompany runs each new conflict with many other switches on, and with few. If
// one lifts it, as a patch does that another needs, or if it lacks one, update will see that.
func (c *conflicts) tryInCompany(ctx context.Context) error {
	var points []concepts.Point
	fresh, _ := c.known().Changes(c.tried)
	for _, conflict := range fresh {
		for _, density := range []float64{1, 0.8, 0.2, 0.05} {
			d := newDraft(c.domain, conflict, slices.Collect(c.known().Without(conflict).Terms()))
			if d.require() {
				points = append(points, d.fill(density, c.theory.Random))
			}
		}
	}
	c.tried = c.known()
	_, err := c.silent(ctx, points...)
	return err
}

package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/teacher"
	"github.com/fallible/fallible/server/whole"
)

// MaxLessons bounds the lessons of one experiment, whose costs are all kept.
const MaxLessons = 1 << 22

// partialSuffix keeps the files of an experiment that was cut short from replacing whole ones.
const partialSuffix = "-partial"

// A Lab is the algorithms that experiments can name.
type Lab struct {
	Catalog catalog.Catalog
	// Adversaries defaults to [adversary.Builtin].
	Adversaries adversary.Catalog
}

// A Plan is an experiment whose every setting has been checked.
type Plan struct {
	experiment Experiment
	points     []planned
	inputs     []string // the files that were read
}

type planned struct {
	Point
	recipe *challenge.Recipe
	method catalog.Method
}

// Plan reads the files of an experiment and chooses its methods, so that a
// mistake at the last value shows before the first lesson is played.
func (l Lab) Plan(e Experiment) (*Plan, error) {
	plan := &Plan{experiment: e}
	for i, panel := range e.Panels {
		if !slices.Contains([]Measure{"", Queries, Membership, Equivalence, Resets, Symbols}, panel.Measure) {
			return nil, fmt.Errorf("the measure is %q, want queries, membership, equivalence, resets or symbols", string(panel.Measure))
		}
		for j, series := range panel.Series {
			for _, value := range panel.Values {
				setting := series.At(value)
				if setting == (Setting{}) {
					continue
				}
				p, err := l.prepare(setting, e.Budget, plan.readFile)
				if err != nil {
					return nil, fmt.Errorf("%s at %s=%s: %w", series.Name, panel.Parameter, value, err)
				}
				if (panel.Measure == Resets || panel.Measure == Symbols) && !concepts.HasOutputs(p.recipe.Rules.Domain) {
					return nil, fmt.Errorf("only a machine with outputs is paid in %v", panel.Measure)
				}
				p.Panel, p.Series, p.Value, p.Bound = i, j, value, math.NaN()
				if x, err := strconv.ParseFloat(value, 64); err == nil && series.Bound != nil {
					p.Bound = series.Bound.At(x)
				}
				plan.inputs = slices.Concat(plan.inputs, p.recipe.Files(), strings.Fields(p.Setting.Exec))
				plan.points = append(plan.points, p)
			}
		}
	}
	if len(plan.points) == 0 {
		return nil, errors.New("the experiment has nothing to measure")
	}
	if most := MaxLessons / len(plan.points); e.Seeds < 1 || e.Seeds > most {
		return nil, fmt.Errorf("the number of seeds is %d, want 1 to %d", e.Seeds, most)
	}
	return plan, nil
}

func (p *Plan) readFile(name string) ([]byte, error) {
	p.inputs = append(p.inputs, name)
	return challenge.ReadFile(name)
}

// Check says why [Results.Save] could not write to a folder, or that it would
// overwrite one of the experiment's inputs.
func (p *Plan) Check(folder string) error {
	for _, file := range outputs {
		for _, name := range []string{p.experiment.Name, p.experiment.Name + partialSuffix} {
			if err := whole.Check(filepath.Join(folder, name+file.suffix), p.inputs...); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l Lab) prepare(s Setting, budget int, read func(string) ([]byte, error)) (p planned, err error) {
	s.Name, s.Reveal = "experiment", teacher.RevealFaults
	s.Budget = min(cmp.Or(s.Budget, budget), cmp.Or(budget, s.Budget))
	if p.recipe, err = challenge.Compile(s.Challenge, challenge.Env{ReadFile: read, Adversaries: withWorst(l.Adversaries)}); err != nil {
		return p, err
	}
	if s.Exec != "" {
		p.method = bridge.Program{Command: s.Exec, Idle: bridge.DefaultIdle}.Method()
	} else {
		p.method, err = l.Catalog.Choose(p.recipe.Rules, s.Learner, s.Wrapper, read)
	}
	s.Learner, s.Price = p.method.Learner, p.recipe.Rules.Price
	if s.Wrapper == "" || s.Wrapper == catalog.Auto {
		s.Wrapper = p.method.Wrapper
	}
	p.Setting = s
	return p, err
}

// Lessons returns how many lessons [Plan.Run] plays.
func (p *Plan) Lessons() int { return len(p.points) * p.experiment.Seeds }

// Run plays the lessons, as many at a time as there are processors, and calls
// played, unless nil, after each. Those calls may be concurrent. The results do
// not depend on the order in which lessons end.
//
// If ctx ends first, the error comes with the results of the first seeds that
// every point has had, unless there are none. Their name ends in "-partial".
func (p *Plan) Run(ctx context.Context, played func()) (*Results, error) {
	e := p.experiment
	results := &Results{Experiment: e}
	for _, point := range p.points {
		point.Runs = make([]Run, e.Seeds)
		results.Points = append(results.Points, point.Point)
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Seed by seed, so that cheap and dear lessons mix and progress is steady.
	for n := 0; n < p.Lessons() && running.Err() == nil; n++ {
		i, seed := n%len(p.points), n/len(p.points)
		group.Go(func() (err error) {
			results.Points[i].Runs[seed], err = p.points[i].play(running, e.FirstSeed+uint64(seed))
			if played != nil {
				played()
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return results.partial(), cmp.Or(context.Cause(ctx), err)
	}
	return results, nil
}

// partial keeps only whole seeds. A mean over all the lessons that have ended
// would favour the cheap ones.
func (r *Results) partial() *Results {
	for _, p := range r.Points {
		if i := slices.IndexFunc(p.Runs, func(run Run) bool { return run.Outcome == "" }); i >= 0 {
			r.Seeds = min(r.Seeds, i)
		}
	}
	if r.Seeds == 0 {
		return nil
	}
	for i := range r.Points {
		r.Points[i].Runs = r.Points[i].Runs[:r.Seeds]
	}
	r.Name += partialSuffix
	return r
}

func (p planned) report(ctx context.Context, seed uint64) (play.Report, error) {
	if s := spec.Parse(p.recipe.Adversary()); s.Name == Worst {
		return p.search(ctx, s, seed)
	}
	conn, stop := daemon.Embedded(seed, p.recipe)
	defer stop()
	return play.Open(ctx, conn, p.method, 0)
}

func (p planned) play(ctx context.Context, seed uint64) (Run, error) {
	report, err := p.report(ctx, seed)
	if err != nil {
		return Run{}, err
	}
	report.Rules.Faults = p.recipe.Faults() // which the rules may hide
	run := Run{Seed: seed, Outcome: Solved, Unspent: report.Unspent(), Cost: report.Cost, Elapsed: report.Elapsed}
	if t := report.Told; t != nil {
		run.Faults = t.Unanswered + len(t.Lies) + len(t.FalseCounterexamples)
	}
	if errors.Is(report.Failure, learners.ErrBudget) {
		run.Outcome = BudgetSpent
	} else if !report.Solved {
		run.Outcome, run.Failure = Failed, fmt.Sprint(report.Failure)
	}
	return run, nil
}

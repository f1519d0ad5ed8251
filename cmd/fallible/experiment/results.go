package experiment

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/fallible/fallible/concepts"
)

// Results are an experiment and all its lessons.
type Results struct {
	Experiment
	// Points are in order of panel, series and value.
	Points []Point
}

// A Point is one series at one value of its panel's parameter.
type Point struct {
	Panel, Series int // indices
	Value         string
	// Setting names the learner and wrapper that were chosen, never "auto", and
	// the price that an EQ had.
	Setting Setting
	Bound   float64 // NaN if there is none
	Runs    []Run
}

// A Run is one lesson, as the teacher counted it.
type Run struct {
	Seed    uint64
	Outcome Outcome
	Cost    concepts.Cost
	Faults  int // points unanswered, lies and false counterexamples really told
	Unspent int // omissions or lies that the teacher had left
	Elapsed time.Duration
	Failure string // why, if the outcome is Failed
}

// An Outcome says how a lesson ended.
type Outcome string

// The outcomes. A lesson fails if the learner is stuck or wrong, or an EQ undecided.
const (
	Solved      Outcome = "solved"
	BudgetSpent Outcome = "budget spent"
	Failed      Outcome = "failed"
)

// A Summary describes the runs of a point. It leaves none out. One that was not
// solved counts what it had spent, and if its budget ran out, the whole budget.
// Solving it would have cost more, so the mean is then only a lower bound.
type Summary struct {
	BudgetSpent, Failed int
	// Low and High are the 95% confidence interval of the mean, by Student's t.
	// One run gives none, and they are NaN.
	Mean, Low, High, Max float64
	Faults, Unspent      float64 // the means
	Verdict              Verdict
}

// Censored reports whether a run ended unsolved.
func (s Summary) Censored() bool { return s.BudgetSpent+s.Failed > 0 }

// A Verdict says how measurements stand to a bound. It is empty if there is none.
type Verdict string

// The verdicts. For a bound on the mean they speak of its confidence interval.
const (
	Holds        Verdict = "holds"        // all on the bound's side
	Contradicted Verdict = "contradicted" // a run, or the whole interval, is beyond it
	Touches      Verdict = "touches"      // the interval contains the bound
	Open         Verdict = "open"         // too few runs, or unsolved ones, to say
)

// Summarise returns the summary of a point.
func (r *Results) Summarise(p Point) Summary {
	panel := r.Panels[p.Panel]
	var s Summary
	var costs, faults, unspent []float64
	for _, run := range p.Runs {
		cost := panel.Measure.of(run.Cost, p.Setting.Price)
		switch run.Outcome {
		case BudgetSpent:
			s.BudgetSpent++
			if panel.Measure == "" || panel.Measure == Queries {
				cost = float64(p.Setting.Budget) // a last batch may have been refused whole
			}
		case Failed:
			s.Failed++
		}
		costs, faults = append(costs, cost), append(faults, float64(run.Faults))
		unspent = append(unspent, float64(run.Unspent))
	}
	s.Mean, s.Max, s.Faults = stat.Mean(costs, nil), slices.Max(costs), stat.Mean(faults, nil)
	s.Unspent = stat.Mean(unspent, nil)
	s.Low, s.High = math.NaN(), math.NaN()
	if n := float64(len(costs)); n > 1 {
		margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdErr(stat.StdDev(costs, nil), n)
		s.Low, s.High = max(0, s.Mean-margin), s.Mean+margin
	}
	if !math.IsNaN(p.Bound) {
		s.Verdict = s.against(panel.Series[p.Series].Bound.Kind, p.Bound)
	}
	return s
}

// against judges a bound. Unsolved runs can only hide cost, so with them a
// figure above the bound still counts, and one below it does not.
func (s Summary) against(kind Kind, bound float64) Verdict {
	low, high, above, below := s.Low, s.High, Contradicted, Holds
	switch kind {
	case EveryRunAtMost:
		low, high = s.Max, s.Max
	case MeanAtLeast:
		above, below = Holds, Contradicted
	}
	switch {
	case low > bound:
		return above
	case s.Censored() || math.IsNaN(low):
		return Open
	case high < bound || high == bound && kind != MeanAtLeast:
		return below
	}
	return Touches
}

package play

import (
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
)

// Testing sums up the runs of a program that is the target.
type Testing struct {
	// Runs counts all. Tests are those that the teacher chose.
	Runs, Tests, Unanswered int
	// Findings is nil unless a hypothesis has passed.
	Findings *concepts.Findings
	// CostToResult is what had been charged when that was first proposed.
	CostToResult concepts.Cost
}

// testing reports the runs, how flaky they were, and what they rule out.
func (r Report) testing() []Field {
	t := r.Testing
	if t == nil {
		return nil
	}
	runs := Field{
		Label: "runs", Text: show.Sprintf("%d, of which %d were the teacher's tests and %d gave no answer", t.Runs, t.Tests, t.Unanswered),
		JSON: map[string]any{"runs": t.Runs, "tests": t.Tests, "unanswered_runs": t.Unanswered},
	}
	if t.Findings == nil {
		return []Field{runs}
	}
	if concepts.HasOutputs(r.Rules.Domain) {
		found := t.CostToResult.Total(r.Rules.Price)
		runs.Lines, runs.JSON["cost_to_result"] = []string{show.Sprintf("the result was found at a cost of %d; the rest tested it", found)}, found
	}
	return []Field{runs, flakiness(t.Findings.Flakiness), rulesOut(t.Findings)}
}

func flakiness(flakes []concepts.Flake) Field {
	var seen []string
	byKind := map[string]any{}
	for _, f := range flakes {
		byKind[strings.ReplaceAll(f.Kind, " ", "_")] = map[string]int{"seen": f.Seen, "of": f.Of}
		if f.Seen > 0 {
			seen = append(seen, show.Sprintf("%s in %d of %d runs (%.0f%%)", f.Kind, f.Seen, f.Of, 100*float64(f.Seen)/float64(f.Of)))
		}
	}
	if seen == nil {
		seen = []string{"no run disagrees with the result"}
	}
	return Field{Label: "flaky", Text: strings.Join(seen, "; "), JSON: map[string]any{"flakiness": byKind}}
}

func rulesOut(f *concepts.Findings) Field {
	field := Field{Label: "tested", JSON: map[string]any{"rules_out": f.RulesOut}}
	if len(f.RulesOut) > 0 {
		field.Text, field.Lines = f.RulesOut[0], f.RulesOut[1:]
	}
	if f.Risk > 0 {
		field.JSON["risk"] = f.Risk
	}
	return field
}

package experiment

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/whole"
)

// outputs are the files of an experiment, each named by it and a suffix.
var outputs = []struct {
	suffix string
	write  func(*Results, io.Writer) error
}{{"-runs.csv", (*Results).WriteRuns}, {".csv", (*Results).WriteMeans}, {".svg", (*Results).WritePlot}, {".pdf", (*Results).WritePDF}}

// Save writes NAME.svg, NAME.pdf, NAME.csv with the means and NAME-runs.csv with
// every lesson into a folder that exists, and returns their paths.
func (r *Results) Save(folder string) ([]string, error) {
	var paths []string
	for _, file := range outputs {
		path := filepath.Join(folder, r.Name+file.suffix)
		if err := whole.Write(path, 0o666, func(w io.Writer) error { return file.write(r, w) }); err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// place returns the columns with which every row of CSV starts.
func (r *Results) place(p Point) []any {
	panel := r.Panels[p.Panel]
	return []any{panel.Title, panel.Series[p.Series].Name, panel.Parameter, p.Value}
}

func (r *Results) second(p Point) Binding { return r.Panels[p.Panel].Series[p.Series].Second }

// WriteMeans writes CSV with a row for each point.
func (r *Results) WriteMeans(w io.Writer) error {
	var rows [][]any
	for _, p := range r.Points {
		panel, s := r.Panels[p.Panel], r.Summarise(p)
		var kind Kind
		if s.Verdict != "" {
			kind = panel.Series[p.Series].Bound.Kind
		}
		rows = append(rows, append(r.place(p), panel.Measure, len(p.Runs), s.BudgetSpent, s.Failed,
			s.Mean, s.Censored(), s.Low, s.High, s.Max, s.Faults, p.Bound, kind, s.Verdict,
			s.Unspent, r.second(p).Parameter, r.second(p).Value))
	}
	return writeCSV(w, "measure,runs,budget_spent,failed,mean,mean_is_lower_bound,ci95_low,ci95_high,max,mean_faults,bound,bound_kind,verdict,"+
		"mean_unspent,parameter_2,value_2", rows)
}

// WriteRuns writes CSV with a row for each lesson, and the flags that repeat it.
func (r *Results) WriteRuns(w io.Writer) error {
	var rows [][]any
	for _, p := range r.Points {
		s := p.Setting
		for _, run := range p.Runs {
			rows = append(rows, append(r.place(p), s.Target, s.Oracle, s.Counterexample, s.Budget, s.Learner, s.Wrapper, run.Seed,
				run.Outcome, run.Cost.Membership, run.Cost.Equivalence, run.Faults, run.Elapsed.Seconds(), run.Failure,
				run.Unspent, s.Exec, r.second(p).Parameter, r.second(p).Value, run.Cost.Resets, run.Cost.Symbols))
		}
	}
	return writeCSV(w, "target,oracle,counterexample,max_queries,learner,wrapper,seed,outcome,membership,equivalence,faults,seconds,failure,"+
		"unspent,exec,parameter_2,value_2,resets,symbols", rows)
}

func writeCSV(w io.Writer, columns string, rows [][]any) error {
	records := [][]string{strings.Split("panel,series,parameter,value,"+columns, ",")}
	for _, row := range rows {
		record := make([]string, len(row))
		for i, value := range row {
			record[i] = cell(value)
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// cell returns a value as a spreadsheet should see it: NaN as empty, and text
// that could pass for a formula after an apostrophe.
func cell(value any) string {
	if x, ok := value.(float64); ok {
		if math.IsNaN(x) {
			return ""
		}
		return strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64)
	}
	text := fmt.Sprint(value)
	if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

// WriteTable writes the means for people to read.
func (r *Results) WriteTable(w io.Writer) error {
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, p := range r.Points {
		panel, s := r.Panels[p.Panel], r.Summarise(p)
		if i == 0 || r.Points[i-1].Panel != p.Panel {
			fmt.Fprintf(table, "\n%s: mean %s over %s\n", panel.Title, panel.Measure, show.Count(r.Seeds, "seed"))
			fmt.Fprintf(table, "series\t%s\tmean\t95%% interval\tfaults\t\n", panel.Parameter)
		}
		mean, interval, notes := figure(s.Mean), "", []string{}
		if !math.IsNaN(s.Low) {
			interval = figure(s.Low) + " to " + figure(s.High)
		}
		if s.Verdict != "" {
			notes = append(notes, fmt.Sprintf("%s %s: %s", panel.Series[p.Series].Bound.Kind, figure(p.Bound), s.Verdict))
		}
		if s.Censored() {
			mean, notes = "≥ "+mean, append(notes, unsolved(p, s)...)
		}
		if s.Unspent > 0 && !s.Censored() {
			notes = append(notes, figure(max(s.Unspent, 0.1))+" unspent")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", panel.Series[p.Series].Name, p.Value, mean, interval, figure(s.Faults), strings.Join(notes, "; "))
	}
	table.Flush()
	for line := range strings.Lines(strings.TrimLeft(text.String(), "\n")) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// unsolved says what became of the runs of p that were not solved.
func unsolved(p Point, s Summary) (notes []string) {
	if s.BudgetSpent > 0 {
		notes = append(notes, fmt.Sprintf("%d hit the budget of %s", s.BudgetSpent, figure(float64(p.Setting.Budget))))
	}
	for _, run := range p.Runs {
		if run.Outcome == Failed {
			return append(notes, fmt.Sprintf("%d failed (seed %d: %s)", s.Failed, run.Seed, run.Failure))
		}
	}
	return notes
}

// figure writes a count as people read it.
func figure(x float64) string {
	switch {
	case x >= 1e9:
		return strconv.FormatFloat(x, 'e', 1, 64)
	case x < 100 && x != math.Round(x):
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return show.Sprintf("%.0f", x)
}

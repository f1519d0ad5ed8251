package experiment_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/cmd/fallible/experiment"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

var lab = experiment.Lab{Catalog: catalog.Builtin()}

// The parity learner asks n+1 points, and the teacher's yes is one query more.
func Example() {
	panel, _ := experiment.Sweep(challenge.Challenge{Target: "parity:n={n}"}, "n", []string{"10", "100"}, "parity+none")
	lab := experiment.Lab{Catalog: catalog.Builtin()}
	plan, _ := lab.Plan(experiment.Experiment{Name: "parities", Seeds: 5, Budget: 50, Panels: []experiment.Panel{panel}})
	results, _ := plan.Run(context.Background(), nil)
	_ = results.WriteTable(os.Stdout)
	// Output:
	// Learning parity under MQ: mean queries over 5 seeds
	// series       n    mean  95% interval  faults
	// parity+none  10   12    12 to 12      0
	// parity+none  100  ≥ 50  50 to 50      0       5 hit the budget of 50
}

func run(t *testing.T, lab experiment.Lab, e experiment.Experiment) *experiment.Results {
	t.Helper()
	plan, err := lab.Plan(e)
	if err != nil {
		t.Fatal(err)
	}
	var played atomic.Int64
	results, err := plan.Run(t.Context(), func() { played.Add(1) })
	if err != nil || int(played.Load()) != plan.Lessons() {
		t.Fatalf("played %d of %d lessons: %v", played.Load(), plan.Lessons(), err)
	}
	return results
}

func sweep(t *testing.T, c challenge.Challenge, over string, methods ...string) experiment.Experiment {
	t.Helper()
	parameter, values, _ := strings.Cut(over, "=")
	panel, err := experiment.Sweep(c, parameter, strings.Split(values, ","), methods...)
	if err != nil {
		t.Fatal(err)
	}
	return experiment.Experiment{Name: "test", Seeds: 6, Panels: []experiment.Panel{panel}}
}

// table reads what write writes, as one map for each row.
func table(t *testing.T, write func(io.Writer) error) (rows []map[string]string) {
	t.Helper()
	var data bytes.Buffer
	err := write(&data)
	records, unread := csv.NewReader(&data).ReadAll()
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// labels returns the texts of the plot, which must be well-formed XML.
func labels(t *testing.T, r *experiment.Results) []string {
	t.Helper()
	var data bytes.Buffer
	var svg struct {
		Texts  []string `xml:"g>text"`
		Turned []string `xml:"g>g>text"`
	}
	if err := errors.Join(r.WritePlot(&data), xml.Unmarshal(data.Bytes(), &svg)); err != nil || bytes.Contains(data.Bytes(), []byte("NaN")) {
		t.Fatalf("the plot is broken: %v", err)
	}
	return append(svg.Texts, svg.Turned...)
}

// Each claim is planned in full, and played at its first two values.
func TestClaimsHold(t *testing.T) {
	for _, e := range experiment.Claims() {
		t.Run(e.Name, func(t *testing.T) {
			if _, err := lab.Plan(e); err != nil {
				t.Fatal(err)
			}
			e.Seeds = max(1, e.Seeds/20)
			for i := range e.Panels {
				e.Panels[i].Values = e.Panels[i].Values[:2]
			}
			results := run(t, lab, e)
			for _, p := range results.Points {
				s, bounded := results.Summarise(p), e.Panels[p.Panel].Series[p.Series].Bound != nil
				if s.Censored() || s.Verdict == experiment.Contradicted || bounded == (s.Verdict == "") {
					t.Errorf("%+v at %s: %+v against the bound %v", p.Setting, p.Value, s, p.Bound)
				}
			}
			if !slices.Contains(labels(t, results), e.Panels[0].Title) {
				t.Error("the plot lacks its title")
			}
		})
	}
}

// The values are worked out from the papers' formulas.
func TestBounds(t *testing.T) {
	for _, test := range []struct {
		claim         string
		panel, series int
		x, want       float64
	}{
		{"theorem-10", 0, 0, 2, 3*32*256 + 3*(32*17+1)},
		{"theorem-15", 1, 0, 8, 34 * (128 + 17)},
		{"theorem-17", 0, 0, 2, 65 * 69},
		{"theorem-1", 0, 0, 2, 4.5},
		{"lemma-2", 0, 0, 4, 2.53125},
		{"lemma-5", 0, 0, 2, 12},
		{"lemma-5", 0, 1, 2, 2 * 31 * 31 / 256.0},
		{"theorem-2", 0, 0, 0.5, 2065},
	} {
		claims := experiment.Claims()
		e := claims[slices.IndexFunc(claims, func(e experiment.Experiment) bool { return e.Name == test.claim })]
		if got := e.Panels[test.panel].Series[test.series].Bound.At(test.x); math.Abs(got-test.want) > 1e-9 {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestRunsAreTheLessonsOfTheirSeeds(t *testing.T) {
	c := challenge.Challenge{Target: "mdnf:n=12,terms=3,width=3", Oracle: "mmq:lies=1,adversary=first"}
	e := sweep(t, c, "false-counterexamples=0,2", "angluin+split")
	e.FirstSeed = 40
	for i, row := range table(t, run(t, lab, e).WriteRuns) {
		c.FalseCounterexamples = 2 * (i / e.Seeds)
		lesson := direct.Open(t, c, uint64(40+i%e.Seeds))
		method, err := lab.Catalog.Choose(lesson.Rules, row["learner"], row["wrapper"], nil)
		if err == nil {
			_, err = method.Learn(t.Context(), lesson, lesson.Rules, 0)
		}
		got := row["seed"] + " " + row["membership"] + " " + row["equivalence"] + " " + row["faults"]
		if want := fmt.Sprint(40+i%e.Seeds, lesson.Cost().Membership, lesson.Cost().Equivalence, 1+c.FalseCounterexamples); got != want || err != nil {
			t.Errorf("row %d has %s, want %s: %v", i, got, want, err)
		}
	}
}

func TestSummaries(t *testing.T) {
	const solved, spent, failed = experiment.Solved, experiment.BudgetSpent, experiment.Failed
	for _, test := range []struct {
		last        experiment.Outcome // of the runs that cost 10, 20 and 30, on a budget of 60
		kind        experiment.Kind
		bound, mean float64
		want        experiment.Verdict
	}{
		{solved, experiment.EveryRunAtMost, 30, 20, experiment.Holds},
		{solved, experiment.EveryRunAtMost, 29, 20, experiment.Contradicted},
		{solved, experiment.MeanAtMost, 45, 20, experiment.Holds},
		{solved, experiment.MeanAtMost, 44, 20, experiment.Touches},
		{solved, experiment.MeanAtLeast, 45, 20, experiment.Contradicted},
		{spent, experiment.MeanAtMost, 1000, 30, experiment.Open},
		{spent, experiment.EveryRunAtMost, 59, 30, experiment.Contradicted},
		{failed, experiment.MeanAtLeast, 1000, 20, experiment.Open},
	} {
		r := experiment.Results{}
		r.Panels = []experiment.Panel{{Series: []experiment.Series{{Bound: &experiment.Bound{Kind: test.kind}}}}}
		p := experiment.Point{Bound: test.bound}
		p.Setting.Budget, p.Setting.Price = 60, 1
		for i, outcome := range []experiment.Outcome{solved, solved, test.last} {
			p.Runs = append(p.Runs, experiment.Run{Outcome: outcome, Cost: concepts.Cost{Membership: 10*i + 9, Equivalence: 1}})
		}
		s := r.Summarise(p)
		if s.Mean != test.mean || s.Verdict != test.want || s.Censored() != (test.last != solved) {
			t.Errorf("%+v: got %+v", test, s)
		}
		if want := 20 + 4.3027*10/math.Sqrt(3); test.last == solved && math.Abs(s.High-want) > 0.001 { // t for two degrees of freedom
			t.Errorf("the interval ends at %v, want %v", s.High, want)
		}
	}
}

func TestOwnLearnerThatFails(t *testing.T) {
	own := lab
	own.Catalog.Learners = append(slices.Clone(lab.Catalog.Learners), learners.Learner{
		Name: "=<quitter>&", Classes: []concepts.Class{concepts.ClassBoolean},
		Learn: func(context.Context, learners.Oracle, concepts.Rules, uint64) (concepts.Concept, error) {
			return nil, learners.ErrStuck
		},
	})
	e := sweep(t, challenge.Challenge{Target: "x1&x2", Counterexample: "{style}"}, "style=minimal,maximal", "=<quitter>&")
	e.Seeds = 1
	results := run(t, own, e)
	for _, row := range table(t, results.WriteMeans) {
		if row["series"] != "'=<quitter>&" || row["failed"] != "1" || row["mean_is_lower_bound"] != "true" || row["ci95_low"] != "" {
			t.Errorf("got %v", row)
		}
	}
	for _, want := range []string{"=<quitter>&", "maximal", "some runs failed, and count what they had spent"} {
		if got := labels(t, results); !slices.Contains(got, want) {
			t.Errorf("the plot has %q, and lacks %q", got, want)
		}
	}
}

func TestAnInterruptKeepsWholeSeeds(t *testing.T) {
	e := sweep(t, challenge.Challenge{Target: "mdnf:n={n}"}, "n=16,32")
	e.Seeds = 10_000
	plan, err := lab.Plan(e)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var played atomic.Int64
	cut, err := plan.Run(ctx, func() {
		if played.Add(1) == 500 {
			cancel()
		}
	})
	if err == nil || cut == nil || cut.Name != "test-partial" || cut.Seeds == e.Seeds {
		t.Fatalf("got %v, and results %t", err, cut != nil)
	}
	e.Seeds = cut.Seeds
	if got, want := table(t, cut.WriteMeans), table(t, run(t, lab, e).WriteMeans); !slices.EqualFunc(got, want, maps.Equal) {
		t.Errorf("got %v, and %d seeds give %v", got, e.Seeds, want)
	}
	if none, err := plan.Run(ctx, nil); none != nil || err == nil {
		t.Errorf("with no lesson played, got %v, %v", none, err)
	}
}

func TestGrid(t *testing.T) {
	c := challenge.Challenge{Target: "parity:n={n}"}
	n, price := experiment.Axis{Parameter: "n", Values: []string{"4", "8"}}, experiment.Axis{Parameter: "eq-price", Values: []string{"1", "10", "20"}}
	for want, methods := range map[int][]string{1: {"parity"}, 3: {"parity", "parity+none"}} {
		panels, err := experiment.Grid(c, n, price, methods...)
		if err != nil || len(panels) != want {
			t.Fatalf("%v: got %d panels, %v, want %d", methods, len(panels), err, want)
		}
		results := run(t, lab, experiment.Experiment{Seeds: 1, Panels: panels})
		rows := table(t, results.WriteMeans)
		for _, row := range rows {
			n, _ := strconv.Atoi(row["value"])
			price, _ := strconv.Atoi(row["value_2"])
			if row["mean"] != strconv.Itoa(n+1+price) || len(rows) != 6*len(methods) {
				t.Errorf("one of %d rows is %v", len(rows), row)
			}
		}
		if text := strings.Join(labels(t, results), "\n"); strings.Contains(text, "{") || !strings.Contains(text, "queries (log scale)") {
			t.Errorf("the plot says %q", text)
		}
	}
}

func TestAnAxisIsNamedAfterItsSetting(t *testing.T) {
	for target, want := range map[string]string{"mdnf:n=8,terms={x}": "terms", "parity:n={x}": "n", "x{x}": "x"} {
		e := sweep(t, challenge.Challenge{Target: target}, "x=2,3")
		if got := labels(t, run(t, lab, e)); !slices.Contains(got, want) {
			t.Errorf("%s: the plot says %q, and not %q", target, got, want)
		}
	}
}

func TestWorstIsNoCheaperThanBlindAdversaries(t *testing.T) {
	c := challenge.Challenge{Target: "mdnf:n=12,terms=3,width=3", Oracle: "mmq:lies=2,adversary={a}"}
	e := sweep(t, c, "a=worst,first,boundary,random")
	e.Seeds = 2
	results := run(t, lab, e)
	for _, blind := range results.Points[1:] {
		for i, r := range blind.Runs {
			if dearest := results.Points[0].Runs[i]; dearest.Cost.Total(1) < r.Cost.Total(1) || r.Faults+r.Unspent != 2 {
				t.Errorf("%s: %+v, and the worst found is %+v", blind.Value, r, dearest)
			}
		}
	}
}

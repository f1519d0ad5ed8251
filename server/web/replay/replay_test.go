package replay

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A draft is a lesson whose steps are written by hand.
type draft struct {
	Lesson
	steps []lessons.Step
	cost  concepts.Cost
}

func newDraft(domain concepts.Domain, membership concepts.Membership, target concepts.Concept) *draft {
	rules := concepts.Rules{Domain: domain, Class: concepts.ClassOf(domain, target), Membership: membership, Equivalence: true, Price: 1}
	return &draft{Lesson: Lesson{Rules: rules, Target: target, State: teacher.Abandoned}}
}

func (d *draft) add(step lessons.Step) {
	step.Cost, step.Time = d.cost, time.UnixMilli(int64(len(d.steps)))
	d.steps = append(d.steps, step)
}

func (d *draft) ask(p concepts.Point, answer concepts.Answer) {
	d.cost.Membership++
	d.add(lessons.Step{Record: teacher.Record{Points: []concepts.Point{p}, Answers: []concepts.Answer{answer}}})
}

func (d *draft) guess(h concepts.Concept, outcome concepts.Outcome, counterexample concepts.Point) {
	d.cost.Equivalence++
	d.add(lessons.Step{Hypothesis: h, Record: teacher.Record{Verdict: concepts.Verdict{Outcome: outcome, Counterexample: counterexample}}})
}

// A result is a page, with its queries, its source and the text that it shows.
type result struct {
	*Page
	queries      []query
	source, text string
}

var (
	data = regexp.MustCompile(`(?s)id="data">(.*?)</script>`)
	tags = regexp.MustCompile(`(?s)<script.*?</script>|<style.*?</style>|<.*?>`)
)

func (d *draft) write(t *testing.T) result {
	t.Helper()
	d.Steps = func(yield func(lessons.Step, error) bool) {
		for _, step := range d.steps {
			if !yield(step, nil) {
				return
			}
		}
	}
	r := result{Page: must(Read(&d.Lesson))}
	var page strings.Builder
	if err := r.Write(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	r.source = page.String()
	r.text = html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(r.source, "")), " "))
	if err := json.Unmarshal([]byte(data.FindStringSubmatch(r.source)[1]), &r.queries); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r result) says(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.text, text) {
			t.Errorf("the page lacks %q: %.1500s", text, r.text)
		}
	}
}

func (r result) lacks(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(r.text, text) {
			t.Errorf("the page has %q: %.1500s", text, r.text)
		}
	}
}

var plant = concepts.Assignments{Names: []string{"pump", "valve", "power", "fan"}}

func terms(text string) concepts.Concept { return must(formula.ParseIn(plant, text)) }

func TestOnlyALieBeforeTheLastHypothesisCanBeBelieved(t *testing.T) {
	target := terms("pump&valve | power")
	for _, known := range []bool{true, false} {
		d := newDraft(plant, concepts.MMQ, target)
		if !known {
			d.Target, d.Told = nil, &teacher.Told{Lies: []concepts.Point{"1001", "0010", "1000"}}
		}
		d.ask("1001", concepts.True)
		d.ask("0010", concepts.False)
		d.guess(terms("pump | power"), concepts.Different, "1000")
		d.ask("1000", concepts.True)
		r := d.write(t)
		r.says(t, "believes 1 of the 2 lies told before it", "3 lies (1 after the last hypothesis)", "{pump, fan}", "They differ at {pump}")
		if q := r.queries; !q[0].Believed || q[1].Believed || q[3].Believed || q[3].Faults != 1 {
			t.Errorf("the queries are %+v", q)
		}
	}
}

func TestSecretsStaySecret(t *testing.T) {
	d := newDraft(plant, concepts.MMQ, terms("power"))
	d.Target, d.State = nil, teacher.Open
	d.ask("1000", concepts.True)
	d.guess(terms("pump"), concepts.Different, "1000")
	d.steps[0].Lies, d.steps[1].False = d.steps[0].Points, true
	r := d.write(t)
	r.says(t, "has not revealed its lies", "Target not revealed")
	if r.queries[0].Faults+r.queries[1].Faults > 0 {
		t.Errorf("the queries are %+v", r.queries)
	}
}

func TestOnlyATermThatDoesHarmIsMarked(t *testing.T) {
	marked := func(s side) (texts string) {
		for _, l := range s.Lines {
			if l.Wrong {
				texts += l.Text + ";"
			}
		}
		return texts
	}
	for _, c := range []struct{ hypothesis, ours, theirs string }{
		{"pump&valve | power | power&fan", "", ""},
		{"pump&valve | power&fan | power&!fan", "", ""},
		{"pump&valve | pump&valve&fan | fan", "fan;", "power;"},
	} {
		d := newDraft(plant, concepts.MQ, terms("pump&valve | power"))
		if c.ours == "" {
			d.State = teacher.Solved
		}
		d.guess(terms(c.hypothesis), concepts.Undecided, "")
		r := d.write(t)
		if ours, theirs := marked(r.Comparison.Hypothesis), marked(r.Comparison.Target); ours != c.ours || theirs != c.theirs {
			t.Errorf("%s: %q and %q are marked, want %q and %q", c.hypothesis, ours, theirs, c.ours, c.theirs)
		}
	}
}

func TestARepeatedFalseCounterexampleCountsOnce(t *testing.T) {
	points := []concepts.Point{"0000", "1000", "0100"}
	for _, known := range []bool{true, false} {
		d := newDraft(plant, concepts.MQ, terms("power"))
		if !known {
			d.Target, d.Told = nil, &teacher.Told{FalseCounterexamples: points}
		}
		for _, p := range append(points, points...) {
			d.guess(terms("power"), concepts.Different, p)
		}
		d.guess(terms("power | pump"), concepts.Different, "1000") // this time it is true
		r := d.write(t)
		r.says(t, "Faults3 false counterexamples")
		if q := r.queries; q[2].Faults != 1 || q[3].Faults != 0 || len(q[3].Notes) != 1 || len(q[6].Notes) != 0 {
			t.Errorf("the queries are %+v", q)
		}
	}
}

func TestEveryFaultIsChartedAndNoPointIsCut(t *testing.T) {
	const n, queries = 512, 3000
	domain, rng := concepts.Variables(n), concepts.Rand(1, "points")
	d := newDraft(domain, concepts.IMQ, concepts.NewDNF(concepts.Term{concepts.Lit(0, true)}))
	d.guess(concepts.NewDNF(), concepts.Undecided, "")
	for range queries {
		d.ask(domain.Draw(rng), concepts.Unanswered)
	}
	r := d.write(t)
	charted := 0
	for _, m := range r.Chart.Faults {
		charted += m.Count
	}
	if charted != queries || len(r.queries) != queries+1 || len(r.queries[queries].Asked) != n {
		t.Errorf("%d faults are charted and %d queries listed", charted, len(r.queries))
	}
	r.says(t, "3,000 points unanswered", "of the 3,000 points that went unanswered")
}

func TestASilenceIsBlamedOnlyIfTheLearnerStoppedAtItsFirst(t *testing.T) {
	const blame = "asked nothing more after the teacher first kept silent, on query 2"
	d := newDraft(plant, concepts.IMQ, terms("power"))
	d.ask("0000", concepts.False)
	d.ask("1000", concepts.Unanswered)
	d.write(t).says(t, blame)
	d.State = teacher.BudgetSpent
	d.write(t).lacks(t, "asked nothing more")
	d.State = teacher.Abandoned
	d.ask("0100", concepts.Unanswered)
	d.write(t).lacks(t, "asked nothing more")
}

func TestAutomataKeepTheirNumbersAndShowAShortestDifference(t *testing.T) {
	domain := concepts.Words{Letters: []string{"a", "</script>"}}
	counter := func(next ...int32) concepts.Concept { // it accepts in state 0
		states := make([]concepts.State, len(next))
		for q := range states {
			states[q] = concepts.State{Accepting: q == 0, Next: []int32{next[q], int32(q)}}
		}
		return must(concepts.NewDFA(states))
	}
	for _, handedIn := range []bool{false, true} {
		d := newDraft(domain, concepts.MQ, counter(1, 2, 0))
		if h := counter(3, 1, 2, 0); handedIn {
			d.Conclusion, d.State = h, teacher.Wrong
		} else {
			d.guess(h, concepts.Different, "\x01\x00\x00\x00")
		}
		r := d.write(t)
		r.says(t, "A shortest word on which they differ is a.a.", "the hypothesis says accept, and the target says reject",
			"Hypothesis0 accept3 reject0 accept", "Target0 accept1 reject2 reject")
		// On each side, two arrows and the state in which the word ends.
		if n := strings.Count(r.source, `marked"`); n != 6 {
			t.Errorf("%d things are marked in the pictures, want 6", n)
		}
	}
}

func TestAFaultOfAMachineSitsOnOneStep(t *testing.T) {
	on, off := concepts.Output("on"), concepts.Output("off")
	for kind, start := range map[concepts.Kind]concepts.Answer{concepts.Mealy: concepts.Blank, concepts.Moore: off} {
		machine := func(first, second concepts.Answer) *concepts.Machine {
			return must(concepts.NewMachine(kind, []concepts.State{kind.State([]int32{1}, first), kind.State([]int32{0}, second)}))
		}
		target := machine(off, on)
		d := newDraft(concepts.Words{Letters: []string{"push"}, Kind: kind}, concepts.MMQ, target)
		for _, word := range []concepts.Point{"\x00\x00", "\x00\x00\x00"} {
			trace := target.Trace(word)
			trace[0], trace[1], trace[2] = start, concepts.Unanswered, concepts.Output("smoke")
			d.cost.Resets, d.cost.Symbols = d.cost.Resets+1, d.cost.Symbols+len(word)
			d.add(lessons.Step{Record: teacher.Record{Points: []concepts.Point{word}, Traces: []concepts.Trace{trace}}})
		}
		d.guess(machine(off, off), concepts.Undecided, "")
		r := d.write(t)
		r.says(t, "1 lie, 1 point unanswered", "2 resets, 5 symbols", "the hypothesis says off, and the target says on")
		if q := r.queries; q[0].Faults != 2 || q[1].Faults != 0 || q[0].Cost != 3 || q[1].Cost != 7 || !strings.HasSuffix(q[0].Reply, "* · smoke") {
			t.Errorf("%v: the queries are %+v", kind, q)
		}
	}
}

func TestATestedLessonIsNotCalledProved(t *testing.T) {
	d := newDraft(plant, concepts.MMQ, terms("power"))
	d.Target, d.State, d.Rules.Tested = nil, teacher.Tested, true
	d.Findings = &concepts.Findings{RulesOut: []string{"No other cause has 2 switches."}, Silent: terms("pump&fan")}
	d.ask("0110", concepts.False)
	d.ask("1001", concepts.Unanswered)
	d.guess(terms("valve"), concepts.Different, "1101") // where the result has not been tested
	d.guess(terms("power"), concepts.Passed, "")
	r := d.write(t)
	r.says(t, "tested, not proved", "which is no proof", "No other cause has 2 switches.",
		"1 answer that the result contradicts, 1 point unanswered", "nothing is known there")
	r.lacks(t, "solved", "proved the", "proves", " lie", "truth", "false counterexample")
	got := fmt.Sprint(r.queries[0].Reply, r.queries[0].Notes, r.queries[1].Notes, r.queries[2].Truth)
	if want := "passes[flaky, it seems: the result says fails] [unanswered]passes"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAProgramsLostLessonBlamesNoAnswer(t *testing.T) {
	d := newDraft(plant, concepts.MMQ, terms("power"))
	d.Target, d.Rules.Tested = nil, true
	d.ask("0110", concepts.False)
	d.guess(terms("valve"), concepts.Different, "0010")
	d.write(t).says(t, "which answers were flaky is not known", "A test refuted it at {power}", "hypothesis says passes, and the program says fails")
}

func TestADiagramIsShownByItsTermsOrElseItsPath(t *testing.T) {
	const n = 12
	domain := concepts.Variables(n)
	// The parity of all variables but the last, and'ed with it: it has too many terms.
	decisions := []concepts.Decision{{Var: n - 1, Next: [2]int32{0, 1}}}
	order := []int{n - 1}
	even, odd := int32(0), int32(2)
	for v := int32(n - 2); v >= 0; v-- {
		decisions = append(decisions, concepts.Decision{Var: v, Next: [2]int32{even, odd}}, concepts.Decision{Var: v, Next: [2]int32{odd, even}})
		even, odd, order = int32(len(decisions)), int32(len(decisions)+1), slices.Insert(order, 0, int(v))
	}
	d := newDraft(domain, concepts.MQ, concepts.NewDNF())
	d.guess(must(concepts.NewDiagram(order, decisions, even)), concepts.Undecided, "")
	r := d.write(t)
	r.says(t, "it starts at 23", "23 if x1 then 22 else 21")
	if visited := strings.Count(r.source, `class="visited"`); visited != n {
		t.Errorf("%d nodes are marked, want one for each variable", visited)
	}

	d.guess(must(concepts.NewDiagram(order, decisions, 3)), concepts.Undecided, "")
	d.write(t).says(t, "1 term, rewritten from a decision diagram", "x11&x12 wrong")
}

// A few bytes of amendment can stand for a hypothesis of megabytes, again and again.
func TestAPageKeepsNoHypothesisButTheLast(t *testing.T) {
	l, most := newDraft(plant, concepts.MQ, terms("power")).Lesson, 0
	l.Steps = func(yield func(lessons.Step, error) bool) {
		var seen []weak.Pointer[concepts.DNF]
		for range 100 {
			h := concepts.NewDNF(concepts.Term{concepts.Lit(0, true)})
			seen = append(seen, weak.Make(h))
			yield(lessons.Step{Hypothesis: h, Record: teacher.Record{Verdict: concepts.Verdict{Outcome: concepts.Different, Counterexample: "1000"}}}, nil)
		}
		runtime.GC()
		most = max(most, len(slices.DeleteFunc(seen, func(h weak.Pointer[concepts.DNF]) bool { return h.Value() == nil })))
	}
	if err := must(Read(&l)).Write(t.Context(), io.Discard); err != nil || most != 1 {
		t.Errorf("%d hypotheses were held at once: %v", most, err)
	}
}

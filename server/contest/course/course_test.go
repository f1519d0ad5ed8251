package course_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/score"
)

const sample = `name: Trial
start: 2030-05-17 10:00 Europe/Berlin
end: 2030-05-17T10:00:00Z
challenges:
  - name: one
    target: mdnf:n=16,terms=4,width=3
    oracle: mmq:lies=4
    budget: 0100  # in decimal
    par: 50
`

func parse(text string) (*course.Course, error) {
	files := map[string][]byte{"t.pla": []byte(".i 2\n.o 1\n11 1\n.e\n"), "points.txt": []byte("0000000000000001\n")}
	c, err := course.Parse(course.Source{Name: "c.yaml", Text: []byte(text), Files: files}, adversary.Builtin())
	if err != nil {
		return nil, err
	}
	return c, cmp.Or(c.Fair(nil), c.Ready())
}

func TestReadsFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), "---\n" + sample + "---\n"} {
		c, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		ch := c.Challenge("one")
		if c.End.Sub(c.Start) != 2*time.Hour || ch.Rules.Budget != 100 || ch.Attempts != 3 || ch.Lessons != 5 || ch.Draw(0).Adversary != "mixed" {
			t.Errorf("%q: got %+v with %+v", text, c, ch)
		}
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	const target, oracle = "mdnf:n=16,terms=4,width=3", "mmq:lies=4"
	for _, c := range []struct{ old, new, want string }{
		{"name: Trial", "title: Trial", `line 1: unknown key "title"`},
		{"name: Trial\n", "", "line 1: name: this key is missing"},
		{"par:", "parr:", `line 9: unknown key "parr": those of a challenge are name, description`},
		{"par: 50", "budget: 50", "line 9: budget is set on line 8 already"},
		{"par: 50", "par: 1,000", `line 9: par: "1,000" is not a whole number`},
		{"par: 50", "par:", "line 9: par: it has no value"},
		{"par: 50", "par: 101", "line 9: par: 101 is more than the budget"},
		{"par: 50", "weight: 2", "line 5: name: one has no par"},
		{"par: 50", "weight: NaN", "line 9: weight"},
		{"par: 50", "par: 50\n    attempts: 0", "line 9: par: it means nothing with attempts: 0"},
		{"par: 50", "eq_price: 101", "line 8: budget: the budget of 100 does not cover one EQ"},
		{"par: 50", "equivalence: no\n    false_counterexamples: 1", "line 10: false_counterexamples"},
		{"par: 50", "par: 50\n  - {name: one, target: x1, attempts: 0}", "line 10: name: one is taken by the challenge on line 5"},
		{"par: 50", "par: 50\nlimits:\n  calls: 1", `line 11: unknown key "calls"`},
		{"par: 50", "par: 50\nlimits:\n  practice_megabytes: 100", "line 11: practice_megabytes: 100 does not hold 8 open lessons"},
		{"par: 50", "par: 50\nfreeze: 2030-05-17 10:00 UTC", "line 10: freeze: it is not between"},
		{"par: 50", "par: 50\n---\nname: Other", "line 10: a second document"},
		{"par: 50", "par: 50\n    end: 2030-05-17 10:01 UTC", "line 10: end: it is after the contest's end"},
		{"par: 50", "par: 50\n    start: 2030-05-17 10:00 UTC", "line 10: start: it is not between"},
		{"par: 50", "par: 50\nscoring: {thrift: 40}", `line 10: thrift: "40" is not a share from 0% to 90%`},
		{"par: 50", "par: 50\nscoring: {counts: first}", `line 10: counts: "first" is neither`},
		{"par: 50", "par: 50\nscoring: {late: 3}", `line 10: late: "3" is not a duration`},
		{"par: 50", "par: 50\nscoring: {late_penalty: 5%}", "line 10: late_penalty: no late work is accepted"},
		{"    par", "\tpar", "line 9"},
		{"name: one", "name: one two", "line 5: name"},
		{" Europe/Berlin", "", "line 2: start: \"2030-05-17 10:00\" is not a time with its zone"},
		{"Europe/Berlin", "America/Chicago", "line 3: end: it is not after the start"},
		{target, "!x1 x2", "line 6: target: YAML takes a leading ! for a tag"},
		{target, "mdnf:m=1", `line 6: target: mdnf: unknown setting "m"`},
		{oracle, "mmq", "line 7: oracle: mmq: lies= is missing"},

		// What follows would do for practice.
		{target, "t.pla", "line 6: target: a file or a formula can be learned once and passed around"},
		{target, "x1&x2", "line 6: target: a file or a formula"},
		{target, "parity:n=10", "line 6: target: the generator has so few targets"},
		{oracle, oracle + ",adversary=first", "line 7: oracle: the adversary first is unfit"},
		{oracle, oracle + ",adversary=boundary", "line 7: oracle: the adversary boundary is unfit"},
		{oracle, oracle + ",adversary=poison", "line 7: oracle: the adversary poison is unfit"},
		{oracle, oracle + ",points=points.txt", "line 7: oracle: listed points are the same"},
		{oracle, "lmq:region=x1|x2", "line 7: oracle: a region that never changes"},
		{"oracle: " + oracle, "counterexamples: minimal", "line 7: counterexamples: minimal ones are unfit"},
		{"oracle: " + oracle, "counterexamples: maximal", "line 7: counterexamples: maximal ones are unfit"},
		{"oracle: " + oracle, "counterexamples: blind\n    class: boolean", "line 7: counterexamples: blind ones are unfit"},
		{target, "cnf\n    counterexamples: maximal", "line 7: counterexamples: maximal ones are unfit"},
		{target, "cnf\n    counterexamples: blind", "line 7: counterexamples: blind ones are unfit"},
		{target, "cnf\n    counterexamples: maximal\n    class: boolean", "line 7: counterexamples: maximal ones are unfit"},
		{oracle, oracle + ",adversary=random,rate=0.1", "line 7: oracle: the adversary random:rate=0.1 is unfit for grading, as at this rate"},
		{"budget: 0100", "", "line 5: name: a graded challenge needs a budget"},
	} {
		text := strings.Replace(sample, c.old, c.new, 1)
		_, err := parse(text)
		if err == nil || !strings.Contains(err.Error(), "c.yaml: "+c.want) {
			t.Errorf("%q: got %v, want %q", c.new, err, c.want)
		} else if strings.Contains(err.Error(), "set attempts: 0") {
			if _, err := parse(strings.Replace(text, "par: 50", "attempts: 0", 1)); err != nil {
				t.Errorf("%q for practice: %v", c.new, err)
			}
		}
	}
}

func TestOnlyNewAndChangedChallengesMustBeFair(t *testing.T) {
	const giveaway = sample + "    counterexamples: maximal\n"
	old, _ := parse(giveaway)
	for text, fair := range map[string]bool{
		giveaway + "    attempts: 9\n":                         true,
		giveaway + "    lessons: 9\n":                          false,
		strings.Replace(giveaway, "name: one", "name: two", 1): false,
	} {
		if c, _ := parse(text); (c.Fair(old) == nil) != fair {
			t.Errorf("got %v for\n%s", c.Fair(old), text)
		}
	}
}

func TestAnExtensionCanBeUnfit(t *testing.T) {
	catalog := adversary.Builtin()
	mine := catalog.Adversaries[0]
	mine.Name, mine.Unfit = "mine", func(*spec.Spec, adversary.Scene) string { return "it tells" }
	catalog.Adversaries = append(catalog.Adversaries, mine)
	c, err := course.Parse(course.Source{Text: []byte(strings.Replace(sample, "lies=4", "lies=4,adversary=mine", 1))}, catalog)
	if err != nil {
		t.Fatal(err)
	} else if err := c.Fair(nil); err == nil || !strings.Contains(err.Error(), "mine is unfit for grading, as it tells") {
		t.Errorf("got %v", err)
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]string{"0": "0", "90m": "1h30m", "3d": "3d", "1.5d": "1d12h", "2d 12h": "2d12h", "d": "", "-1h": "", "1d-1h": "", "3 days": ""} {
		d, err := course.ParseDuration(text)
		if got := course.FormatDuration(d); (err == nil) != (want != "") || err == nil && got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestHalvingACostNearParGainsTenPoints(t *testing.T) {
	shipped(t, func(t *testing.T, ch *course.Challenge) {
		earns := func(cost int) float64 {
			points, _ := ch.Rule().Points(slices.Repeat([]score.Lesson{{Solved: true, Cost: cost}}, ch.Lessons), ch.Par)
			return points
		}
		for cost := ch.Par * 85 / 100; cost <= 2*ch.Par; cost++ {
			if gain := earns(cost/2) - earns(cost); gain < 10 {
				t.Fatalf("halving %d gains %.1f", cost, gain)
			}
		}
	})
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2030-01-17 9:05 Europe/Berlin":  "2030-01-17T09:05:00+01:00",
		"2030-07-17  09:05 Asia/Kolkata": "2030-07-17T09:05:00+05:30",
		"2030-07-17T09:05:30.5-0330":     "2030-07-17T09:05:30-03:30",
		"2030-07-17 09:05 +02":           "2030-07-17T09:05:00+02:00",
		"2030-07-17 09:05 UTC":           "2030-07-17T09:05:00Z",
		"2030-10-27 03:00 Europe/Berlin": "2030-10-27T03:00:00+01:00",
		"2030-10-27 02:30 Europe/Berlin": "comes twice",
		"2030-03-31 02:30 Europe/Berlin": "is skipped",
		"2030-07-17 09:05 EST":           "not a time zone",
		"2030-07-17 09:05 UTC+2":         "not a time zone",
		"2030-07-17 09:05 Local":         "not a time zone",
		"2030-02-30 09:05 UTC":           "no such date",
		"01/02/2030 09:05 Europe/Berlin": "not a time with its zone",
	} {
		parsed, err := course.ParseTime(text)
		got := parsed.Format(time.RFC3339)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestASourceStandsWithoutItsFiles(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"c.yaml": sample + "  - {name: two, target: t.pla, attempts: 0}\n", "t.pla": ".i 3\n.o 1\n11- 1\n.e\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := course.Load(filepath.Join(folder, "c.yaml"), adversary.Catalog{})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	c, err := course.Parse(loaded.Source, adversary.Catalog{})
	if err != nil || !c.Challenge("two").Draw(0).Target.Eval("110") {
		t.Errorf("the stored target is not the file's: %v", err)
	}
}

func TestWithParKeepsTheRest(t *testing.T) {
	const more = "  - budget: 9\n    name: two\n    target: dfa\n  - name: three\n    target: dfa\n    budget: 9"
	const want = "    par: 7\n  - budget: 9\n    par: 8\n    name: two\n    target: dfa\n  - name: three\n    target: dfa\n    budget: 9\n    par: 9\n"
	for _, ending := range []string{"\n", "\r\n"} {
		c, _ := parse(strings.ReplaceAll(sample+more, "\n", ending))
		got, err := c.WithPar(map[string]int{"one": 7, "two": 8, "three": 9})
		if err != nil || string(got) != strings.ReplaceAll(strings.TrimSuffix(sample, "    par: 50\n")+want, "\n", ending) {
			t.Errorf("got %v\n%s", err, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !strings.HasPrefix(err.Error(), "c.yaml: ") {
			t.Errorf("%v does not name the file", err)
		}
	})
}

package switches_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/teacher"
)

// joined returns the terms that a pattern gives for some numbers and their successors.
func joined(pattern string, from, step, count int) string {
	var terms []string
	for i := range count {
		terms = append(terms, fmt.Sprintf(pattern, from+i*step, from+i*step+1))
	}
	return strings.Join(terms, " | ")
}

// situations are those that people meet.
var situations = []struct {
	name             string
	n                int
	fails, conflicts string
}{
	{"it never fails", 64, "0", "0"},
	{"it always fails", 64, "1", "0"},
	{"it fails with nothing on", 64, "!x7", "0"},
	{"a switch is wanted and another is not", 64, "!x7&!x9 | x12", "0"},
	{"one switch", 1, "x1", "0"},
	{"three switches", 3, "x1&x2 | x3", "0"},
	{"a long cause", 64, "x2&x9&x14&x23&x31&x40&x52&x60", "0"},
	{"a long cause behind a short one", 64, "x5&x6 | x2&x9&x14&x23&x31&x40&x52&x60", "0"},
	{"a switch hides the only cause", 64, "x3&x20&!x41", "0"},
	{"either of two hides it", 64, "x3&!x20&!x41 | x8", "0"},
	{"two together hide it", 64, "x3&!(x20&x41)", "0"},
	{"two hide each other", 64, "x3^x20", "0"},
	{"a polluter has many cleaners", 32, "x8 | x3&!x5&!x11&!x14&!x20&!x22&!x27&!x29&!x31", "0"},
	{"any one switch fails", 12, "x1|x2|x3|x4|x5|x6|x7|x8|x9|x10|x11|x12", "0"},
	{"any three are too many", 6, "x1&x2&(x3|x4|x5|x6) | (x1|x2)&x3&(x4|x5|x6) | (x1|x2|x3)&x4&(x5|x6) | (x1|x2|x3|x4)&x5&x6", "0"},
	{"many passing settings", 64, joined("x%d&x%d", 1, 3, 12), "0"},
	{"all together do not build", 64, "x3&x20 | x8", "x11&x50"},
	{"a cause shares a switch with a conflict", 64, "x3&x20 | x8&x50", "x3&x50"},
	{"a switch never builds", 64, "x3&x60", "x5"},
	{"many conflicts", 64, "x3&x60 | x32&x41", joined("x%d&x%d", 1, 5, 10)},
	{"one of five may be on", 32, "x3&x20", "x1&(x2|x3|x4|x5) | x2&(x3|x4|x5) | x3&(x4|x5) | x4&x5"},
	{"nothing on does not build", 32, "x3&x20", "!x9"},
	{"some patches need others", 32, "x12&x20", "!x4&x12 | !x7&x9 | !x20&x30"},
	{"a third of the patches need others", 24, "x6&x20 | x15", "!x1&x2 | !x2&x6 | !x3&x4 | !x7&x9 | !x9&x10 | !x10&x18 | !x11&x21 | !x20&x23"},
	{"each patch needs the last", 16, "x11", joined("!x%d&x%d", 1, 1, 15)},
}

// mapped reports whether the conflicts that a search found are true, and all of them. Of
// more than a dozen it need not meet each.
func (b box) mapped(tb testing.TB, o outcome) bool {
	tb.Helper()
	if b.conflicts.(*concepts.DNF).Len() <= 12 {
		return same(tb, b.n, o.findings.Silent, b.conflicts)
	}
	return same(tb, b.n, parse(tb, b.n, fmt.Sprintf("(%v) & !(%v)", o.findings.Silent, b.conflicts)), concepts.NewDNF())
}

// mostRuns is about twice what the hardest situation takes with no noise.
const mostRuns = 650

func TestSituations(t *testing.T) {
	for _, s := range situations {
		t.Run(s.name, func(t *testing.T) {
			b := box{n: s.n, fails: dnf(t, s.n, s.fails), conflicts: dnf(t, s.n, s.conflicts)}
			o := b.search(t, 1)
			if !b.right(t, o) || !b.mapped(t, o) || len(o.runs) > mostRuns {
				t.Fatalf("%v with %+v after %d runs, and %v:%s", o.result, o.findings, len(o.runs), o.err, o.story)
			}
			b.noise = noise{missed: 0.2, spurious: 0.02}
			if o := b.search(t, 2); !b.right(t, o) {
				t.Fatalf("under noise: %v, and %v:%s", o.result, o.err, o.story)
			}
		})
	}
}

// The bounds are a quarter above the means that BenchmarkRuns gives.
func TestRunsUnderNoise(t *testing.T) {
	const seeds = 5
	for i, most := range []int{110, 120, 190, 400, 260} {
		runs := 0
		for seed := range uint64(seeds) {
			b := box{n: 256, monotone: true, fails: drawCauses("overlapping", 256, seed), noise: noises[i].noise}
			o := b.search(t, seed)
			if !same(t, b.n, o.result, b.fails) {
				t.Errorf("%s: %v, want %v:%s", noises[i].name, o.result, b.fails, o.story)
			}
			runs += len(o.runs)
		}
		if runs > seeds*most {
			t.Errorf("%s: %d runs on average, want at most %d", noises[i].name, runs/seeds, most)
		}
	}
}

// Both fail in about a tenth of the first runs.
func TestASeldomFailureIsToldFromNoise(t *testing.T) {
	for _, b := range []box{
		{fails: dnf(t, 16, "x3&x9"), noise: noise{missed: 0.88}},
		{fails: dnf(t, 16, "0"), noise: noise{spurious: 0.05}},
	} {
		b.n, b.monotone = 16, true
		for seed := range uint64(3) {
			if o := b.search(t, seed); !same(t, b.n, o.result, b.fails) {
				t.Errorf("%v, want %v:%s", o.result, b.fails, o.story)
			}
		}
	}
}

// Hardly any setting fails but that of the one switch alone.
func TestTheOnlyCauseIsFoundBehindItsCleaners(t *testing.T) {
	b := box{n: 80, fails: dnf(t, 80, "x3&!x11&!x20&!x27&!x35&!x41&!x50&!x78")}
	if o := b.search(t, 1); !same(t, b.n, o.result, b.fails) {
		t.Errorf("%v, want %v:%s", o.result, b.fails, o.story)
	}
}

// It passes with every switch on, and with each alone.
func TestTheOnlyPairIsFoundBehindItsCleaners(t *testing.T) {
	b := box{n: 40, fails: dnf(t, 40, "x3&x17&!x11&!x20&!x27&!x35")}
	for seed := range uint64(5) {
		if o := b.search(t, seed); !same(t, b.n, o.result, b.fails) {
			t.Errorf("%v, want %v:%s", o.result, b.fails, o.story)
		}
	}
}

// With every switch on it fails, though x4 hides the failure of x8 alone.
func TestALongerCauseDoesNotCoverForAHiddenOne(t *testing.T) {
	b := box{n: 10, fails: dnf(t, 10, "x8&!x4 | x1&x8 | x6&x8&x9")}
	for seed := range uint64(5) {
		if o := b.search(t, seed); !same(t, b.n, o.result, b.fails) {
			t.Errorf("%v, want %v:%s", o.result, b.fails, o.story)
		}
	}
}

// Each seed was once a wrong result: a cause with several hiders, or a concealed hider.
func TestCausesThatHideEachOther(t *testing.T) {
	for _, seed := range []uint64{92, 107, 222, 265, 272, 293} {
		b := drawDNF(seed, 10, 10, 0.25)
		if o := b.search(t, seed); !b.right(t, o) {
			t.Errorf("%v, want %v:%s", o.result, b.fails, o.story)
		}
	}
}

// The twins that fill a batch fail for reasons of their own.
func TestCrowdedCausesAreFoundWithManyJobs(t *testing.T) {
	for _, b := range []box{
		{n: 12, jobs: 8, fails: anyOf(1, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})},
		{n: 8, jobs: 4, fails: anyOf(3, []int{0, 1, 2, 3, 4, 5, 6, 7})},
	} {
		if o := b.search(t, 1); !b.right(t, o) || len(o.runs) > 1500 {
			t.Errorf("%v after %d runs, and %v:%s", o.result, len(o.runs), o.err, o.story)
		}
	}
}

// Under a hypothesis that it always fails, spurious failures look like one that seldom shows.
func TestSpuriousFailuresDoNotProveACause(t *testing.T) {
	b := box{n: 16, fails: dnf(t, 16, "0"), noise: noise{spurious: 0.05}}
	for seed := range uint64(5) {
		if _, passed, err := b.start(t, seed).Guess(t.Context(), dnf(t, 16, "1")); passed || err != nil {
			t.Errorf("seed %d: passed %v, and %v", seed, passed, err)
		}
	}
}

// No rate of failures that owe nothing to the switches may keep a search going.
func TestAFailureWithNoCauseEnds(t *testing.T) {
	for _, rate := range []float64{0.1, 0.2, 0.3, 0.4, 0.6} {
		b := box{n: 16, monotone: true, fails: dnf(t, 16, "0"), noise: noise{spurious: rate}}
		o := b.search(t, 4)
		if said := fmt.Sprint(o.result); o.err != nil || said != "0" && said != "1" || len(o.runs) > 1500 {
			t.Errorf("at a rate of %v: %v after %d runs, and %v", rate, o.result, len(o.runs), o.err)
		}
	}
}

// Most of a parity's runs disagree with any short hypothesis, and none of them is flaky.
func TestASteadyCommandIsNotCalledFlaky(t *testing.T) {
	b := box{n: 6, fails: dnf(t, 6, "x1^x2^x3^x4^x5^x6")}
	o := b.search(t, 1)
	if o.err != nil || o.findings.Flakiness[0].Seen+o.findings.Flakiness[1].Seen > 0 {
		t.Errorf("%v with %+v, and %v", o.result, o.findings, o.err)
	}
}

// With this seed a true cause passes eleven times in a row.
func TestACauseThatWasRefutedByChanceComesBack(t *testing.T) {
	b := box{n: 256, monotone: true, fails: drawCauses("apart", 256, 73), noise: noise{missed: 0.5}}
	if o := b.search(t, 73); !b.right(t, o) {
		t.Errorf("%v, and %v", o.result, o.err)
	}
}

func TestFlakinessIsMeasured(t *testing.T) {
	b := box{n: 64, fails: dnf(t, 64, "x3&x9 | x40"), noise: noise{missed: 0.5}}
	o := b.search(t, 1)
	missed, spurious := o.findings.Flakiness[0], o.findings.Flakiness[1]
	if rate := float64(missed.Seen) / float64(missed.Of); rate < 0.35 || rate > 0.65 || spurious.Seen != 0 || missed.Of+spurious.Of != len(o.runs) {
		t.Errorf("%+v in %d runs", o.findings.Flakiness, len(o.runs))
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	for causes, want := range map[int]string{3: "every largest setting with no cause was run (8)", 10: "too many to go through"} {
		b := box{n: 32, monotone: true, fails: dnf(t, 32, joined("x%d&x%d", 1, 3, causes))}
		if said := strings.Join(b.search(t, 1).findings.RulesOut, "\n"); !strings.Contains(said, want) {
			t.Errorf("with %d causes it says:\n%s", causes, said)
		}
	}
}

func TestNoAnswerAtAllIsAnError(t *testing.T) {
	b := box{n: 16, fails: dnf(t, 16, "x1"), conflicts: dnf(t, 16, "1")}
	if o := b.search(t, 1); !errors.Is(o.err, teacher.ErrProgram) || len(o.runs) > 30 {
		t.Errorf("%v after %d runs", o.err, len(o.runs))
	}
}

func TestARestartChangesNoRun(t *testing.T) {
	b := box{n: 32, fails: dnf(t, 32, "x3&x9&!x30 | x20"), conflicts: dnf(t, 32, "x5&x6"), noise: noise{unresolved: 0.05, missed: 0.3}}
	want := b.search(t, 1)
	b.killEvery = 7
	got := b.search(t, 1)
	if !b.right(t, got) || !slices.EqualFunc(got.runs, want.runs, func(a, b teacher.Run) bool { return a.Point == b.Point }) {
		t.Errorf("with restarts:%s\nwithout:%s", got.story, want.story)
	}
}

func TestEightJobsTakeAThirdOfTheRounds(t *testing.T) {
	b := box{n: 256, fails: drawCauses("apart", 256, 1)}
	alone := b.search(t, 1)
	b.jobs = 8
	if o := b.search(t, 1); !same(t, b.n, o.result, b.fails) || 3*o.rounds > alone.rounds {
		t.Errorf("%v in %d rounds, and with one job in %d", o.result, o.rounds, alone.rounds)
	}
}

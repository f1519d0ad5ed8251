package adversary_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

func ask(t *testing.T, l *direct.Lesson, points ...concepts.Point) string {
	t.Helper()
	answers, err := l.Ask(t.Context(), points...)
	if err != nil {
		t.Fatal(err)
	}
	return concepts.Spell(answers)
}

func TestWhereFaultsFall(t *testing.T) {
	for oracle, want := range map[string]string{ // at 000, 001, ..., 111
		"mq":                                 "00000011",
		"lmq:omissions=3,adversary=first":    "***00011",
		"lmq:omissions=3,adversary=boundary": "000000*1",
		"mmq:lies=8,adversary=boundary":      "00101001",
		"mmq:lies=8,adversary=poison":        "00100011",
		"mmq:lies=8,rate=0":                  "00000011",
		"mmq:lies=7,rate=1":                  "11111101",
		"lmq:region=x3":                      "*0*0*0*1",
	} {
		l := direct.Open(t, challenge.Challenge{Target: "variables x1 x2 x3; x1&x2", Oracle: oracle}, 0)
		if got := ask(t, l, concepttest.Points(l.Rules.Domain)...); got != want {
			t.Errorf("%s answers %s, want %s", oracle, got, want)
		}
	}
}

func TestPoisonStrikesOnceARound(t *testing.T) {
	l := direct.Open(t, challenge.Challenge{Target: "x1&x2&x3", Oracle: "mmq:lies=9,adversary=poison"}, 0)
	got := ask(t, l, "011", "101")
	if _, _, err := l.Guess(t.Context(), concepts.Const(false)); err != nil {
		t.Fatal(err)
	}
	if got += ask(t, l, "000", "110"); got != "1001" {
		t.Errorf("the answers are %s", got)
	}
}

func TestBlindReturnsTheLowestWrongBlindSpot(t *testing.T) {
	l := direct.Open(t, challenge.Challenge{Target: "x1&x2&x3&x4", Oracle: "imq:p=1", Counterexample: "blind"}, 0)
	ask(t, l, "1110", "0100", "0110")
	for h, want := range map[concepts.Point]concepts.Point{"0100": "0100", "0010": "0110", "0001": "0111"} {
		if got, _, err := l.Guess(t.Context(), concepts.NewDNF(concepts.Above(h))); got != want {
			t.Errorf("against the term %s it returns %s, %v; want %s", h, got, err, want)
		}
	}
}

var mixedTargets = []string{"mdnf:n=32,terms=12,width=4", "dfa:states=40,letters=2"}

func learn(t *testing.T, l *direct.Lesson, learner, wrapper string) error {
	t.Helper()
	m, err := catalog.Builtin().Choose(l.Rules, learner, wrapper, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = m.Learn(t.Context(), l, l.Rules, 0)
	return err
}

func TestMixedSilencesSayNothingOfTheValue(t *testing.T) {
	for _, target := range mixedTargets {
		var labels [2]float64
		for seed := range uint64(60) {
			l := direct.Open(t, challenge.Challenge{Target: target, Oracle: "lmq:omissions=8,adversary=mixed"}, seed)
			if err := learn(t, l, "auto", "auto"); err != nil {
				t.Fatal(err)
			}
			for _, p := range l.Told().Unanswered {
				labels[concepts.Digit(l.Target.Eval(p))&1]++
			}
		}
		if total := labels[0] + labels[1]; total < 60*5 || math.Abs(labels[1]/total-0.5) > 0.08 {
			t.Errorf("%s: %v omissions on false and true points in 60 lessons", target, labels)
		}
	}
}

// junk returns random points: assignments, or words of up to the given length.
func junk(d concepttest.Drawer, count, length int) []concepts.Point {
	points := make([]concepts.Point, count)
	for i := range points {
		points[i] = d.Bits(32)
		if _, words := d.Domain.(concepts.Words); words {
			points[i] = concepts.Point(strings.NewReplacer("0", "\x00", "1", "\x01").Replace(string(d.Bits(d.IntN(length + 1)))))
		}
	}
	return points
}

// The same points draw about as many lies with no EQ between them as with many.
func TestDelayingEQsSparesNoLies(t *testing.T) {
	for _, target := range mixedTargets {
		var lies [2]int
		for seed := range 10 {
			for i, round := range []int{50, 2000} {
				l := direct.Open(t, challenge.Challenge{Target: target, Oracle: "mmq:lies=12,adversary=mixed"}, uint64(seed))
				for points := range slices.Chunk(junk(concepttest.New(l.Rules.Domain, seed), 2000, 12), round) {
					ask(t, l, points...)
					if _, _, err := l.Guess(t.Context(), concepts.Const(false)); err != nil {
						t.Fatal(err)
					}
				}
				lies[i] += len(l.Told().Lies)
			}
		}
		if 10*lies[1] < 9*lies[0] || lies[1] <= 10*12/2 {
			t.Errorf("%s: %d lies with frequent EQs, and %d with one at the end", target, lies[0], lies[1])
		}
	}
}

// Junk between junk EQs, long or short, does not clear the way for a learner
// that needs every answer.
func TestJunkDoesNotUseUpMixed(t *testing.T) {
	for i, learner := range []string{"angluin", "kv"} {
		for _, length := range []int{6, 12, 64} {
			beaten := 0
			for seed := range 20 {
				l := direct.Open(t, challenge.Challenge{Target: mixedTargets[i], Oracle: "lmq:omissions=8,adversary=mixed"}, uint64(seed))
				d := concepttest.New(l.Rules.Domain, seed)
				for range 10 {
					ask(t, l, junk(d, 200, length)...)
					if _, _, err := l.Guess(t.Context(), concepts.Const(false)); err != nil {
						t.Fatal(err)
					}
				}
				if errors.Is(learn(t, l, learner, "none"), learners.ErrUnanswered) {
					beaten++
				}
			}
			if beaten < 18 {
				t.Errorf("%s, junk of length %d: denied an answer in only %d of 20 lessons", learner, length, beaten)
			}
		}
	}
}

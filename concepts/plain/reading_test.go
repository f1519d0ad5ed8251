package plain_test

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/generate"
	"github.com/fallible/fallible/concepts/plain"
)

func TestReading(t *testing.T) {
	for _, c := range []struct {
		given, want string
		open        []concepts.Point
		resting     int
	}{
		{"x1&x2 | x1&x3", "x1", []concepts.Point{"100"}, 1},
		{"x2 | x1&x3", "x2", []concepts.Point{"101"}, 0},
		{"x1&!x2 | x1&x3", "x1", []concepts.Point{"110"}, 0},
		{"x1&x2 | !x1&!x2&x3", "x1&x2", []concepts.Point{"001"}, 0},
	} {
		d := concepts.Variables(3)
		given, _ := formula.ParseIn(d, c.given)
		got, err := plain.Reading(t.Context(), d, given, c.open, true)
		if err != nil || formula.Format(d, got) != c.want || len(plain.Resting(got.(*concepts.DNF), c.open, true)) != c.resting {
			t.Errorf("%s with %v open: got %v, %v, want %s with %d terms resting", c.given, c.open, got, err, c.want, c.resting)
		}
	}
}

// A target is spoilt at some open points. Its reading changes no other, and is
// monotone if the target is.
func TestReadingChangesOnlyOpenPoints(t *testing.T) {
	for _, text := range []string{"mdnf:n=6,terms=4,width=3", "dnf:n=6,terms=4,width=3", "dfa:states=5"} {
		g, err := generate.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		points, monotone, restored := concepttest.Points(g.Domain), g.Class == concepts.ClassMonotone, 0
		const seeds = 40
		for seed := range uint64(seeds) {
			r := concepts.Rand(seed, "open")
			target := g.Draw(r)
			var open []concepts.Point
			for _, i := range r.Perm(len(points))[:4] {
				open = append(open, points[i])
			}
			got, err := plain.Reading(t.Context(), g.Domain, spoil(target, points, open[:2]), open, monotone)
			if err != nil || monotone && !concepts.Monotone(got) {
				t.Fatalf("%s, seed %d: got %v, %v", text, seed, got, err)
			}
			wrong := slices.DeleteFunc(slices.Clone(points), func(p concepts.Point) bool { return got.Eval(p) == target.Eval(p) })
			if slices.ContainsFunc(wrong, func(p concepts.Point) bool { return !slices.Contains(open, p) }) {
				t.Fatalf("%s, seed %d: the reading is wrong at %q, and only %q are open", text, seed, wrong, open)
			}
			if len(wrong) == 0 {
				restored++
			}
		}
		if restored < seeds*3/4 {
			t.Errorf("%s: only %d of %d readings are the target", text, restored, seeds)
		}
	}
}

// spoil returns the concept that differs from c at the flipped points alone.
func spoil(c concepts.Concept, points, flipped []concepts.Point) concepts.Concept {
	if d, ok := c.(*concepts.DFA); ok {
		return d.Except(flipped...)
	}
	f := concepts.NewDNF()
	for _, p := range points {
		if c.Eval(p) != slices.Contains(flipped, p) {
			f = f.With(concepts.Only(p))
		}
	}
	return f
}

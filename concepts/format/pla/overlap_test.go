package pla

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
)

func TestOverlapAgreesWithComparingAllPairs(t *testing.T) {
	meet := func(a, b cube) bool {
		for v := range a {
			if a[v] != b[v] && a[v] != '-' && b[v] != '-' {
				return false
			}
		}
		return true
	}
	found := map[bool]int{}
	for seed := range uint64(500) {
		random := concepts.Rand(seed, "cubes")
		cubes := make([]cube, 10)
		for i := range 9 * len(cubes) {
			cubes[i/9] = append(cubes[i/9], "00011-1"[random.IntN(7)])
		}
		on, off := cubes[:5], cubes[5:]
		want := slices.ContainsFunc(on, func(a cube) bool { return slices.ContainsFunc(off, func(b cube) bool { return meet(a, b) }) })
		found[want]++
		if err := refuseOverlap(on, off); (err != nil) != want {
			t.Fatalf("%s and %s: got %v, want an overlap: %v", on, off, err, want)
		}
	}
	if found[true] < 50 || found[false] < 50 {
		t.Errorf("the cases are one-sided: %v", found)
	}
}

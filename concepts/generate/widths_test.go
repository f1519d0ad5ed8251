package generate_test

import (
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/generate"
)

func TestRangesOfWidths(t *testing.T) {
	g, err := generate.Parse("mdnf:n=40,terms=60,width=2..5")
	if err != nil || g.Width != 5 {
		t.Fatalf("got the width %d, %v", g.Width, err)
	}
	f, widths := g.Draw(concepts.Rand(1, "target")).(*concepts.DNF), map[int]bool{}
	for term := range f.Terms() {
		widths[len(term)] = true
		if len(term) < 2 || len(term) > 5 || f.Without(term).Covers(term) {
			t.Errorf("%v is out of range, or is not minimal", term)
		}
	}
	if f.Len() != 60 || len(widths) != 4 {
		t.Errorf("got %d terms of the widths %v", f.Len(), widths)
	}

	crowded, err := generate.Parse("mdnf:n=6,terms=20,width=1-3")
	if err != nil || crowded.Draw(concepts.Rand(1, "target")).(*concepts.DNF).Len() > 20 {
		t.Errorf("a crowded range must end within its bound: %v", err)
	}
	for _, width := range []string{"5..2", "0..3", "2..41", "2..", "..3", "a-b", "-1"} {
		if _, err := generate.Parse("dnf:n=40,width=" + width); err == nil {
			t.Errorf("width=%s was accepted", width)
		}
	}
}

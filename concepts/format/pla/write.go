package pla

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
	"github.com/fallible/fallible/concepts/formula"
)

// Encode returns f as a PLA with one output and a row for each term.
func Encode(d concepts.Assignments, f *concepts.DNF) ([]byte, error) {
	blank := concepts.Point(strings.Repeat("-", d.N()) + " 1\n")
	if f.Len()*len(blank) > source.MaxBytes {
		return nil, fmt.Errorf("%d rows of %v take more than %d MiB", f.Len(), d, source.MaxBytes>>20)
	}
	var text []byte
	names, escaped := source.Escape(d.Names, func(r rune) bool {
		return r == '#' || separates(r) || r > unicode.MaxASCII // ABC's reader stumbles past ASCII
	})
	if escaped {
		text = fmt.Appendf(text, "# %s\n", source.Escaped)
	}
	text = fmt.Appendf(text, ".i %d\n.o 1\n.ilb %s\n.ob %s\n.p %d\n", d.N(), strings.Join(names, " "), source.OutputName(names), max(1, f.Len()))
	if f.Len() == 0 { // ABC crashes on a table with no row
		text = fmt.Appendf(text, "%s 0\n", blank[:d.N()])
	}
	for _, t := range formula.ShortestFirst(f) {
		text = append(text, t.Force(blank)...)
	}
	return append(text, ".e\n"...), nil
}

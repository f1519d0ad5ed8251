package format_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
)

// fuzz holds a reader to this: a file is refused by name, or else gives a sound
// domain and a function on it that survives being written.
func fuzz(f *testing.F, extension string, seeds ...string) {
	for _, s := range samples(f) {
		if path.Ext(s.name) == extension {
			f.Add(s.text, s.output)
		}
	}
	for _, text := range seeds {
		f.Add(text, "")
	}
	f.Fuzz(func(t *testing.T, text, output string) {
		domain, c, err := format.Read("f"+extension, []byte(text), output)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f"+extension+": ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		var names, files []string
		switch d := domain.(type) {
		case concepts.Assignments:
			names, files = d.Names, []string{"h.txt", "h.aig"}
		case concepts.Words:
			names, files = d.Letters, []string{"h.dot"}
		case concepts.Addresses: // no file gives these, so having no names fails
		}
		unsound := func(name string) bool { return name == "" || !utf8.ValidString(name) }
		if len(names) == 0 || slices.ContainsFunc(names, unsound) || len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(names) {
			t.Fatalf("the names are %q", names)
		}
		for _, name := range files {
			if len(names) <= 32 {
				readBack(t, name, encode(t, name, domain, c), domain, c)
			}
		}
	})
}

func FuzzFormula(f *testing.F) { fuzz(f, ".txt", `x1&!"b c" | (x2 ^ 1)`) }
func FuzzPLA(f *testing.F)     { fuzz(f, ".pla") }
func FuzzAIGER(f *testing.F)   { fuzz(f, ".aag", "aig 3 2 0 1 1\n6\n\x01\x03i0 a\n") }
func FuzzDIMACS(f *testing.F)  { fuzz(f, ".cnf") }
func FuzzOpenPSA(f *testing.F) { fuzz(f, ".xml") }
func FuzzDOT(f *testing.F)     { fuzz(f, ".dot") }
func FuzzJFLAP(f *testing.F)   { fuzz(f, ".jff") }

func FuzzLine(f *testing.F) {
	for _, text := range []string{"g = x1^b; g&!c", `{"next":[[0,1,0],[1,1,0]],"accepting":[1]}`, "011/100.3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range []concepts.Domain{abc, letters, matrix} {
			if c, err := format.ParseLine(d, text); err == nil {
				back, err := format.ParseLine(d, format.Line(d, c))
				if err != nil {
					t.Fatal(err)
				}
				wantEqual(t, d, back, c)
			}
		}
	})
}

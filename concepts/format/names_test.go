package format_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts/format"
)

func TestReadNames(t *testing.T) {
	want := []string{"-O2", "two words", "a#b"}
	for _, text := range []string{
		"-O2\ntwo words\na#b\n",
		"\ufeff# flags\r\n\r\n  -O2 \r\n\ttwo words\r\n # off\r\na#b",
	} {
		if names, err := format.ReadNames("f", []byte(text), len(want)); err != nil || !slices.Equal(names, want) {
			t.Errorf("%q gives %q, %v", text, names, err)
		}
	}
	for text, message := range map[string]string{
		"a\nb\na\n":       `line 3: "a" is on line 1 too`,
		"a\nb\nc\nd\n":    "more than 3 lines",
		"# nothing\n\n":   "lists nothing",
		"a\n\x1b[32mb\n":  "line 2",
		"a\n\ufeffb\nc\n": "line 2", // two files joined
	} {
		if _, err := format.ReadNames("f", []byte(text), 3); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q gives %v, want %q", text, err, message)
		}
	}
}

package format_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/format"
)

func TestNotesChangeNoMeaning(t *testing.T) {
	const automaton = `digraph { __start0 -> a; a [shape=doublecircle]; a -> b [label=x]; b -> a [label=x] }`
	for _, c := range []struct{ from, text, to string }{
		{"a.txt", `a&b | c`, "b.txt"}, {"a.txt", `a&b | c`, "b.pla"}, {"a.txt", `a&b | c`, "b.aig"},
		{"a.txt", `"a pump"&b`, "b.pla"}, {"a.txt", `"a pump"&b`, "b.aig"}, {"a.dot", automaton, "b.dot"},
	} {
		domain, want, err := format.Read(c.from, []byte(c.text), "")
		var file bytes.Buffer
		if err != nil || format.Write(&file, c.to, domain, want) != nil {
			t.Fatalf("%s cannot be written as %s: %v", c.text, c.to, err)
		}
		data := format.Annotate(c.to, file.Bytes(), []string{"UNPROVED", "two\r.e\nlines"})
		d, got, err := format.Read(c.to, data, "")
		if err != nil || !reflect.DeepEqual(d, domain) || !bytes.Contains(data, []byte("UNPROVED")) {
			t.Fatalf("%q reads as %v, %v", data, d, err)
		}
		if equal, _ := equiv.Equal(t.Context(), d, got, want); !equal {
			t.Errorf("%q is no longer %s", data, c.text)
		}
	}
}

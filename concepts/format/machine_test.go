package format_test

import (
	"bytes"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/format"
)

func TestAMachineReadsBackWhateverItsLettersAndOutputs(t *testing.T) {
	names := []string{"a", "GET /", "a|b", "x, y", " padded ", `back\`, `say "hi"`, "<b>&amp;", "two\nlines", "ε", "!x", "{r}", `\n`, "*", ""}
	for _, kind := range []concepts.Kind{concepts.Mealy, concepts.Moore} {
		domain := concepts.Words{Letters: names[:len(names)-1], Kind: kind}
		r := concepts.Rand(1, "machine")
		states := make([]concepts.State, len(names))
		for q := range states {
			var next []int32
			var outputs []concepts.Answer
			for a := range domain.Letters {
				next, outputs = append(next, r.Int32N(int32(len(states)))), append(outputs, concepts.Output(names[(q+a)%len(names)]))
			}
			states[q] = kind.State(next, outputs...)
		}
		m, err := concepts.NewMachine(kind, states)
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if err := format.Write(&file, "m.dot", domain, m); err != nil {
			t.Fatal(err)
		}
		d, c, err := format.Read("m.dot", file.Bytes(), "")
		if err == nil {
			c, err = format.Align(d, c, domain)
		}
		if err != nil || c.Shape() != m.Minimal().Shape() {
			t.Errorf("the %v came back otherwise (%v) from\n%s", kind, err, &file)
		}
		if c, err := format.ParseLine(domain, format.Line(domain, m)); err != nil || c.Shape() != m.Shape() {
			t.Errorf("the %v came back otherwise (%v) from its line", kind, err)
		}
	}
}

func TestALineMustFitTheKindOfMachine(t *testing.T) {
	for _, domain := range concepttest.Machines() {
		for _, line := range []string{"1", `{"next":[[0,0]],"accepting":[0]}`, `{"next":[[0,0]],"outputs":[]}`, `{"next":[[0,0]],"outputs":[["x"]]}`} {
			if _, err := format.ParseLine(domain, line); err == nil {
				t.Errorf("%s was taken for a %v", line, domain.(concepts.Words).Kind)
			}
		}
	}
}

package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/generate"
)

var (
	abc     = concepts.Assignments{Names: []string{"a", "b", "c"}}
	letters = concepts.Words{Letters: []string{"b", "a", "#"}}
	matrix  = concepts.Addresses{Bits: 2, Columns: 3}
)

func TestLinesAreReadBack(t *testing.T) {
	for seed, family := range generate.List() {
		d, c := draw(t, seed, "%s", family.Name)
		back, err := format.ParseLine(d, format.Line(d, c)+"\r")
		if err != nil {
			t.Fatalf("%s: %v", family.Name, err)
		}
		wantEqual(t, d, back, c)
	}
}

// outcome returns the error if there is one, and otherwise c on a line.
func outcome(d concepts.Domain, c concepts.Concept, err error) string {
	if err != nil {
		return err.Error()
	}
	return format.Line(d, c)
}

func TestParseLine(t *testing.T) {
	for _, test := range []struct {
		domain     concepts.Domain
		text, want string
	}{
		{abc, "x1&!c", "a&!c"},
		{letters, "1", `{"next":[[0,0,0]],"accepting":[0]}`},
		{letters, `{"accepting": [], "next": [[0, 0, 0]]}`, `{"next":[[0,0,0]],"accepting":[]}`},
		{letters, `{"next":[[0,0,0]],"accept":[0]}`, "a key is missing"},
		{letters, `{"next":[[0,0]],"accepting":[]}`, "state 0 has 2 successors"},
		{letters, `{"next":[[0,0,1]],"accepting":[]}`, "state 0 goes to state 1"},
		{letters, `{"next":[[0,0,0]],"accepting":[1]}`, "state 1 is accepting"},
		{letters, `{"next":[],"accepting":[]}`, "needs a state"},
		{letters, "x1", "want 0, 1 or an automaton"},
		{matrix, "011100.3", "011/100.3"},
		{matrix, "01/11/00.1", "row 1 has 2 bits, want 3"},
		{matrix, "011/100", "the column after the dot"},
		{concepts.Addresses{Bits: 3, Columns: 1}, "01", "has 2 bits, want 3"},
	} {
		c, err := format.ParseLine(test.domain, test.text)
		if got := outcome(test.domain, c, err); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestAlign(t *testing.T) {
	const drawing = "digraph { __start0 -> s; s -> s [label=%s]; s [shape=doublecircle] }"
	for _, test := range []struct {
		to               concepts.Domain
		name, text, want string
	}{
		{abc, "h.pla", ".i 2\n.o 1\n.ilb c a\n10 1", "!a&c"},
		{abc, "h.txt", "variables c b a; (c|!b) & a", "(a) & (!b|c)"},
		{abc, "h.txt", "variables c b; c ^ b&!c", "c ^ !c&b"},
		{abc, "h.cnf", "p cnf 2 1\n1 -2 0", "(a|!b)"},
		{abc, "h.txt", "x4", `"x1" is not one of the 3 variables`},
		{abc, "h.txt", "a & d", `"d" is not one of the 3 variables`},
		{letters, "h.dot", fmt.Sprintf(drawing, "a"), `{"next":[[1,0,1],[1,1,1]],"accepting":[0]}`},
		{letters, "h.dot", fmt.Sprintf(drawing, "z"), `the letter "z" is not in the alphabet`},
		{letters, "h.txt", "a", "found a function of 1 variable, want one of words over 3 letters"},
	} {
		from, c, err := format.Read(test.name, []byte(test.text), "")
		if err != nil {
			t.Fatal(err)
		}
		c, err = format.Align(from, c, test.to)
		if got := outcome(test.to, c, err); got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestLists(t *testing.T) {
	points := func(d concepts.Domain, text string) string {
		list, err := format.ReadPoints(d, "p", []byte(text))
		return fmt.Sprintf("%q %v", list, err)
	}
	terms := func(name, text string) string { return fmt.Sprint(format.ReadTerms(abc, name, []byte(text))) }
	for _, test := range [][2]string{
		{points(abc, "\ufeff# heading\r\n110 001 # note\r\n\r\n110"), `["110" "001"] <nil>`},
		{points(abc, "110\n11"), `[] p: line 2: the point "11": has 2 bits, want 3`},
		{points(abc, "# heading"), `[] p: the file lists no point`},
		{points(letters, "- #a\n#note"), `["" "\x02\x01"] <nil>`},
		{terms("t.txt", "# heading\nc |\n!c&a | !x3&!x1\n"), "[x3 !x1&!x3 x1&!x3] <nil>"},
		{terms("t.pla", ".i 3\n.o 1\n1-- 1\n0-- 1"), "[!x1 x1] <nil>"},
		{terms("t", "a\na&!a"), `[] t: line 2: found "a&!a", want a term that can be true, such as x1&!x2`},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}

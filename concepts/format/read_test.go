package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
)

// A sample is a file of testdata, with what one of its outputs must give.
type sample struct{ name, text, output, want string }

func samples(t testing.TB) (all []sample) {
	t.Helper()
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			parts := strings.Split(string(file.Data), "=> ")
			for _, result := range parts[1:] {
				output, want, _ := strings.Cut(strings.TrimSuffix(result, "\n"), ": ")
				all = append(all, sample{file.Name, parts[0], output, want})
			}
		}
	}
	if len(all) == 0 {
		t.Fatal("testdata has no samples")
	}
	return all
}

// describe returns the names of a small domain, and c's truth table or the words
// of up to 3 letters that it accepts, or the whole of a machine with outputs.
func describe(domain concepts.Domain, c concepts.Concept) string {
	if d, ok := domain.(concepts.Assignments); ok {
		table := make([]byte, 1<<d.N())
		for i := range table {
			table[i] = concepts.Digit(c.Eval(concepts.Point(fmt.Sprintf("%0*b", d.N(), i))))
		}
		return strings.Join(d.Names, " ") + ": " + string(table)
	}
	if concepts.HasOutputs(domain) {
		return format.Line(domain, c)
	}
	d := domain.(concepts.Words)
	text := strings.Join(d.Letters, " ") + ":"
	for queue := []concepts.Point{""}; len(queue[0]) <= 3; queue = queue[1:] {
		if c.Eval(queue[0]) {
			text += " " + d.Format(queue[0])
		}
		for a := range d.Letters {
			queue = append(queue, queue[0]+concepts.Letter(a))
		}
	}
	return text
}

// result describes a file, or gives its error less the name that it must start with.
func result(name, text, output string) string {
	d, c, err := format.Read(name, []byte(text), output)
	if err == nil {
		return describe(d, c)
	} else if cause, named := strings.CutPrefix(err.Error(), name+": "); named {
		return cause
	}
	return "an error without the file's name"
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		if got := result(s.name, s.text, s.output); got != s.want {
			t.Errorf("%s, output %q:\n got %s\nwant %s", s.name, s.output, got, s.want)
		}
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, s := range samples(t) {
		if _, _, err := format.Read(s.name, []byte(s.text), s.output); err != nil {
			continue
		}
		wide, _ := utf16.String(s.text)
		variants := map[string]string{
			"a byte-order mark": "\ufeff" + s.text,
			"UTF-16":            wide,
			"CRLF":              strings.ReplaceAll(s.text, "\n", "\r\n"),
			"CR":                strings.ReplaceAll(s.text, "\n", "\r"),
			"blank lines":       "\n" + strings.ReplaceAll(s.text, "\n", "\n\n"),
			"padded lines":      strings.ReplaceAll(s.text, "\n", " \n\t"),
			"no last newline":   strings.TrimSpace(s.text),
		}
		if !strings.ContainsAny(s.text, `"<`) && !strings.Contains(s.output, " ") {
			variants["tabs"] = strings.ReplaceAll(s.text, " ", "\t")
		}
		for change, text := range variants {
			if got := result(strings.ToUpper(s.name), text, s.output); got != s.want {
				t.Errorf("%s with %s:\n got %s\nwant %s", s.name, change, got, s.want)
			}
		}
	}
}

func TestBytes(t *testing.T) {
	const tree = `<opsa-mef><define-gate name="g"><event name="caf` + "\xe9" + `"/></define-gate></opsa-mef>`
	for _, s := range []sample{
		{"and.aig", "aig 3 2 0 1 1\n6\n\x01\x03i0 a\nc\n\x00\xff", "", "a x2: 0010"},
		{"misnamed.aag", "aig 3 2 0 1 1\n6\n\x01\x03", "", "x1 x2: 0010"},
		{"cut.aig", "aig 3 2 0 1 1\n6\n\x01\x83", "", "line 2: the file ends after 0 of its 1 binary gates"},
		{"below.aig", "aig 3 2 0 1 1\n6\n\r\n", "", "line 2: binary gate 1 reads a literal below 0"},
		{"loop.aig", "aig 3 2 0 1 1\n6\n\x00\x00", "", "line 2: literal 6 depends on itself"},
		{"latin.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>` + tree, "", "café: 01"},
		{"undeclared.xml", tree, "", "line 1: the XML is malformed: invalid UTF-8"},
		{"comment.pla", "# caf\xe9\n.i 1\n.o 1\n1 1", "", "x1: 01"},
		{"name.pla", ".i 1\n.o 1\n.ilb caf\xe9", "", `line 3: the name "caf\xe9" is not in UTF-8: save the file in that encoding`},
	} {
		if got := result(s.name, s.text, s.output); got != s.want {
			t.Errorf("%s:\n got %s\nwant %s", s.name, got, s.want)
		}
	}
}

func numbered(count int, pattern string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, pattern, i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	events := numbered(4000, `<event name="e%[2]d"/>`)
	for _, s := range []sample{
		{"big.pla", strings.Repeat(" ", format.MaxBytes+1), "", "larger than 64 MiB"},
		{"name.pla", ".ilb " + strings.Repeat("n", 1025), "", "longer than 1024 bytes"},
		{"deep.dot", "digraph " + strings.Repeat("{", 1e6), "", "nested more than 10000 deep"},
		{"product.dot", "digraph {{" + numbered(3000, "%d %d ") + "} -> {" + numbered(3000, "%d %d ") + "}}", "", "more than 4194304 edges"},
		{"letters.dot", "digraph {0 [peripheries=2] __start0 -> 0 " + numbered(257, "0 -> 0 [label=%[2]d] ") + "}", "", "257 letters"},
		{"subsets.dot", `digraph {30 [peripheries=2] __start0 -> s -> s [label="a,b"] s -> 0 [label=a] ` + numbered(30, `%d -> %d [label="a,b"] `) + "}", "", "more than 65536 states"},
		{"steps.dot", `digraph {0 [peripheries=2] __start0 -> 0 ` + numbered(9000, `%d -> %d [label="a,ε"] `) + "}", "", "more than 16777216 steps"},
		{"deep.xml", strings.Repeat("<a>", 1e6), "", "within each other"},
		{"chain.xml", "<opsa-mef>" + numbered(10002, `<define-gate name="g%d"><event name="g%d"/></define-gate>`) + "</opsa-mef>", "", "nested more than 10000 deep"},
		{"count.xml", `<opsa-mef><define-gate name="g"><atleast min="2000">` + events + "</atleast></define-gate></opsa-mef>", "", "past 4194304 gates"},
		{"group.xml", `<opsa-mef><define-CCF-group model="MGL"><members>` + numbered(60, `<basic-event name="e%[2]d"/>`) + `</members><factor level="60"/></define-CCF-group></opsa-mef>`, "", "more than 16384 basic events"},
		{"events.xml", "<opsa-mef>" + numbered(16385, `<define-basic-event name="e%[2]d"/>`) + "</opsa-mef>", "", "more than 16384 basic events"},
	} {
		if _, _, err := format.Read(s.name, []byte(s.text), ""); err == nil || !strings.Contains(err.Error(), s.want) {
			t.Errorf("%s: got %v, want %q", s.name, err, s.want)
		}
	}
}

func TestExamples(t *testing.T) {
	for _, example := range []struct{ name, output, form, point string }{
		{"cooling.xml", "", "monotone *concepts.Circuit", "0000010010000"},
		{"quorum.txt", "", "monotone *concepts.Circuit", "1100001"},
		{"adder.aag", "carry-out", "*concepts.Circuit", "011"},
		{"compare.pla", "greater", "*concepts.DNF", "1001"},
		{"one-of-three.cnf", "", "*concepts.CNF", "010"},
		{"lock.dot", "", "*concepts.Machine", "red.red.green"},
		{"session.dot", "data", "*concepts.Machine", "guess.login.fetch"},
		{"thirds.jff", "", "*concepts.Machine", "1001"},
	} {
		data, err := os.ReadFile("../../docs/examples/" + example.name)
		if err != nil {
			t.Fatal(err)
		}
		d, c, err := format.Read(example.name, data, example.output)
		if err != nil {
			t.Fatal(err)
		}
		form := fmt.Sprintf("%T", c)
		if concepts.Monotone(c) {
			form = "monotone " + form
		}
		if p, err := d.Parse(example.point); err != nil || !c.Eval(p) || form != example.form {
			t.Errorf("%s: got a %s, want a %s that is true at %s: %v", example.name, form, example.form, example.point, err)
		}
	}
}

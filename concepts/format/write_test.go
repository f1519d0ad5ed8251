package format_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/generate"
	"github.com/fallible/fallible/concepts/plain"
)

var awkward = []string{
	"f", "f_", "x1", "1", "01", "a", "b", "a,b", "a/b", "a b", " a", " ", "#", "|", ".e", "c", "50%", "%20", "-", "ε", "é\u00a0!",
	`"`, `\`, `\\`, `a\"b`, `\n`, "two\nlines", "\\\n", "a\r", "\t", "<b>", "&amp;", `"];}`, "node", "variables", "g1",
}

func draw(t testing.TB, seed int, recipe string, args ...any) (concepts.Domain, concepts.Concept) {
	t.Helper()
	g, err := generate.Parse(fmt.Sprintf(recipe, args...))
	if err != nil {
		t.Fatal(err)
	}
	return g.Domain, g.Draw(concepts.Rand(uint64(seed), "target"))
}

func encode(t testing.TB, name string, d concepts.Domain, c concepts.Concept) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := format.Write(&file, name, d, c); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func wantEqual(t testing.TB, d concepts.Domain, got, want concepts.Concept) {
	t.Helper()
	if equal, err := equiv.Equal(t.Context(), d, want, got); !equal {
		t.Fatalf("got %.300s, want %.300s: %v", format.Line(d, got), format.Line(d, want), err)
	}
}

// readBack checks that a file holds c over d. Letters may come in another order.
func readBack(t testing.TB, name string, data []byte, d concepts.Domain, c concepts.Concept) {
	t.Helper()
	e, back, err := format.Read(name, data, "")
	if err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	if _, words := d.(concepts.Words); e.String() != d.String() || !words && !reflect.DeepEqual(e, d) {
		t.Fatalf("%s: got %#v, want %#v", name, e, d)
	}
	if back, err = format.Align(e, back, d); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, d, back, c)
}

// functions returns one of each form, on the first 6 variables.
func functions(t *testing.T) []concepts.Concept {
	all := []concepts.Concept{concepts.Const(false), concepts.Const(true), concepts.NewDNF(concepts.Term{concepts.Lit(2, false)})}
	for seed, family := range []string{"mdnf", "dnf", "cnf", "tree", "parity"} {
		_, c := draw(t, seed, "%s:n=6", family)
		all = append(all, c)
	}
	return append(all, concepts.NewAnd(all[4], all[7]))
}

func TestFilesAreReadBackWhateverTheNames(t *testing.T) {
	for i := range awkward {
		names := slices.Concat(awkward[i:], awkward[:i])[:6]
		for _, c := range functions(t) {
			for _, name := range []string{"h.txt", "h.PLA", "h.aig"} {
				d := concepts.Assignments{Names: names}
				readBack(t, name, encode(t, name, d, c), d, c)
			}
		}
		for _, letters := range [][]string{names, names[:1]} {
			_, c := draw(t, i, "dfa:states=3,letters=%d", len(letters))
			for _, c := range []concepts.Concept{c, concepts.Const(false)} {
				d := concepts.Words{Letters: letters}
				readBack(t, "h.dot", encode(t, "h.dot", d, c), d, c)
			}
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	var file bytes.Buffer
	d, c := draw(t, 1, "parity:n=100")
	if err := format.Write(&file, "h.pla", d, c); !errors.Is(err, plain.ErrTooLarge) || !strings.Contains(err.Error(), ".aig") {
		t.Errorf("got %v, want a refusal that names another format", err)
	}
	if err := format.Write(&file, "h.jff", d, c); err == nil || !strings.Contains(err.Error(), ".txt or .pla or .aig") {
		t.Errorf("got %v, want a refusal that names the formats", err)
	}
	if file.Len() > 0 {
		t.Errorf("wrote %q", &file)
	}
}

// tool runs another program in a folder with the given files.
func tool(t *testing.T, files map[string][]byte, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("FALLIBLE_TEST_ALL") != "1" {
		t.Skip(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = t.TempDir(), t.Output()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(command.Dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return string(output)
}

func TestABCReadsWhatWeWrite(t *testing.T) {
	d := concepts.Assignments{Names: awkward}
	for _, c := range functions(t) {
		// The reference is a truth table, which shares no code with the writers.
		reference := fmt.Appendf(nil, ".i %d\n.o 1\n", d.N())
		for i := range 64 {
			p := concepts.Point(fmt.Sprintf("%06b", i))
			reference = fmt.Appendf(reference, "%s%s %c\n", p, strings.Repeat("-", d.N()-6), concepts.Digit(c.Eval(p)))
		}
		files := map[string][]byte{"want.pla": reference, "h.pla": encode(t, "h.pla", d, c), "h.aig": encode(t, "h.aig", d, c)}
		said := tool(t, files, "berkeley-abc", "-q", "cec -n want.pla h.pla; cec -n want.pla h.aig")
		if strings.Count(said, "Networks are equivalent") != 2 {
			t.Errorf("%s: ABC says %s", formula.Format(d, c), said)
		}
	}
}

// Graphviz rewrites a graph with its own quotation, order and defaults.
func TestGraphvizReadsWhatWeWrite(t *testing.T) {
	d := concepts.Words{Letters: awkward}
	_, c := draw(t, 1, "dfa:states=2,letters=%d", len(awkward))
	files := map[string][]byte{"h.dot": encode(t, "h.dot", d, c)}
	readBack(t, "h.dot", []byte(tool(t, files, "dot", "-Tdot", "h.dot")), d, c)
}

func TestGraphvizAgreesOnTheSamples(t *testing.T) {
	for _, s := range samples(t) {
		if _, _, err := format.Read(s.name, []byte(s.text), s.output); err == nil && format.Writable(s.name, concepts.Words{}) == nil {
			rewritten := tool(t, map[string][]byte{s.name: []byte(s.text)}, "dot", "-Tcanon", s.name)
			if got := result(s.name, rewritten, s.output); got != s.want {
				t.Errorf("%s as Graphviz has it:\n got %s\nwant %s", s.name, got, s.want)
			}
		}
	}
}

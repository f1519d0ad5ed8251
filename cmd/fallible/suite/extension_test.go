package suite_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestExtension follows docs/extending.md: it builds the example as a module of
// its own, outside this one, and runs the page's commands there.
func TestExtension(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a second binary")
	}
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(root, "docs", "extending.md"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "docs", "extension"))); err != nil {
		t.Fatal(err)
	}
	paths := strings.NewReplacer("../fallible", root, "./mine", filepath.Join(dir, "mine.exe"), "mine", "mine.exe")
	var output []byte
	for _, line := range regexp.MustCompile(`(?m)^(go|\./mine) .*`).FindAllString(string(page), -1) {
		words := strings.Fields(line)
		for i := range words {
			words[i] = paths.Replace(words[i])
		}
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		output = append(output, out...)
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	for _, want := range []string{
		`PASS: TestSuite/clauses/contract`, `PASS: TestSuite/clauses/isolate`, `PASS: TestSuite/clauses/split`,
		`PASS: TestSuite/clauses/region`, `PASS: TestSuite/clauses/exhaustive`, `PASS: TestSuite/clauses/repair`,
		`dense +assignments with at most`, `clauses under split`, `told +2 lies`, `clauses\+repair`, `sweep\.svg`,
	} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("the commands printed nothing like %q", want)
		}
	}
}

package suite_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/cli"
)

// TestPapersPage keeps docs/papers.md true: its links lead somewhere, the tests
// that it names are in the files that it links, and its commands solve their lessons.
func TestPapersPage(t *testing.T) {
	const docs = "../../../docs"
	page, err := os.ReadFile(filepath.Join(docs, "papers.md"))
	if err != nil {
		t.Fatal(err)
	}
	each := func(pattern string, check func(found string)) {
		matches := regexp.MustCompile(pattern).FindAllSubmatch(page, -1)
		if len(matches) == 0 {
			t.Errorf("the page has nothing like %s", pattern)
		}
		for _, m := range matches {
			check(string(m[1]))
		}
	}
	var tests []byte
	each(`\]\((.+?)\)`, func(link string) {
		if _, err := os.Stat(filepath.Join(docs, link)); err != nil {
			t.Error(err)
		} else if strings.HasSuffix(link, "_test.go") {
			source, _ := os.ReadFile(filepath.Join(docs, link))
			tests = append(tests, source...)
		}
	})
	each("`((?:Test|Example)\\w+)`", func(name string) {
		if !bytes.Contains(tests, []byte("func "+name+"(")) {
			t.Errorf("there is no %s", name)
		}
	})
	each(`(?m)^fallible (.*)`, func(command string) {
		var output bytes.Buffer
		args := append(strings.Fields(strings.ReplaceAll(command, "'", "")), "--seed", "1")
		if status := cli.Run(t.Context(), cli.Builtin(), args, nil, &output, &output); status != 0 {
			t.Errorf("%s: exit status %d\n%s", command, status, &output)
		}
	})
}

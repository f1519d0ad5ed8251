package course_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest/course"
)

const practiceOnly = `name: Trees
start: 2030-01-01T00:00:00Z
end: 2030-02-01T00:00:00Z
challenges:
- {name: plant, target: model/plant.xml, attempts: 0}
- {name: drawn, target: mdnf, attempts: 0}
`

func TestIncludedFilesAreStoredAndConfined(t *testing.T) {
	t.Chdir(t.TempDir())
	const part = `<define-gate name="top"><event name="leak"/></define-gate>`
	if err := os.Mkdir("model", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"c.yaml": practiceOnly, "model/plant.xml": `<opsa-mef><include file="part.xml"/></opsa-mef>`, "model/part.xml": part,
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := course.Load("c.yaml", adversary.Catalog{})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Rename("model/part.xml", "outside.xml"); err != nil {
		t.Fatal(err)
	}
	if c, err := course.Parse(loaded.Source, adversary.Catalog{}); err != nil || c.Challenge("plant").Rules.Output != "top" {
		t.Errorf("the stored source does not stand alone: %v", err)
	}
	if err := os.Symlink(filepath.Join("..", "outside.xml"), "model/part.xml"); err != nil {
		t.Skip(err)
	}
	if _, err := course.Load("c.yaml", adversary.Catalog{}); err == nil || !strings.Contains(err.Error(), "escapes") {
		t.Errorf("a link out of the folder: got %v", err)
	}
}

func TestAStoredContestOutlivesATargetThatIsNowRefused(t *testing.T) {
	source := course.Source{Text: []byte(practiceOnly), Files: map[string][]byte{
		"model/plant.xml": []byte(`<opsa-mef><define-gate name="top"><event name="power.lost"/></define-gate></opsa-mef>`),
	}}
	if _, err := course.Parse(source, adversary.Catalog{}); err == nil {
		t.Error("a new contest may have it")
	}
	c, err := course.Reopen(source, adversary.Catalog{})
	if err != nil || len(c.Challenges) != 1 || c.Challenge("drawn") == nil || len(c.Withdrawn) != 1 {
		t.Errorf("got %d challenges, %v withdrawn, and %v", len(c.Challenges), c.Withdrawn, err)
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/cmd/fallible/cli"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest/course"
)

const contest = `
name: Test
start: 2000-01-01T00:00:00Z
end: 2999-01-01T00:00:00Z
challenges:
  - {name: liar, target: "mdnf:n=24,terms=6,width=4", oracle: "mmq:lies=2", budget: 3000, eq_price: 5, par: 200}
  - {name: file, target: sub/and.pla, oracle: "lmq:omissions=1,adversary=first", attempts: 0}
  - {name: hidden, target: "x1&x2", oracle: "mmq:lies=2", hide_bounds: true, attempts: 0}
  - {name: fixed, target: "x1&x2", oracle: "mmq:points=points.txt", attempts: 0}
  - {name: region, target: "x1&x2", oracle: "lmq:region=x1", attempts: 0}
`

func TestPracticeChallengesRunAndKeepSecrets(t *testing.T) {
	c, err := course.Parse(course.Source{Text: []byte(contest), Files: map[string][]byte{
		"sub/and.pla": []byte(".i 2\n.o 1\n11 1\n"), "points.txt": []byte("11\n"),
	}}, adversary.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	files, omitted := practice(c)
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, []string{"practice/file.json", "practice/file.pla", "practice/liar.json"}) {
		t.Errorf("files: %v", got)
	}
	if !slices.Equal(omitted, []string{"hidden", "fixed", "region"}) || bytes.Contains(readme(c, "wheel"), []byte("hidden")) {
		t.Errorf("omitted: %v", omitted)
	}

	t.Chdir(t.TempDir())
	if err := os.WriteFile("file.pla", files["practice/file.pla"], 0o666); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"liar": "mdnf:n=24,terms=6,width=4 --oracle=mmq:lies=2,adversary=mixed --counterexample=random --max-queries=3000 --eq-price=5",
		"file": "file.pla --oracle=lmq:omissions=1,adversary=first --counterexample=random --eq-price=1",
	} {
		var args []string
		if err := json.Unmarshal(files["practice/"+name+".json"], &args); err != nil || strings.Join(args, " ") != want {
			t.Errorf("%s: %q, %v", name, args, err)
		}
		var output bytes.Buffer
		if cli.Run(t.Context(), cli.Builtin(), append([]string{"run", "--seed=1"}, args...), nil, &output, &output) != 0 {
			t.Errorf("%s: %s", name, &output)
		}
	}
}

func TestIncludedFilesGoWithTheirModel(t *testing.T) {
	text := contest[:strings.Index(contest, "  - {name: file")] + "  - {name: plant, target: models/plant.xml, attempts: 0}\n"
	c, err := course.Parse(course.Source{Text: []byte(text), Files: map[string][]byte{
		"models/plant.xml":       []byte(`<opsa-mef><define-gate name="top"><gate name="dry"/></define-gate><include file="parts/pumps.xml"/></opsa-mef>`),
		"models/parts/pumps.xml": []byte(`<opsa-mef><include file="dry.xml"/></opsa-mef>`),
		"models/parts/dry.xml":   []byte(`<define-gate name="dry"><and><event name="pump"/><event name="spare"/></and></define-gate>`),
	}}, adversary.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	files, _ := practice(c)
	folder := t.TempDir()
	if err := write(folder, files); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(folder, "practice"))
	args := []string{}
	if err := json.Unmarshal(files["practice/plant.json"], &args); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	if cli.Run(t.Context(), cli.Builtin(), append([]string{"run"}, args...), nil, &output, &output) != 0 || !strings.Contains(output.String(), "pump&spare") {
		t.Errorf("%q: %s", args, &output)
	}
}

func TestAFailureLeavesFoldersAsTheyWere(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "contest.yaml")
	if err := os.WriteFile(file, []byte(contest[:strings.Index(contest, "  - {name: file")]), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Chdir("../..")
	for out, want := range map[string]string{folder: "new folder", filepath.Join(folder, "new"): "no-python"} {
		if err := (handout{out: out, python: filepath.Join(folder, "no-python")}).make(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--out %s: %v", out, err)
		}
		if entries, _ := os.ReadDir(folder); len(entries) != 1 {
			t.Errorf("--out %s left %v", out, entries)
		}
	}
}

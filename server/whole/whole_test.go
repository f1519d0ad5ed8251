package whole_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fallible/fallible/server/whole"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFailureLeavesTheOldFileAndNoOther(t *testing.T) {
	folder := t.TempDir()
	path, full := filepath.Join(folder, "result"), errors.New("the disk is full")
	must(t, whole.WriteFile(path, []byte("old"), 0o666))
	err := whole.Write(path, 0o666, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return full
	})
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(folder)
	if !errors.Is(err, full) || string(data) != "old" || len(files) != 1 {
		t.Errorf("got %v, %d bytes and %d files, want the failure and only the old file", err, len(data), len(files))
	}
}

func TestLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("they are Unix's")
	}
	t.Chdir(t.TempDir())
	must(t, os.Symlink("file", "link"))
	for _, c := range []struct{ old, asked os.FileMode }{{0o600, 0o666}, {0o644, 0o600}} {
		must(t, os.WriteFile("file", []byte("old"), c.old))
		must(t, os.Chmod("file", c.old))
		must(t, whole.WriteFile("link", []byte("new"), c.asked))
		data, _ := os.ReadFile("file")
		if info, _ := os.Stat("file"); string(data) != "new" || info.Mode() != 0o600 {
			t.Errorf("writing %v over %v left %q with %v, want it new and private", c.asked, c.old, data, info.Mode())
		}
	}
}

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("input", nil, 0o666))
	must(t, os.Link("input", "twin"))
	must(t, os.Mkdir("folder", 0o777))
	for path, want := range map[string]string{
		"twin":            "would overwrite the input",
		"folder/../input": "would overwrite the input",
		"missing/result":  "there is no folder missing",
		"folder":          "cannot write folder",
	} {
		if err := whole.Check(path, "input"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	must(t, whole.Check("folder/result", "input"))
	if left, _ := os.ReadDir("folder"); len(left) > 0 {
		t.Errorf("checking left %v", left)
	}
}

// Handout makes the folder that an instructor gives to a class: the Python
// package as a wheel, the program for each platform, example learners, and a
// contest's challenges for practice on a student's own computer.
//
//	go run ./cmd/handout contest.yaml
//
// It runs in the root of a clone, and needs Go and Python's pip.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/cmd/internal/cross"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/whole"
)

// copies are the files of the clone that go into a handout, by their names there.
var copies = map[string]string{
	"starter.py":                      "client/python/examples/starter.py",
	"monotone.cpp":                    "client/cpp/monotone.cpp",
	"docs/student.md":                 "docs/student.md",
	"docs/languages.md":               "docs/languages.md",
	"docs/exec.md":                    "docs/exec.md",
	"proto/fallible/v1/teacher.proto": "proto/fallible/v1/teacher.proto",
	"proto/fallible/v1/contest.proto": "proto/fallible/v1/contest.proto",
}

type handout struct {
	out, python string
	platforms   []string
}

func main() {
	var h handout
	cmd := &cobra.Command{
		Use:          "handout CONTEST.yaml",
		Short:        "Make a folder for students, with the Python package, binaries and practice challenges",
		Args:         cobra.ExactArgs(1),
		SilenceUsage: true,
		RunE:         func(_ *cobra.Command, args []string) error { return h.make(args[0]) },
	}
	cmd.Flags().StringVar(&h.out, "out", "handout", "the new `folder`")
	cmd.Flags().StringVar(&h.python, "python", "python3", "the Python `program` whose pip builds the wheel")
	cmd.Flags().StringSliceVar(&h.platforms, "platforms", cross.Platforms(), "build for these `systems`")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

// make writes the whole folder, or nothing.
func (h handout) make(contestFile string) error {
	c, err := course.Load(contestFile, adversary.Builtin())
	if err != nil {
		return err
	}
	files, omitted := practice(c)
	for name, source := range copies {
		if files[name], err = os.ReadFile(source); err != nil {
			return fmt.Errorf("run this in the root of a clone: %w", err)
		}
	}
	if err := os.Mkdir(h.out, 0o777); err != nil {
		return fmt.Errorf("--out must name a new folder: %w", err)
	}
	if err := h.fill(c, files); err != nil {
		return errors.Join(err, os.RemoveAll(h.out))
	}
	for _, name := range omitted {
		fmt.Printf("left out %s, whose settings would give away its faults\n", name)
	}
	fmt.Printf("wrote %s; students begin with its README.md\n", h.out)
	return nil
}

func (h handout) fill(c *course.Course, files map[string][]byte) error {
	pip := exec.Command(h.python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", h.out, "./client/python")
	if output, err := pip.CombinedOutput(); err != nil {
		return fmt.Errorf("building the wheel with %s: %w\n%s", h.python, err, output)
	}
	wheel, err := os.ReadDir(h.out) // all that is there so far
	if err != nil {
		return err
	}
	files["README.md"] = readme(c, wheel[0].Name())
	if err := write(h.out, files); err != nil {
		return err
	}
	for _, platform := range h.platforms {
		fmt.Println("building for", platform)
		if _, err := cross.Build(platform, "", filepath.Join(h.out, "bin", strings.ReplaceAll(platform, "/", "-"))); err != nil {
			return err
		}
	}
	return nil
}

func write(folder string, files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), whole.WriteFile(path, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

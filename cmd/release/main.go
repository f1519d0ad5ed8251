// Release builds an archive for each platform, and a list of their checksums.
//
//	go run ./cmd/release v1.0.0
//
// It runs in the root of a clone. The same commit and Go give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/cmd/internal/cross"
	"github.com/fallible/fallible/server/whole"
)

type release struct {
	version, out string
	platforms    []string
}

func main() {
	var r release
	cmd := &cobra.Command{
		Use:          "release VERSION",
		Short:        "Build archives of the program and its docs for Linux, macOS and Windows",
		Args:         cobra.ExactArgs(1),
		SilenceUsage: true,
		RunE: func(_ *cobra.Command, args []string) error {
			r.version = args[0]
			return r.make()
		},
	}
	cmd.Flags().StringVar(&r.out, "out", "dist", "the `folder` for the archives")
	cmd.Flags().StringSliceVar(&r.platforms, "platforms", cross.Platforms(), "build for these `systems`")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

var versionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.]+)?$`)

func (r release) make() error {
	if !versionPattern.MatchString(r.version) {
		return fmt.Errorf("the version is %q, want one such as v1.2.3 or v1.2.3-rc.1", r.version)
	}
	docs, committed, err := documents()
	if err != nil {
		return fmt.Errorf("run this in the root of a clone: %w", err)
	}
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range r.platforms {
		program, err := r.build(platform)
		if err != nil {
			return err
		}
		files, err := contents(platform, program, docs)
		if err != nil {
			return err
		}
		a := archive{"fallible-" + r.version + "-" + strings.ReplaceAll(platform, "/", "-"), committed, files}
		name, pack := a.folder+".tar.gz", a.tarball
		if strings.HasPrefix(platform, "windows/") {
			name, pack = a.folder+".zip", a.zip
		}
		data, err := pack()
		if err != nil {
			return err
		}
		if err := whole.WriteFile(filepath.Join(r.out, name), data, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(r.out, name))
	}
	return whole.WriteFile(filepath.Join(r.out, "SHA256SUMS"), sums, 0o666)
}

func (r release) build(platform string) (file, error) {
	folder, err := os.MkdirTemp("", "fallible-release")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(folder)
	path, err := cross.Build(platform, r.version, folder)
	if err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{filepath.Base(path), 0o755, data}, err
}

// documents returns what goes with the program, and the time of the last commit.
// Only tracked files count, so that a ticket left in a folder is never shipped.
func documents() (files []file, committed time.Time, err error) {
	names, err := exec.Command("git", "ls-files", "-z", "--error-unmatch", ":(glob)*.md", "docs", "deploy", "Dockerfile", "proto/*.proto").Output()
	if err != nil {
		return nil, committed, fmt.Errorf("git ls-files: %w", err)
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(names), "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, committed, err
		}
		files = append(files, file{name, 0o644, data})
	}
	stamp, err := exec.Command("git", "log", "-1", "--format=format:%ct").Output()
	seconds, unparsed := strconv.ParseInt(string(stamp), 10, 64)
	return files, time.Unix(seconds, 0).UTC(), errors.Join(err, unparsed)
}

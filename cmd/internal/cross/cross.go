// Package cross builds the program for other systems. It runs in the root of a clone.
package cross

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Platforms returns the systems that releases and handouts are built for.
func Platforms() []string {
	return []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}
}

// Build puts a static binary for a platform such as linux/amd64 into a folder,
// and returns its path. With no version, the binary reports the one that Go gives it.
func Build(platform, version, folder string) (string, error) {
	system, processor, _ := strings.Cut(platform, "/")
	if system == "" || processor == "" {
		return "", fmt.Errorf("the platform is %q, want one such as linux/amd64", platform)
	}
	binary := filepath.Join(folder, "fallible")
	if system == "windows" {
		binary += ".exe"
	}
	link := "-ldflags=-s -X github.com/fallible/fallible/cmd/fallible/cli.version=" + version
	build := exec.Command("go", "build", "-trimpath", link, "-o", binary, "./cmd/fallible")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building for %s: %w\n%s", platform, err, output)
	}
	return binary, nil
}
